#!/usr/bin/env bats

# shellcheck disable=SC2086 # options are split on purpose

load helpers

# capped COMMAND...: in 300 MiB of address space, which is less than sanitizers reserve.
capped() {
    if [ -n "${CSVTAPE_SANITIZED-}" ]; then
        "$@"
    else
        limited -v $((300 * 1024)) "$@"
    fi
}

# letters MIB
letters() {
    head -c "$1M" /dev/zero | tr '\0' x
}

# peak_within MIB COMMAND...: the resident memory of the command's largest process.
peak_within() {
    /usr/bin/time -f %M -o peak "${@:2}" >/dev/null
    [ "$(<peak)" -le $(($1 * 1024)) ] || { echo "${*:2}: $(<peak) KiB" >&2 && false; }
}

@test "ulimit -n 20: any number of runs merge" {
    numbered 3000 97 >in.csv
    sorted_by_k in.csv >expected
    for option in -j16 --fan-in=100 --tapes=50 --compress; do
        limited -n 20 csvxsort -k k --run-rows 50 $option in.csv -o out.csv
        cmp out.csv expected
    done
    no_temporary_files
}

@test "an endless quote is refused" {
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'stdin:3: .*quote.*64 MiB.*--no-quotes' capped $tool -j 2 -S 32M \
            < <(printf 'k,v\na,1\nb,"' && yes)
    done
    no_temporary_files
}

@test "a record of 65 MiB is refused" {
    { lines k a && letters 65 && lines '' z; } >in.csv
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'in.csv:3: .*limit of 64 MiB' capped $tool -j 2 -S 32M in.csv
    done
    no_temporary_files
}

@test "100,001 columns are refused, and 100,000 sort" {
    seq -s, 100001 >wide.csv
    { seq -s, 100000 && seq -s, 2 100001; } >widest.csv
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'wide.csv:1: .*100,000 columns' capped $tool -j 2 -S 32M wide.csv
        capped $tool -j 2 -S 32M < <(cat widest.csv) | cmp - widest.csv
    done
}

@test "a record of 60 MiB sorts" {
    letters 60 >long
    { printf 'k,v\nc,1\nb,"' && cat long && printf '"\na,2\n'; } >in.csv
    csvxsort -k k -S 8M in.csv | cmp - <(printf 'k,v\na,2\nb,"' && cat long && printf '"\nc,1\n')
}

@test "peak memory is within -S plus 16 MiB" {
    [ -z "${CSVTAPE_SANITIZED-}" ] || skip 'sanitizers take memory of their own'
    generate bytes 5000000 | peak_within 17 csvxsort -S 1M
    generate bytes 5000000 | peak_within 48 csvxsort -S 32M -j 16
    generate events 600000 >in.csv
    peak_within 24 csvxsort -S 8M -j 16 --compress in.csv
    peak_within 17 csvsortrun -S 1M -k id --limit 100 in.csv
    peak_within 52 csvsortrun -S 36M -j 16 -k id in.csv
    peak_within 44 csvsortrun -S 28M -k id --limit 500000 in.csv
    peak_within 52 csvsortrun -S 36M -k id --run-rows 500 in.csv
    awk 'BEGIN { for (long = "x"; length(long) < 200000;) long = long long; split("Ohio,New Jersey,Alabama", names, ",")
        for (n = 0; n < 2000000; n++) print (n % 9000 ? names[n % 3 + 1] : n long) "," n }' |
        peak_within 32 csvsortrun -H -j 1 -S 16M -k 1:s --runs runs
    awk 'BEGIN { srand(1); for (long = "z"; length(long) < 30000;) long = long long
        for (n = 0; n < 600000; n++) print substr(long, 1, n % 100 ? 3 : rand() * 30000) "," n }' |
        peak_within 24 csvxsort -H -j 1 -S 8M -k 1
}

# long_records COUNT BYTES: with keys in no order, each twice.
long_records() {
    awk -v count="$1" -v bytes="$2" 'BEGIN { for (long = "x"; length(long) < bytes;) long = long long
        print "k,v"; for (n = 0; n < count; n++) printf "k%04d,%s%04d\n", n * 37 % (count / 2), long, n }'
}

@test "a merge whose records prove long goes on in groups, and keeps ties, -u and --limit" {
    { long_records 60 250000 && seq -f a%.0f,1 3000; } >in.csv
    for options in '' -u '--limit 3010'; do
        csvxsort -k k:s -S 1M -j 3 $options in.csv | cmp - <(csvsortrun -k k:s $options in.csv)
    done
    no_temporary_files
}

@test "-S holds for long records, wide rows, long keys and many inputs" {
    [ -z "${CSVTAPE_SANITIZED-}" ] || skip 'sanitizers take memory of their own'
    long_records 120 1000000 >long.csv
    peak_within 32 csvxsort -S 16M -k k long.csv
    peak_within 32 csvxsort -S 16M long.csv
    peak_within 32 csvsplit -S 16M -k v --by-range 100 --print-bounds long.csv
    seq -s, 50000 >row
    { seq -s, -f c%.0f 50000 && yes row | head -n 400 | xargs cat; } >wide.csv || [ -s wide.csv ]
    peak_within 32 csvxsort -S 16M -k 2 --run-rows 2 wide.csv
    lines k 1 >one.csv
    awk 'BEGIN { for (n = 0; n < 200000; n++) printf "%0100d\n", 0 }' | sed 's|00|./|g; s|$|one.csv|' >list
    peak_within 17 csvxsort -S 1M --files-from list
    peak_within 17 csvmerge -S 1M --files-from list
}
