#!/usr/bin/env bats

load helpers

@test "csvsortrun: sorts stably in both directions" {
    lines k,n b,1 a,2 b,3 a,4 >in.csv
    csvsortrun -k k in.csv | gives k,n a,2 a,4 b,1 b,3
    csvsortrun -k -k <in.csv | gives k,n b,1 b,3 a,2 a,4
    csvsortrun in.csv --key k --key n:nr | gives k,n a,4 a,2 b,3 b,1
}

@test "csvsortrun: with no key it uses every column" {
    lines a,b 2,1 1,10 1,9 | csvsortrun | gives a,b 1,9 1,10 2,1
}

@test "csvsortrun: records keep their bytes, and end as the header does" {
    printf 'k,v\r\n"b", x \n"a","1\n""2"""' | csvsortrun -k k |
        cmp - <(printf 'k,v\r\n"a","1\n""2"""\r\n"b", x \r\n')
}

@test "csvsortrun: several inputs are one table, and must have one header" {
    lines k,n b,1 >1.csv
    lines k,n b,0 a,2 | csvsortrun -k k 1.csv - | gives k,n a,2 b,1 b,0
    lines k,m a,1 >2.csv
    refuses '2.csv.*1.csv|1.csv.*2.csv' csvsortrun -k k 1.csv 2.csv
}

@test "csvsortrun: a header gives a header, and nothing gives nothing" {
    lines k,n | csvsortrun -k k | gives k,n
    csvsortrun -k k </dev/null | cmp - /dev/null
}

@test "csvsortrun: -u keeps the first of each key, and --limit the first of the order" {
    lines k,n b,1 a,2 '"b",3' a,4 c,5 >in.csv
    csvsortrun -k k -u in.csv | gives k,n a,2 b,1 c,5
    csvsortrun -k k --limit 3 in.csv | gives k,n a,2 a,4 b,1
    csvsortrun -k k -u --limit 2 in.csv | gives k,n a,2 b,1
    csvsortrun -k k --limit 0 in.csv | gives k,n
}

@test "csvsortrun: an input beyond -S is refused, unless --limit makes it fit" {
    numbered 300000 1000 >in.csv
    refuses 'does not fit.*csvxsort' csvsortrun -k k -S 1M in.csv -o out.csv
    [ ! -e out.csv ]
    csvsortrun -k k -S 1M --limit 2 in.csv | gives k,n 00000,0000000 00000,0001000
}

@test "csvsortrun: --runs makes its directory, and prints names that sort in input order" {
    numbered 25 7 >in.csv
    csvsortrun -k k --run-rows 2 --runs a/b in.csv >names
    lines a/b/* | diff - names
    [ "$(wc -l <names)" = 13 ]
    gives k,n 00000,0000000 00002,0000001 <"$(head -n 1 names)"
    csvmerge -k k a/b/* | cmp - <(sorted_by_k in.csv)
}

@test "csvsortrun: there is always one run" {
    lines k,n | csvsortrun -k k --runs header >names
    gives k,n <"$(<names)"
    csvsortrun -k k --runs nothing </dev/null >names
    cmp "$(<names)" /dev/null
}

@test "csvsortrun: a late error leaves no run and prints no name" {
    { numbered 50000 7 && lines '"open'; } >in.csv
    run -2 --separate-stderr csvsortrun -k k -S 1M --runs runs in.csv
    [ -z "$output" ]
    [ -z "$(ls -A runs)" ]
    refuses in.csv:50002 csvsortrun -k k --runs runs in.csv
}

@test "csvsortrun: refuses a directory that has runs of this input" {
    lines k 1 | tee a.csv >b.csv
    csvsortrun --runs runs a.csv
    csvsortrun --runs runs b.csv
    refuses 'already has runs' csvsortrun --runs runs a.csv
    [ "$(find runs -type f | wc -l)" = 2 ]
}

@test "csvsortrun: runs of ranges sort in input order, and may not overlap" {
    numbered 20 3 >in.csv
    lines 144-284 4-18 18-144 | xargs -P 3 -I{} csvsortrun -k k --runs runs --range {} in.csv
    csvmerge -k k runs/* | cmp - <(sorted_by_k in.csv)
    refuses 'already has runs' csvsortrun -k k --runs runs --range 32-46 in.csv
    refuses 'no record starts here' csvsortrun -k k --range 5-18 in.csv
    refuses 'past the file' csvsortrun -k k --range 4-999 in.csv
}

@test "csvsortrun: --compress writes zstd runs, and -0 ends their names in NUL" {
    lines k 2 1 | csvsortrun --runs runs --compress -0 | xargs -0 zstd -dc | gives k 1 2
}

@test "csvsortrun: -v counts rows, runs and bytes" {
    numbered 10 3 | csvsortrun -v --run-rows 4 --runs runs 2>&1 >/dev/null |
        gives 'csvsortrun: 10 rows, 3 runs, 152 bytes spilled'
}

@test "csvsortrun: bad options are refused" {
    refuses 'drop -o' csvsortrun --runs runs -o out.csv /dev/null
    refuses 'unknown option' csvsortrun --tapes 3 /dev/null
    refuses 'run-rows needs' csvsortrun --run-rows 0 /dev/null
    refuses 'limit needs' csvsortrun --limit -1 /dev/null
    refuses 'needs KEYS' csvsortrun -k
    refuses 'takes no value' csvsortrun --unique=1
    for size in 0 1X -1 M 99999999T 0x10; do
        refuses 'needs a size' csvsortrun -S "$size" /dev/null
    done
}

@test "--long-runs: a few runs, whose merge is the stable sort" {
    generate events 600000 >in.csv
    for options in '-j 1' '-j 3' -u '--limit 70000' --compress; do
        rm -rf runs
        # shellcheck disable=SC2086 # the options are split on purpose
        csvsortrun -k id -S 16M --long-runs --runs runs $options in.csv | xargs csvmerge -k id $options |
            cmp - <(csvsortrun -k id ${options#--compress} in.csv)
        [ "$(find runs -type f | wc -l)" -le 4 ]
    done
    refuses 'goes with --runs' csvsortrun --long-runs in.csv
}

@test "a pipe with more short runs than one merge takes goes on in long runs, and stays stable" {
    generate long-keys 100 | tail -n +2 >block.csv
    copies=$((320 * 1024 * 1024 / $(wc -c <block.csv)))
    seq -w $copies >numbers
    awk 'NR == FNR { block[++n] = $0; next } { for (i = 1; i <= n; i++) print i % 3 "," $0 "," block[i] }' \
        block.csv numbers | csvsortrun -H -k 1 -S 16M -j 2 --runs runs >list
    [ "$(find runs -size +8M | wc -l)" -ge 2 ]
    [ "$(xargs csvmerge -H -k 1 <list | csvgroup -H -k 1,2 --agg count | wc -l)" = $((3 * copies)) ]
}
