#!/usr/bin/env bats
# The output is what Python's stable sort gives, however the work is cut up.

load helpers

# make_case SHAPE ROWS: writes in.csv, and what -k a:s,-b:n must give, plainly and with -u, whole
# and with --limit. Set CSVTAPE_SEED to try other inputs.
make_case() {
    python3 - "$1" "$2" "${CSVTAPE_SEED:-1}" <<'PYTHON'
import itertools, random, sys
shape, count = sys.argv[1], int(sys.argv[2])
random.seed(sys.argv[3])
def word(letters, longest):
    return "".join(random.choices(letters, k=random.randint(0, longest)))
make = {
    "ties": lambda: random.choice(["x", "xx", "y", ""]),
    "prefixes": lambda: "p" * random.choice([7, 8, 9, 31, 64, 255, 256, 401, 700]) + word("opq", 3),
    "tiny": lambda: word("abc", 1),
    "quoted": lambda: word(["a", "b", "\n", "\r\n", ",", '"', "é", " "], 12),
    "names": lambda: random.choice(names[:30]),
    "series": lambda: random.choice(names[:30]),
    "newcomers": lambda: random.choice(names[:20 + len(rows) ** 2 // 2000000]),
}.get(shape, lambda: word("abcdefgh", 9))
names = [word("abcdefgh", random.choice([3, 20, 50])) for _ in range(5000)]

def number(n):
    if shape == "series":
        return 10**17 - n // 3 * 1234567891
    if shape in ("names", "newcomers"):
        return random.randint(-40, 40) * 123456789123456789 + random.randint(0, 9)
    return random.randint(-3, 3)

def row(n):
    a, b = make(), number(n)
    field = '"' + a.replace('"', '""') + '"' if shape == "quoted" else a
    record = f"{field},{b}\n" if shape == "tiny" else f"{field},{b},{n}\n"
    return (a == "", a.encode(), -b), record.encode()
def write(name, rows):
    with open(name, "wb") as file:
        file.write(b"a,b,n\n" + b"".join(record for _, record in rows))
def key(row):
    return row[0]

rows = []
for n in range(count):
    rows.append(row(n))
if shape in ("sorted", "reversed"):
    rows.sort(key=key, reverse=shape == "reversed")
write("in.csv", rows)
rows.sort(key=key)
unique = [next(group) for _, group in itertools.groupby(rows, key)]
write("all", rows)
write("unique", unique)
write("limit", rows[:count // 3])
write("unique-limit", unique[:17])
PYTHON
}

# same EXPECTED TOOL OPTION...
same() {
    "${@:2}" -k a:s,-b:n | cmp - "$1" || { echo "differs: ${*:2}" >&2 && false; }
}

check_shape() {
    local rows=$2 scanner
    make_case "$@"
    same all csvsortrun in.csv
    same all csvsortrun -j 5 --run-rows $((rows / 50)) in.csv
    same all csvxsort -j 1 -S 64K in.csv
    same all csvxsort -j 16 --run-rows $((rows / 40)) in.csv
    same all csvxsort -j 2 --run-rows $((rows / 7)) --fan-in 2 --compress < <(cat in.csv)
    same all csvxsort -j 3 -S 32M --run-rows $((rows / 6)) --tapes 4 in.csv
    for scanner in avx512 avx2 portable; do
        CSVTAPE_SCANNER=$scanner same all csvxsort -S 1M < <(cat in.csv)
    done
    same unique csvsortrun -u -j 4 --run-rows $((rows / 9)) in.csv
    same unique csvxsort -u -j 8 --run-rows $((rows / 9)) --fan-in 4 in.csv
    same limit csvsortrun --limit $((rows / 3)) --run-rows $((rows / 11)) in.csv
    same limit csvxsort --limit $((rows / 3)) -j 7 --run-rows $((rows / 2)) in.csv
    same unique-limit csvxsort -u --limit 17 -S 1M --fan-in 3 in.csv
    no_temporary_files
}

@test "invariance: many ties" {
    check_shape ties 60000
}

@test "invariance: long shared prefixes" {
    check_shape prefixes 8000
}

@test "invariance: tiny rows" {
    check_shape tiny 80000
}

@test "invariance: quoted line breaks" {
    check_shape quoted 30000
}

@test "invariance: few names of different lengths, then long numbers" {
    check_shape names 30000
}

@test "invariance: few names, in the order of the second key" {
    check_shape series 30000
}

@test "invariance: names that grow ever more" {
    check_shape newcomers 60000
}

@test "invariance: a merge whose inputs differ widely in density" {
    for step in 1 1 1 1 1 1 1 1 997 1 1 1 1 1 1 1 1; do
        file=$((file + 1))
        seq -f "%07.0f,$file" $((file * 4000)) "$step" $((step > 1 ? 900000 : file * 4000 + 30000)) >"part-$((file + 10))"
    done
    sort -s -t, -k1,1 part-* >expected
    csvmerge -H -k 1:s -S 4M -j 2 part-* | cmp - expected
    csvmerge -H -k 1:s -u -j 3 part-* | cmp - <(sort -u -t, -k1,1 expected)
}

@test "invariance: with no key, full, short and unfilled rows sort as by all columns" {
    awk 'BEGIN { srand(1); split("7|007|-1.5|2024-01-31|x|\"x\"|a long name|", values, "|"); print "a,b,c"
        for (n = 0; n < 20000; n++) print values[int(rand() * 7) + 1] "," values[int(rand() * 8) + 1] \
            (n % 50 ? "," values[int(rand() * 8) + 1] : "") }' >in.csv
    csvsortrun -k a,b,c in.csv >expected
    csvsortrun in.csv | cmp - expected
    csvxsort --run-rows 3000 in.csv | cmp - expected
}

@test "invariance: sorted input" {
    check_shape sorted 30000
}

@test "invariance: reversed input" {
    check_shape reversed 30000
}

@test "invariance: several chunks at once, at 1 to 16 threads, agree with GNU sort" {
    numbered 1000000 50021 >in.csv
    sorted_by_k in.csv >expected
    for jobs in 1 3 16; do
        csvxsort -k k -j $jobs -S $((jobs * 8))M in.csv | cmp - expected
    done
    csvsortrun -k k -j 4 -S 400M < <(cat in.csv) | cmp - expected
    csvmerge -k k -j 4 --check expected
}
