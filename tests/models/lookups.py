"""Holds csvmjoin --lookup to the merge join: the same rows in the left's order, or the same refusal."""
import csv
import io
import random
import subprocess

from tables import save, some_rows


def sort(name, keys):
    """One process, where csvmjoin --sort would start several."""
    subprocess.run(["csvsortrun", "-k", keys, "-o", f"sorted-{name}", name], check=True)
    return f"sorted-{name}"


def join(*arguments):
    done = subprocess.run(["csvmjoin", *arguments], capture_output=True)
    assert done.returncode == 0 or b"is spelled" in done.stderr, done.stderr
    return None if done.returncode else list(csv.reader(io.StringIO(done.stdout.decode(), newline="")))


refused = 0
for seed in range(40):
    random.seed(seed)
    for name in "lr":
        rows = [[*row, place] for place, row in enumerate(some_rows(random.choice([3, 20])))]
        for row in random.sample(rows, min(len(rows), seed % 3)):
            row[0] = row[0] and random.choice(["0%s", "%s.0"]) % row[0]
            row[1] = row[1].upper()
        save(f"{name}.csv", list("abvn"), rows, *((random.choice(",;\t"), random.sample(range(4), 4)) if name == "r" else ()))
    for kind in ["inner", "left", "semi", "anti"]:
        keys = random.choice(["a", "a,b", "b,-a", "-a:n,b:v", "b:i,a:s"])
        options = "-k", keys, "--type", kind
        merged = join(*options, sort("l.csv", keys), sort("r.csv", keys))
        wanted = merged and [merged[0], *sorted(merged[1:], key=lambda row: int(row[3]))]
        assert join("--lookup", *options, "l.csv", "r.csv") == wanted, (seed, options)
        refused += not merged
assert 10 < refused < 100, refused
