"""Seeded tables, and running the tools on them."""
import csv
import io
import random
import subprocess

TEXTS = ["", "x", "y", "a,b", "a;b", 'say "hi"', "two\nlines", " pad ", "tab\there"]


def some_rows(keys):
    """Columns: two keys, then a value."""
    return [
        [random.choice(["", *map(str, range(keys))]), random.choice(["p", "q", "p", ""]), random.choice(TEXTS[1:])]
        for _ in range(random.choice([0, 1, 8, 40]))
    ]


def save(path, header, rows, delimiter=",", order=None):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        writer.writerows([row[i] for i in order or range(len(header))] for row in [header, *rows])


def run(*command):
    """Returns the status and the rows printed."""
    done = subprocess.run(command, capture_output=True)
    assert done.returncode < 2, done.stderr
    return done.returncode, list(csv.reader(io.StringIO(done.stdout.decode(), newline="")))
