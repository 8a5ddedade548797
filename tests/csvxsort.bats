#!/usr/bin/env bats

load helpers

@test "csvxsort: sorts an input larger than -S" {
    numbered 200000 5000 >in.csv
    csvxsort -k k -S 1M in.csv | cmp - <(sorted_by_k in.csv)
    no_temporary_files
}

@test "csvxsort: a header gives a header, and nothing gives nothing" {
    lines k,n | csvxsort -k k | gives k,n
    csvxsort -k k </dev/null | cmp - /dev/null
    csvxsort -k k --tapes 3 --compress </dev/null | cmp - /dev/null
}

@test "csvxsort: -v reports on both stages" {
    numbered 21 5 | csvxsort -v --run-rows 1 --fan-in 5 2>statistics >/dev/null
    grep '^csvxsort: 21 rows, 21 runs, 378 bytes spilled' statistics
    grep '^csvxsort: 21 rows, 21 runs, 2 phases' statistics
}

@test "csvxsort: --skip and --encoding apply to the input, never to runs" {
    printf 'title\nk,n\n\351,1\nb,2\na,3\n' >in.csv
    for schedule in --fan-in=2 --tapes=3; do
        csvxsort -k k --skip 1 --encoding latin1 --run-rows 1 $schedule in.csv |
            gives k,n a,3 b,2 é,1
    done
}

@test "csvxsort: the options for reading reach every stage" {
    lines '03/04/2024:"x' 04/03/2024:y 01/01/2024:z |
        csvxsort -H -d : --no-quotes --dates dmy -k 1:t --run-rows 1 --tapes 3 |
        gives 01/01/2024:z 04/03/2024:y '03/04/2024:"x'
}

@test "csvxsort: --rejects sets each bad record aside once" {
    lines k 2 x 1 | csvxsort -k k:n --run-rows 1 --tapes 3 --rejects bad.csv | gives k 1 2
    [ "$(grep -c ',x$' bad.csv)" = 1 ]
}

@test "csvxsort: --files-from and --range choose the input" {
    lines k 3 2 1 >in.csv
    lines in.csv in.csv | csvxsort --files-from - | gives k 1 1 2 2 3 3
    printf 'in.csv\0' | csvxsort -0 --files-from - | gives k 1 2 3
    csvxsort --range 2-6 in.csv | gives k 2 3
}

@test "csvxsort: -o compresses by its name" {
    lines k 2 1 | csvxsort -o out.gz
    csvxsort --compress out.gz -o out.zst
    gzip -dc out.gz | gives k 1 2
    zstd -dc out.zst | gives k 1 2
}

@test "csvxsort: --explain sorts nothing, and prints a script that gives the same bytes" {
    numbered 100 7 >"it's.csv"
    mkdir -- '-t m p'
    for schedule in --fan-in=3 --tapes=3; do
        csvxsort -k k --run-rows 9 $schedule -T '-t m p' --explain -o out "it's.csv" >script
        [ ! -e out ]
        sh script
        sorted_by_k "it's.csv" | cmp - out
        rm out
    done
    rmdir -- '-t m p'
}

@test "csvxsort: finds its tools from a link, with none on PATH" {
    ln -s "$BUILD/bin/csvxsort" sorter
    lines k 2 1 | PATH=/usr/bin:/bin ./sorter --tapes 3 | gives k 1 2
}

@test "csvxsort: needs no standard input for a file, and reads any descriptor" {
    lines k 2 1 >in.csv
    sh -c 'csvxsort in.csv <&-' | gives k 1 2
    csvxsort <(cat in.csv) | gives k 1 2
    csvxsort /dev/fd/9 9<in.csv </dev/null | gives k 1 2
}

@test "csvxsort: an error leaves -o as it was" {
    lines old >out
    lines k,n 1,2,3 | refuses 'stdin:2: .*--ragged' csvxsort -o out
    lines k,n 1,2 | refuses "nope.*k.*n" csvxsort -k nope -o out
    refuses 'missing.csv: No such' csvxsort missing.csv -o out
    refuses '^csvxsort: unknown option' csvxsort --nope -o out
    refuses 'drop --fan-in' csvxsort --tapes 3 --fan-in 2 -o out
    gives old <out
    no_temporary_files
}

@test "csvxsort: with -H, no record is taken for the top of a run" {
    printf '%b\n' b,1 'sep=;' '\xef\xbb\xbfc,2' 'PK\x03\x04,3' a,4 >in.csv
    csvxsort -H -k 1 --run-rows 1 --tapes 3 in.csv | cmp - <(LC_ALL=C sort in.csv)
}

@test "--limit gives the first records of the whole sort, whichever chunks they are in" {
    generate events 120000 >shuffled.csv
    csvxsort -k -id shuffled.csv >falling.csv
    for input in shuffled.csv falling.csv; do
        for options in '-j 1' '-j 3' '-j 3 -u' '--run-rows 900'; do
            for limit in 1 30 2000; do
                # shellcheck disable=SC2086 # the options are split on purpose
                csvxsort -k id $options "$input" | awk -v limit=$limit 'NR <= limit + 1' >expected
                for tool in csvxsort csvsortrun; do
                    # shellcheck disable=SC2086
                    $tool -k id $options --limit $limit <"$input" | cmp - expected
                done
            done
        done
    done
}
