"""Holds csvseek to a plain filter, on files of many landmarks whose records have quoted line breaks."""
import csv
import io
import os
import random
import subprocess

TEXT, LONG = (lambda n: f"v{n:03}", lambda n: "k" * 300 + f"\n{n:03}")


def number(n):
    return random.choice(["%d", "%d", "0%d", "%d.0"]) % n


def time(n):
    return random.choice([f"2024-05-01T{n // 60 + 2:02}:{n % 60:02}Z", f"2024-05-01 {n // 60 + 3:02}:{n % 60:02}:00+01:00"])


CASES = [("1,2", number, number), ("1,-2", TEXT, time), ("-1:n,2:t", number, time), ("-1,2", LONG, number), ("1,2:i", time, TEXT)]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.decode("utf-8-sig")


def line(fields, end=""):
    text = io.StringIO()
    csv.writer(text).writerow(fields)
    return text.getvalue()[:-2] + end


for seed, (keys, *spell) in enumerate(CASES):
    random.seed(seed)
    signs = [-1 if key[0] == "-" else 1 for key in keys.split(",")]
    end, bare = "\r\n" if seed % 2 else "\n", ["-H"] * (seed == 2)
    top = "" if bare else f"# a comment{end}a,b,x,y,note{end}"
    pairs = [(random.randrange(1, 6), random.randrange(300)) for _ in range(6000)]
    with open("in.csv", "w", newline="", encoding="utf-8-sig" if seed == 1 else "utf-8") as file:
        file.write(top + "".join(line([spell[0](a), spell[1](b), a, b, "x\n3,7,1,1,y\n" * 15], end) for a, b in pairs))
    output("csvxsort", *bare, f"--key={keys}", "-o", "f.csv", "in.csv")
    output("csvseek", *bare, "--index", f"--key={keys}", "f.csv")
    assert os.path.getsize("f.csv.idx") < 400 + os.path.getsize("f.csv") / 1000
    rows = list(csv.reader(io.StringIO(output("cat", "f.csv")[len(top):], newline="")))
    records = [([sign * int(n) for sign, n in zip(signs, row[2:4])], line(row, end)) for row in rows]

    def bound(option):
        values = [random.randrange(7), random.randrange(310)][: random.choice([1, 2, 2, 2])]
        return f"--{option}=" + line([way(n) for way, n in zip(spell, values)]), [s * n for s, n in zip(signs, values)]

    for _ in range(30):
        if random.random() < 0.3:
            bounds = [bound("equal") for _ in range(random.choice([1, 9]))]
            ranges = [(key, key) for _, key in bounds]
        else:
            bounds = [bound(option) if random.random() < 0.9 else ("-q", []) for option in ["from", "to"]]
            ranges = [(bounds[0][1], bounds[1][1])]
        wanted = [text for key, text in records if any(low <= key[: len(low)] and key[: len(high)] <= high for low, high in ranges)]
        assert output("csvseek", "-q", *(option for option, _ in bounds), "f.csv") == top + "".join(wanted), (seed, bounds)
