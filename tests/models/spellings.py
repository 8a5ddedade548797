"""Two files are refused just when some left and right keys first differ in the spelling of a value."""
import itertools
import random
import subprocess

# Each list is one value, with its spellings in key order.
VALUES = [["-5", "-5.0"], ["0", "00"], ["1", "01", "1.0", "+1", "1e0"], ["1234567890", "1234567890.0"],
          ["2024-01-01", "2024-01-01T01:00+01:00", "2024-01-01T02:00+02:00"], ["x"]]


def some_keys(values):
    def part(value):
        return value, random.randrange(len(VALUES[value])) if random.random() < 0.3 else 0
    return sorted(tuple(part(random.choice(each)) for each in values) for _ in range(random.randint(1, 4)))


def save(name, keys):
    with open(name, "w") as file:
        print("a,b,t", file=file)
        for number, key in enumerate(keys):
            print(*(VALUES[value][spelling] for value, spelling in key), number, sep=",", file=file)


def clash(left, right):
    return next((a[0] == b[0] for a, b in zip(left, right) if a != b), False)


outcomes = set()
for seed in range(150):
    random.seed(seed)
    values = [random.sample(range(len(VALUES)), 2) for _ in "ab"]
    left, right = some_keys(values), some_keys(values)
    save("l.csv", left)
    save("r.csv", right)
    wanted = any(clash(*keys) for keys in itertools.product(left, right))
    outcomes.add(wanted)
    for command in "csvmjoin -k a,b", "csvmjoin -k a,b,t --asof nearest", "csvrecon -k a,b":
        done = subprocess.run([*command.split(), "--tz=UTC", "l.csv", "r.csv"], capture_output=True, text=True)
        assert (done.returncode == 2) == wanted == ("is spelled" in done.stderr), (seed, command, done.stderr)
assert outcomes == {False, True}
