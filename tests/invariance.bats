#!/usr/bin/env bats
# The output is the same however the work is cut up, and wherever it runs. A sort's is Python's.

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
        file.write((b"a,b\n" if shape == "tiny" else b"a,b,n\n") + b"".join(record for _, record in rows))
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
    csvsortrun --ragged -k a,b,c in.csv >expected
    csvsortrun --ragged in.csv | cmp - expected
    csvxsort --ragged --run-rows 3000 in.csv | cmp - expected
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

# Writes events.csv in time order, with ids and numbers in several spellings and quoted line breaks;
# sorted.csv, by id and time; and other.csv, which lacks some of its records and changes others.
make_events() {
    awk 'BEGIN { srand(1); print "id,t,v,note"
        for (n = 0; n < 12000; n++) printf "%s%d,%d,%.2f,%s\n", rand() < 0.5 ? "é" : "É",
            rand() < 0.3 ? 0 : rand() * 3000, 1700000000 + n * 20, rand() * 100, n % 9 ? "x" : "\"a,\nb\"" }' >events.csv
    csvxsort -k id:i,t events.csv >sorted.csv
    sed '/7,x$/d; s/3,x$/9,y/' sorted.csv >other.csv
}

# invariant FILE SCRIPT: the script reads FILE as "$in", and passes "$@" to its tool. It must print
# the same with any memory, threads, zone, locale and scanner, and from a pipe unless $files_only.
invariant() {
    local setting memory jobs zone locale scanner input
    for setting in '256M 1 UTC C portable file' '1M 3 Asia/Tokyo C.UTF-8 avx2 pipe' \
        '2M 1 America/St_Johns tr_TR.UTF-8 avx512 pipe' '1G 16 Europe/Dublin de_DE.UTF-8 avx512 file'; do
        read -r memory jobs zone locale scanner input <<<"$setting"
        [[ $input == pipe && -z ${files_only-} ]] && input=- || input=../$1
        rm -rf run && mkdir run
        (cd run && env in="$input" TZ="$zone" LC_ALL="$locale" CSVTAPE_SCANNER="$scanner" \
            sh -ec "$2" sh -S "$memory" -j "$jobs") < <(cat "$1") >got
        [ "$memory" != 256M ] || cp got wanted
        [ "$(wc -l <got)" -gt 2 ]
        cmp got wanted || { echo "differs at $setting: $2" >&2 && return 1; }
    done
}

# shellcheck disable=SC2016 # the scripts expand the variables
@test "invariance: the sorts, csvmerge and csvsplit, in any setting" {
    make_events
    invariant events.csv 'csvsortrun "$@" -k t:tr --time-format %s --runs runs "$in" |
        csvmerge "$@" -k t:tr --time-format %s --files-from -'
    invariant events.csv 'csvxsort "$@" -u -k id:i,-v "$in"'
    invariant sorted.csv 'csvmerge "$@" -k id:i,t "$in" ../other.csv'
    for mode in '-l 5000' '-b 100K' '-k note --by-value' '-k id:i --by-hash 5' '-k v --by-width 30'; do
        invariant events.csv 'csvsplit "$@" '"$mode"' "$in"; tail -n +1 part-*'
    done
    for mode in '-n 3' '-k id:i --by-range 4'; do
        files_only=yes invariant events.csv 'csvsplit "$@" '"$mode"' "$in"; tail -n +1 part-*'
    done
}

# shellcheck disable=SC2016
@test "invariance: csvgroup and csvresample, in any setting" {
    local all=count,sum:v,mean:v,stddev:v,median:v,min:v,last:note
    make_events
    for mode in "--agg $all" '--head 2' '--tail 2' '--groups 1,5-7'; do
        invariant sorted.csv 'csvgroup "$@" -k id:i '"$mode"' "$in"'
    done
    set -- 'csvresample "$@" --by id:i --time t --time-format %s "$in"'
    for mode in '--thin 1h' '--every 6h --keep last' "--every 1d --agg $all" "--gap 1d --agg $all"; do
        invariant sorted.csv "$1 $mode"
        invariant events.csv "$1 ${mode/$all/count,mean:v} --interleaved"
    done
    invariant sorted.csv "$1 --every 12h --tz Asia/Kolkata --agg mean:v --fill linear"
    invariant sorted.csv "$1 --lttb 3 --value v"
    invariant events.csv "$1 --gap 1h --agg $all --sort"
}

# shellcheck disable=SC2016
@test "invariance: csvwindow, in any setting" {
    make_events
    set -- 'csvwindow "$@" --by id:i --time t --time-format %s "$in"'
    for columns in was=lag:note,next=lead:v ma=mean:v:20,low=min:v:1h; do
        invariant sorted.csv "$1 --add $columns"
        invariant events.csv "$1 --add $columns --sort"
    done
}

