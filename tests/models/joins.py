"""Holds every type of join to SQLite's answer."""
import random
import sqlite3

from tables import run, save, some_rows

MATCH = "l.a = r.a AND l.b = r.b"
PAIRS = f"SELECT coalesce(l.a, r.a), coalesce(l.b, r.b), l.v, r.v FROM %s JOIN %s ON {MATCH}"
LONE_RIGHTS = f"SELECT a, b, NULL, v FROM r WHERE NOT EXISTS (SELECT 1 FROM l WHERE {MATCH})"
QUERIES = {
    "inner": PAIRS % ("l", "r"),
    "left": PAIRS % ("l LEFT", "r"),
    "right": PAIRS % ("r LEFT", "l"),
    "full": PAIRS % ("l LEFT", "r") + " UNION ALL " + LONE_RIGHTS,
    "semi": f"SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE {MATCH})",
    "anti": f"SELECT * FROM l WHERE NOT EXISTS (SELECT 1 FROM r WHERE {MATCH})",
}
# SQLite cannot order a subquery by the outer row, so these rank a join.
AS_OF = """SELECT a, b, v, ra, rv FROM (SELECT l.*, r.a ra, r.v rv, row_number() OVER (PARTITION BY l.rowid
    ORDER BY abs(l.a - r.a), r.a, CASE WHEN %s THEN -r.rowid ELSE r.rowid END) rank
    FROM l LEFT JOIN r ON l.b = r.b AND abs(l.a - r.a) <= 3 AND %s) WHERE rank = 1"""
DIRECTIONS = {"backward": ("1", "r.a <= l.a"), "forward": ("0", "r.a >= l.a"), "nearest": ("r.a <= l.a", "1")}


def check(database, query, *options):
    wanted = [["" if cell is None else str(cell) for cell in row] for row in database.execute(query)]
    assert sorted(run("csvmjoin", "--sort", *options, "l.csv", "r.csv")[1][1:]) == sorted(wanted), (seed, options)


for seed in range(12):
    random.seed(seed)
    database = sqlite3.connect(":memory:")
    for name in "lr":
        rows = some_rows(random.choice([3, 20]))
        save(f"{name}.csv", list("abv"), rows, *((random.choice(",;\t"), random.sample(range(3), 3)) if name == "r" else ()))
        database.execute(f"CREATE TABLE {name} (a INTEGER, b, v)")
        database.executemany(f"INSERT INTO {name} VALUES (?, ?, ?)", [[c or None for c in row] for row in rows])
        if name == "r" and seed % 2:
            save("r.csv", list("abv"), rows)
    for kind, query in QUERIES.items():
        check(database, query, "-k", random.choice(["a,b", "-a,b:v", "b:i,a:n"]), "--type", kind)
    for direction, conditions in DIRECTIONS.items() if seed % 2 else []:
        check(database, AS_OF % conditions, "-k", "b,a", "--asof", direction, "--within", "3")
