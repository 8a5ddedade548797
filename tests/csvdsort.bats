# On this machine alone; servers/csvdsort.bats has Slurm and ssh.
load helpers

setup() {
    enter_sandbox
    export PARALLEL_HOME=$BATS_TEST_TMPDIR
    SORT=(csvdsort --parallel : --work work -n 3)
}

@test "dsort: the bytes of csvxsort, joined or in parts" {
    generate orders 2000 >in.csv
    "${SORT[@]}" -k customer,-day in.csv | cmp - <(csvxsort -k customer,-day in.csv)
    "${SORT[@]}" -k customer,-day --parts parts in.csv | gives parts/part-00000000{1,2,3}.csv
    csvmerge -k customer,-day --concatenate parts/* | cmp - <(csvxsort -k customer,-day in.csv)
    refuses 'parts/part-000000001.csv:2: .*out of order' csvmerge -k customer,-day --concatenate parts/*{2,1}.csv
}

@test "dsort: titles, CRLF, -u, --limit and --rejects" {
    printf '\xef\xbb\xbfTitle\r\nk;v\r\n3,5;a\r\nx;b\r\n1;c\r\n3,5;d\r\n9;e\r\n1;f;g' >in.csv
    "${SORT[@]}" -k k:n -u --limit 2 --rejects bad.csv in.csv | cmp - <(printf '\xef\xbb\xbfk;v\r\n1;c\r\n3,5;a\r\n')
    [ "$(wc -l <bad.csv)" = 2 ]
}

@test "dsort: a header alone, zero bytes and no header" {
    lines k >header.csv
    "${SORT[@]}" -k k header.csv | gives k
    : >empty.csv
    [ -z "$("${SORT[@]}" --work w2 -k k empty.csv)" ]
    lines 3,a 1,b 2,c >bare.csv
    "${SORT[@]}" --work w3 -H -k 1 bare.csv | gives 1,b 2,c 3,a
    mkdir near
    lines '3;a' '1;b;x' 2 >short.csv
    "${SORT[@]}" --work w4 -H -d ';' -k 2,1 -T near short.csv | gives '3;a' '1;b;x' 2
}

@test "dsort: a failed task gives no output, and another job's directory is refused" {
    lines k 2 x 1 >in.csv
    refuses 'in.csv: byte 4: .*cut tasks 2 did not finish' "${SORT[@]}" -k k:n -o out in.csv
    [ ! -e out ]
    refuses 'other options' "${SORT[@]}" -k k in.csv
    lines k 2 3 1 >in.csv
    refuses 'another input' "${SORT[@]}" -k k:n in.csv
    refuses 'has other files' "${SORT[@]}" --work . -k k in.csv
}

@test "dsort: a mistyped key leaves the work directory free" {
    lines k 2 1 >in.csv
    refuses "no column 'z'" "${SORT[@]}" -k z in.csv
    [ -z "$(ls -A work)" ]
    "${SORT[@]}" -k k in.csv | gives k 1 2
}

@test "dsort: a sorted part that has gone is an error, not a shorter output" {
    numbered 30 30 >in.csv
    "${SORT[@]}" -k k in.csv | cmp - <(sorted_by_k in.csv)
    rm work/sort/000000003.csv
    refuses 'removed from' "${SORT[@]}" -k k in.csv
}
