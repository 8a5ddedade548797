"""Holds csvgroup's aggregates on seeded values to exact fractions."""
import csv
import io
import random
import statistics
import subprocess
from decimal import Decimal
from fractions import Fraction

random.seed(4)


def some_value():
    digits = random.choice([1, 3, 9, 17])
    return str(Decimal(random.randrange(-(10**digits), 10**digits)).scaleb(-random.randrange(5)))


groups = [[some_value() for _ in range(random.randrange(2, 30))] for _ in range(200)]
groups.append([str(random.randrange(10**7)) for _ in range(70001)])  # more than one sample holds
groups.append([random.choice("1112") for _ in range(70000)])
text = "k,v\n" + "".join(f"{k},{v}\n" for k, values in enumerate(groups) for v in values)
outputs = {
    subprocess.run(
        ["csvgroup", "-k", "k", "-S", memory, "--agg", "sum:v,min:v,max:v,median:v,p90:v,mean:v,stddev:v,var:v,distinct:v"],
        input=text, text=True, capture_output=True, check=True,
    ).stdout
    for memory in ["1K", "256M"]
}
assert len(outputs) == 1
rows = list(csv.reader(io.StringIO(outputs.pop())))[1:]
assert len(rows) == len(groups)


def percentile(ordered, share):
    place, rest = divmod(share * (len(ordered) - 1), 1)
    return ordered[place] + rest * (ordered[place + 1] - ordered[place])


for row, group in zip(rows, groups):
    scaled = sorted(int(Decimal(v).scaleb(4)) for v in group)
    count, total, got = len(scaled), sum(scaled), [Fraction(cell) * 10**4 for cell in row[1:]]
    exact = [total, scaled[0], scaled[-1], percentile(scaled, Fraction(1, 2)), percentile(scaled, Fraction(9, 10))]
    assert got[:5] == exact, row
    mean = Fraction(total, count)
    variance = (sum(v * v for v in scaled) - mean * total) / (count - 1)
    assert abs(got[5] - mean) <= abs(mean) * Fraction(6, 10**15), row
    assert abs(got[6] ** 2 - variance) <= variance * Fraction(2, 10**14), row
    assert abs(got[7] * 10**4 - variance) <= variance * Fraction(1, 10**14), row
    assert int(row[-1]) == len(set(group)), row

# The variance of long numbers that differ little, on both sides of the limit of exact sums.
for digits in range(15, 37):
    group = [f"{-(10**digits) + random.randrange(999)}.{random.randrange(10)}" for _ in range(50)]
    printed = subprocess.run(
        ["csvgroup", "-H", "--agg", "var:1"], input="\n".join(group), text=True, capture_output=True, check=True
    ).stdout
    variance = statistics.variance(map(Fraction, group))
    assert abs(Fraction(printed) - variance) <= variance * Fraction(1, 10**14), (digits, printed)
