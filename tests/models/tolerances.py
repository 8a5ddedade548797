"""Holds --tolerance to Python's exact decimals, and a large repeated key to plain counting."""
import decimal
import random
from collections import Counter
from decimal import Decimal

from tables import run

decimal.getcontext().prec = 1000
random.seed(1)


def save(name, rows):
    with open(name, "w") as file:
        file.write("k,v\n" + "".join(f"{key},{value}\n" for key, value in rows))


def some_number():
    digits = "".join(random.choices("0199", k=random.choice([1, 5, 17, 39, 70])))
    return Decimal(f"{random.choice('+-')}{digits}e{random.choice([0, -2, -45, 60])}")


def spell(number):
    return format(number, random.choice("fe"))


for tolerance in map(Decimal, ["0", "0.01", "1e50", "0." + "9" * 60]):
    olds = [some_number() for _ in range(1000)]
    gaps = [random.choice([0, tolerance]) + random.choice([0, 0, Decimal("1e-90"), Decimal("-1e-90"), some_number()])
            for _ in olds]
    for name, sign in ("l.csv", 0), ("r.csv", 1):
        save(name, [(key, spell(old + sign * random.choice([gap, -gap]))) for key, (old, gap) in enumerate(zip(olds, gaps))])
    rows = run("csvrecon", "-k", "k", "--cells", "--tolerance", f"v={tolerance}", "l.csv", "r.csv")[1]
    assert [int(row[1]) for row in rows[1:]] == [key for key, gap in enumerate(gaps) if abs(gap) > tolerance], tolerance


def survivors(values, others):
    copies = Counter(others)
    for value in values:
        copies[value] -= 1
        if copies[value] < 0:
            yield value


# With so little memory, the records are dealt into parts, and those into parts again.
left, right = ([f"{random.randrange(90000):0150}" for _ in range(70000)] for _ in "lr")
save("l.csv", [("a", value) for value in left])
save("r.csv", [("a", value) for value in right])
rows = run("csvrecon", "-k", "k", "-S", "1K", "l.csv", "r.csv")[1]
assert [row[2] for row in rows if row[0] == "old"] == list(survivors(left, right))
assert [row[2] for row in rows if row[0] == "new"] == list(survivors(right, left))
