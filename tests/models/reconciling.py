"""Applying csvrecon's output to the left file must give the right file's records."""
import random
from collections import Counter

from tables import run, save, some_rows

for seed in range(40):
    random.seed(seed)
    left = some_rows(random.choice([2, 20]))
    right = [row for row in left if random.random() < 0.9 or seed % 8 == 0] + (some_rows(5) if seed % 4 else [])
    random.shuffle(right)
    save("l.csv", list("abv"), left)
    save("r.csv", list("abv"), right, random.choice(",;\t"), random.sample(range(3), 3))
    status, rows = run("csvrecon", "--sort", "-k", random.choice(["a", "-a,b"]), "l.csv", "r.csv")

    before, after = Counter(map(tuple, left)), Counter(map(tuple, right))
    gone = Counter(tuple(row[1:]) for row in rows[1:] if row[0] in ("removed", "old"))
    come = Counter(tuple(row[1:]) for row in rows[1:] if row[0] in ("added", "new"))
    assert (gone, come) == (before - after, after - before), seed
    assert status == (before != after), seed
    for row, following in zip(rows, rows[1:]):
        assert (row[0] == "old") == (following[0] == "new" and following[1] == row[1]), seed