# shellcheck disable=SC2016
@test "invariance: csvcalc, in any setting" {
    make_events
    invariant events.csv 'csvcalc "$@" --where "v > 50 or note ~ \"b\"" "$in"'
    for format in csv tsv jsonl table; do
        invariant events.csv 'csvcalc "$@" --add "n=row()" --add "v=round(v / 3, 2)" --add "id=upper(id)" \
            --add "day=strftime(t + 1h, \"%a %F %T %z\")" --drop t --to '$format' "$in"'
    done
    sed '50~700s/,[0-9.]*,x$/,many,x/; 90~900s/x$/x,y/' events.csv >bad.csv
    for limit in '' '--limit 3000'; do
        invariant bad.csv 'csvcalc "$@" -q --where "v > 50" --rejects rejects '"$limit"' "$in"; cut -d, -f2- rejects'
    done
}

# shellcheck disable=SC2016
@test "invariance: csvmjoin and csvrecon, in any setting" {
    make_events
    invariant sorted.csv 'csvmjoin "$@" -k id:i,t --type full "$in" ../other.csv'
    invariant events.csv 'csvmjoin "$@" -k id:i,t --asof nearest --within 1d --time-format %s --sort "$in" ../other.csv'
    invariant sorted.csv 'csvrecon "$@" -k id:i --tolerance v=0.05 "$in" ../other.csv || [ $? = 1 ]'
    invariant events.csv 'csvrecon "$@" -k note --cells --sort "$in" ../other.csv || [ $? = 1 ]'
}

# shellcheck disable=SC2016
@test "invariance: csvload, csvdsort and csvwatch, in any setting" {
    make_events
    invariant events.csv 'csvload "$@" --table t --create -b 64K db "$in"; sqlite3 db "select * from t order by t"'
    files_only=yes invariant events.csv 'csvdsort "$@" -k id:i,v --work work --parallel : -n 2 "$in"'
    invariant events.csv 'for name in b B é a10 a9; do echo k >$name.csv; done; touch -t 202401010000 ./*.csv
        csvwatch -q --once --settle 0s -n 2 . -- echo'
}

# shellcheck disable=SC2016
@test "invariance: csvprofile, in any setting" {
    make_events
    invariant sorted.csv 'csvprofile "$@" "$in" 2>&1'
    sed -e '0~701s/,x$/,"x/' -e '0~503s/,x$/,"x"y/' -e '0~997s/,x$/,x,y/' events.csv >broken.csv
    invariant broken.csv 'csvprofile "$@" --rejects bad "$in" || [ $? = 1 ]; cut -d, -f2- bad'
}

# threads_in CGROUP MOUNTS [OPTION...]: how many threads a tool starts, when its /proc/self/cgroup
# and /proc/self/mountinfo have these lines.
threads_in() {
    lines "$1" >cgroup
    lines "$2" >mountinfo
    # shellcheck disable=SC2016
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 strace -f -o calls -e trace=clone,clone3 unshare -rm sh -ec '
        mount --bind cgroup /proc/$$/cgroup; mount --bind mountinfo /proc/$$/mountinfo
        exec csvsortrun "$@"' sh "${@:3}" < <(lines k 1) | gives k 1 >&2
    grep -c CLONE_THREAD calls || true
}

@test "the default -j keeps to the CPU quota of a control group, and of those above it" {
    (($(nproc) > 1)) || skip 'there is only one processor'
    unshare -rm sh -c 'mount --bind /dev/null /proc/$$/cgroup' || skip 'this system forbids private mounts'
    local v1="1 0 0:1 /pod $PWD/v\\0401 rw shared:2 - cgroup cgroup rw,cpuacct,cpu" one two all
    local v2="1 0 0:1 / $PWD/v2 rw - cgroup2 cgroup2 rw"
    one=$(threads_in '' '' -j 1) two=$(threads_in '' '' -j 2) all=$(threads_in '' '')
    ((one < two))

    mkdir -p v2/a/b 'v 1/job'
    echo 'max 100000' | tee v2/a/cpu.max >v2/a/b/cpu.max
    threads_in 0::/a/b "$v2" | gives "$all"
    echo '150000 100000' >v2/a/b/cpu.max
    threads_in 0::/a/b "$v2" | gives "$two"
    echo '20000 50000' >v2/a/cpu.max
    threads_in 0::/a/b "$v2" | gives "$one"
    threads_in 0::/a/b "$v2" -j 2 | gives "$two"

    echo 100000 | tee 'v 1/cpu.cfs_period_us' 'v 1/job/cpu.cfs_period_us' >'v 1/cpu.cfs_quota_us'
    echo -1 >'v 1/job/cpu.cfs_quota_us'
    threads_in 3:cpu,cpuacct:/pod/job "$v1" | gives "$one"
    threads_in 3:cpuset:/pod/job "$v1" | gives "$all"
    threads_in 3:cpu,cpuacct:/pod2 "$v1" | gives "$all"
}
