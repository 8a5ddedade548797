# On this machine alone; servers/csvdsort.bats has Slurm and ssh.
load helpers

setup() {
    enter_sandbox
    export PARALLEL_HOME=$BATS_TEST_TMPDIR
    SORT=(csvdsort --parallel : --work work -n 3)
}

teardown() {
    kill_job
}

# before TOOL PATTERN COMMAND: from now on, runs a line of shell when the tool's arguments match.
before() {
    mkdir -p hooks
    # shellcheck disable=SC2016 # for the hook to expand
    printf '#!/bin/sh\ncase "$*" in %s) %s ;; esac\nexec %s "$@"\n' "$2" "$3" "$(command -v "$1")" >"hooks/$1"
    chmod +x "hooks/$1"
    PATH=$PWD/hooks:$PATH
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

@test "dsort: an input that is replaced among the cut tasks gives no mix of both" {
    lines k 6 5 4 3 2 1 >in.csv
    lines k 9 9 9 9 9 9 >other.csv
    cp -p in.csv first.csv
    # The second task has already checked the input by then.
    before sed '*2p*' "[ ! -e '$PWD/other.csv' ] || mv '$PWD/other.csv' '$PWD/in.csv'"
    refuses 'in.csv changed during the run' "${SORT[@]}" --parallel 1/: -k k -o out in.csv
    [ ! -e out ]
    mv first.csv in.csv
    "${SORT[@]}" -k k in.csv | gives k 1 2 3 4 5 6
}

@test "dsort: a task that outlives its job leaves the next job alone" {
    lines k 2 1 >in.csv
    "${SORT[@]}" -k k in.csv >/dev/null
    mv work/task old-task
    rm -r work
    refuses 'sort tasks' "${SORT[@]}" -k -k -T missing in.csv
    run ! sh old-task sort 1
    [ -z "$(ls work/sort)" ]
}

@test "dsort: a second run is refused, until the first is killed" {
    lines k 2 1 >in.csv
    before sed '*' "[ -e '$PWD/waiting' ] || { touch '$PWD/waiting'; until [ -e '$PWD/go' ]; do sleep 0.02; done; }"
    start_job "${SORT[@]}" -k k in.csv
    eventually test -e waiting
    refuses 'another csvdsort' "${SORT[@]}" -k k in.csv
    kill -KILL "${job:?}"
    wait "$job" || true
    "${SORT[@]}" -k k in.csv | gives k 1 2
    touch go
}

@test "dsort: a column that contradicts itself is refused, also where the join cannot see it" {
    lines k '"1,5"' 2 3 4 5 6 7 8 9.5 >in.csv
    refuses 'in.csv:10: .*both decimal marks' "${SORT[@]}" -k k --parts parts in.csv
    [ ! -e parts ]
    refuses 'both decimal marks' "${SORT[@]}" -k k --limit 1 --rejects bad.csv in.csv
    lines k '"1,5"' 2 3 4 5 6 7 8 9 9.0 >in.csv
    refuses 'both decimal marks' "${SORT[@]}" -k k -u in.csv
}

@test "dsort: no result is looked up before it is there, since NFS would remember that" {
    numbered 30 30 >in.csv
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
        strace -f -o trace -e trace=%file -e status=failed "${SORT[@]}" -k k in.csv | cmp - <(sorted_by_k in.csv)
    grep -q '/work/bounds.csv"' trace
    run ! grep '/work/\(cut\|sort\)/[0-9]' trace
}

@test "dsort: rejects are appended once, wherever a crash comes" {
    lines k x 2 y 1 >in.csv
    lines earlier >bad.csv
    before sync '*bad.csv' "kill -KILL \$PPID; exit"
    run -137 "${SORT[@]}" -k k:n --rejects bad.csv in.csv
    cp bad.csv whole
    [ "$(wc -l <whole)" = 3 ]
    truncate -s -20 bad.csv
    run -137 "${SORT[@]}" -k k:n --rejects bad.csv in.csv
    rm hooks/sync
    lines later | tee -a whole >>bad.csv
    "${SORT[@]}" -k k:n --rejects bad.csv in.csv | gives k 1 2
    cmp bad.csv whole
}

@test "dsort: the input is replaced only by -o, whole, and if it has not changed" {
    lines Title k,v 2,a 1,b | tee in.csv >original
    refuses 'give --skip 1' "${SORT[@]}" -k k -o in.csv in.csv
    refuses 'rejects names the input' "${SORT[@]}" -k k --rejects ./in.csv in.csv
    refuses 'standard output is this input' sh -c '"$@" >>in.csv' sh "${SORT[@]}" -k k in.csv
    cmp in.csv original
    before awk '*piece=*' "grep -q late '$PWD/in.csv' || echo 0,late >>'$PWD/in.csv'"
    refuses 'in.csv.*changed' "${SORT[@]}" --parallel 1/: -k k --skip 1 -o in.csv in.csv
    "${SORT[@]}" --work w2 -k k --skip 1 -o in.csv in.csv
    gives k,v 0,late 1,b 2,a <in.csv
}

# same_without_header TEXT OPTION...: with a piece for each record, and a bound for each key.
same_without_header() {
    printf %b "$1" >in.csv
    rm -rf work parts
    csvxsort -H "${@:2}" in.csv >wanted
    "${SORT[@]}" -n 6 -H "${@:2}" in.csv | cmp - wanted
    "${SORT[@]}" -n 6 -H "${@:2}" --parts parts in.csv | xargs csvmerge -H "${@:2}" --concatenate | cmp - wanted
}

@test "dsort: with -H, any record may come first in a piece" {
    same_without_header 'a,1\nsep=,\nb;c\nd,e\rf\n\xef\xbb\xbfg,2\nh\n' -k 1
    same_without_header 'b\n\n"sep=,"\n \na;c\n\n' -k 1
    same_without_header 'b;1\r\nsep=;\r\na\r\nc,d;2\r\n' -k 1 -d ';'
}

@test "dsort: with -H, any key may be the first bound" {
    for key in sep=x '"sep=,"' $'\xef\xbb\xbfa' 'a;b' $'"a\rb"' '#csvtape columns=1 delimiter=44'; do
        lines '!,1' "$key,2" >in.csv
        csvsplit -H -k 1 --by-range 2 --print-bounds in.csv >bounds.csv
        rm -rf from
        csvsplit -H -k 1 --bounds bounds.csv -p from/ in.csv | gives from/00000000{1,2}.csv
        gives '!,1' <from/000000001.csv
    done
}

@test "dsort: it runs under dash, bash, mksh and busybox, with busybox's utilities" {
    local shell path=$PATH
    lines k 3 x 1 2 >in.csv
    mkdir tools
    busybox --install -s tools
    for shell in dash bash mksh busybox; do
        ln -sf "$(command -v $shell)" tools/sh
        PATH=$PWD/tools:$path sh "$BUILD/bin/csvdsort" --parallel : -n 2 --work "$shell's" -k k:n \
            --rejects $shell.csv --parts $shell in.csv | xargs csvmerge -k k | gives k 1 2 3
        [ "$(wc -l <$shell.csv)" = 1 ]
        PATH=$PWD/tools:$path refuses 'other options' sh "$BUILD/bin/csvdsort" --parallel : --work "$shell's" -k k in.csv
    done
}

copy_old_directories() {
    cp -R "$ROOT"/tests/fixtures/csvdsort-1/* .
    touch -d @1700000000 in.csv bare.csv
}

@test "dsort: directories of release 0.1.0 start again, with no record doubled" {
    copy_old_directories
    for state in finished appended sorting cutting; do
        "${SORT[@]}" -v --work $state -k k:n --rejects $state.rejects in.csv 2>>said |
            gives k,v 1,e 2,i 3,c 5,a 5,f 8,d 9,g
        grep -o '".,."$' $state.rejects | gives '"x,b"' '"y,h"'
    done
    grep -c 'cut tasks 1,2,3' said | gives 4
}

@test "dsort: parts in key order 1 are not mixed with new ones" {
    cp -R "$ROOT"/tests/fixtures/order-1/{clocks.csv,clocks-sorting} .
    touch -d @1700000000 clocks.csv
    "${SORT[@]}" -n 2 --work clocks-sorting -k t clocks.csv | gives t,v 8:00,d 9:30,a 10:00,c 11:15,b
}

@test "dsort: a job of release 0.1.0 still sets aside the records that it has not yet" {
    copy_old_directories
    head -n 1 finished.rejects > some.rejects
    "${SORT[@]}" --work finished -k k:n --rejects some.rejects in.csv > /dev/null
    grep -o '".,."$' some.rejects | gives '"x,b"' '"y,h"'
}

@test "dsort: directories of release 0.1.0 with -H get back the record that it dropped" {
    copy_old_directories
    for state in bare-finished bare-sorting; do
        "${SORT[@]}" -n 2 --work $state -H -k 1 bare.csv | gives a,1 b,2 sep=, t,4
    done
}
