"""windows.py functions|sessions: holds csvwindow and csvresample --gap to SQLite and to plain models."""
import math
import random
import sqlite3
import statistics
import subprocess
import sys
from decimal import Decimal, getcontext

getcontext().prec = 700
HEADER = "id,t,v"


def run(command, rows):
    text = "".join(f"{line}\n" for line in [HEADER, *(",".join(map(str, row)) for row in rows)])
    output = subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE).stdout
    return [line.split(",") for line in output.splitlines()[1:]]


def some_series(rng, value, longest):
    rows = []
    for id in range(rng.randint(1, 5)):
        time = 1700000000
        for _ in range(rng.choice([1, 2, 30, longest])):
            time += rng.choice([0, 1, 1, 5, 10, 11, 60, 200])
            rows.append((f"s{id}", time, "" if rng.random() < 0.15 else value(rng)))
    return rows


def plain_value(rng):
    return f"{rng.uniform(-50, 50):.{rng.choice([0, 1, 2, 5])}f}"


def wild_value(rng):
    return rng.choice(["1e60", "3e-45", "9" * 38]) if rng.random() < 0.04 else plain_value(rng).lstrip("-")


def agree(got, wanted, tolerance):
    if wanted is None or isinstance(wanted, str):
        return got == (wanted or "")
    if isinstance(wanted, Decimal) and len(wanted.normalize().as_tuple().digits) < 30:
        return Decimal(got) == wanted
    return got != "" and math.isclose(float(got), wanted, rel_tol=1e-12, abs_tol=tolerance)


def compare(rows, wanted, tolerance):
    """wanted has a list of values for each function."""
    items = ",".join(f"c{number}={function}" for number, function in enumerate(wanted))
    output = run(["csvwindow", "--by", "id", "--time", "t", "--add", items], rows)
    assert [line[:3] for line in output] == [list(map(str, row)) for row in rows]
    for column, (function, values) in enumerate(wanted.items(), 3):
        for line, value in zip(output, values, strict=True):
            assert agree(line[column], value, tolerance), (function, line[:3], line[column], value)


def like_sqlite(rng):
    rows, n = some_series(rng, plain_value, 1500), rng.choice([1, 2, 7, 400])
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE s (id, t, v, x REAL)")
    database.executemany("INSERT INTO s VALUES (?1, ?2, ?3, nullif(?3, ''))", rows)
    queries = {"row": "row_number() OVER w", "lag:v": "lag(v) OVER w", "lead:v": "lead(v) OVER w",
               f"lag:t:{n}": f"lag(t, {n}) OVER w", f"lead:t:{n}": f"lead(t, {n}) OVER w",
               "delta:v": "x - lag(x) OVER w", "ratio:v": "x / lag(x) OVER w", "delta:t": "t - lag(t) OVER w"}
    for name in ["count", "sum", "avg", "min", "max"]:
        queries[f"{name}:v"] = f"{name}(x) OVER w"
        queries[f"{name}:v:{n}"] = f"{name}(x) OVER (w ROWS {n - 1} PRECEDING)"
    table = database.execute(f"SELECT {', '.join(queries.values())} FROM s "
                             "WINDOW w AS (PARTITION BY id ORDER BY rowid) ORDER BY rowid").fetchall()
    compare(rows, dict(zip(queries, zip(*table))), 1e-8)


def ewma(values, alpha):
    mean = None
    for value in map(float, values):
        mean = value if mean is None else mean + alpha * (value - mean)
    return mean


AGGREGATES = {
    "count": len,
    "sum": lambda values: sum(map(Decimal, values)) if values else None,
    "mean": lambda values: float(sum(map(Decimal, values)) / len(values)) if values else None,
    "min": lambda values: min(values, key=Decimal, default=None),
    "max": lambda values: max(values, key=Decimal, default=None),
    "stddev": lambda values: float(statistics.stdev(map(Decimal, values))) if len(values) > 1 else None,
}


def like_the_model(rng, value):
    rows, n, seconds = some_series(rng, value, 100), rng.choice([1, 3, 20]), rng.choice([1, 10, 300])
    pasts = [[past for past in rows[:at + 1] if past[0] == row[0]] for at, row in enumerate(rows)]

    def values(window):
        return [row[2] for row in window if row[2]]

    wanted = {"fill:v": [(values(past) or [""])[-1] for past in pasts],
              "ewma:v:0.25": [ewma(values(past), 0.25) for past in pasts],
              "session:10s": [1 + sum(b[1] - a[1] > 10 for a, b in zip(past, past[1:])) for past in pasts]}
    for name, aggregate in AGGREGATES.items():
        wanted[f"{name}:v:{n}"] = [aggregate(values(past[-n:])) for past in pasts]
        wanted[f"{name}:v:{seconds}s"] = [aggregate(values(row for row in past if past[-1][1] - row[1] < seconds))
                                          for past in pasts]
    compare(rows, wanted, 1e-12 if value is plain_value else 0)


def functions(rng):
    like_sqlite(rng)
    like_the_model(rng, plain_value)
    like_the_model(rng, wild_value)


def sessions(rng):
    rows, gap, found = some_series(rng, plain_value, 1500), rng.choice([0, 10, 60]), []
    for row in rows:
        if not found or found[-1][-1][0] != row[0] or row[1] - found[-1][-1][1] > gap:
            found.append([])
        found[-1].append(row)

    def lines():
        return [[str(field) for field in (each[0][0], each[0][1], each[-1][1], each[-1][1] - each[0][1], len(each),
                                          AGGREGATES["max"]([row[2] for row in each if row[2]]) or "")] for each in found]

    command = ["csvresample", "--by", "id", "--time", "t", "--gap", f"{gap}s", "--agg", "count,max:v"]
    assert run(command, rows) == lines()
    assert run([*command, "--sort"], sorted(rows, key=lambda row: -row[1])) == lines()
    found.sort(key=lambda session: session[-1][1])
    assert run([*command, "--interleaved"], sorted(rows, key=lambda row: row[1])) == lines()


for seed in range(8):
    print("seed", seed)
    {"functions": functions, "sessions": sessions}[sys.argv[1]](random.Random(seed))
