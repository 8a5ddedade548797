#!/usr/bin/env bats
# After any fault: status 2, a message, -o and the inputs as they were, and nothing left behind.
# shellcheck disable=SC2154 # helpers.bash sets job

load helpers

setup() {
    enter_sandbox
    numbered 20000 997 | tee in.csv >copy.csv
    sorted_by_k in.csv >expected
    lines old >out.csv
}

teardown() {
    kill_job
}

nothing_lost() {
    gives old <out.csv
    cmp in.csv copy.csv
    no_temporary_files
}

# traced STRACE_OPTION... COMMAND...: LeakSanitizer cannot work under a tracer.
traced() {
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 strace -o "$BATS_TEST_TMPDIR/trace" "$@"
}

needs_tracing() {
    command -v strace >/dev/null
    traced true || skip 'this system forbids ptrace'
}

@test "failed write: a run" {
    refuses '^csvxsort: .*File too large.*-T' limited -f 100 csvxsort -k k in.csv -o out.csv
    refuses 'File too large' limited -f 1 csvxsort -k k --compress in.csv -o out.csv
    refuses 'runs/.*File too large$' limited -f 100 csvsortrun -k k --runs runs in.csv
    rmdir runs
    nothing_lost
}

@test "failed write: a middle merge" {
    for schedule in --fan-in=2 --tapes=3; do
        refuses '^csvxsort: .*/[0-9]+.csvtape-run: cannot write.*-T' \
            limited -f 100 csvxsort -k k --run-rows 4000 $schedule in.csv -o out.csv
        nothing_lost
    done
}

@test "failed write: the final output" {
    refuses 'out.csv: cannot write' limited -f 200 csvxsort -k k --run-rows 4000 in.csv -o out.csv
    refuses 'out.csv: cannot write' limited -f 200 csvsortrun -k k in.csv -o out.csv
    refuses 'out.csv: cannot write' limited -f 200 csvmerge --remove-inputs expected -o out.csv
    [ -s expected ]
    nothing_lost
}

@test "failed write: standard output is full" {
    for command in csvsortrun 'csvsortrun --runs runs' csvmerge 'csvmerge --plan' csvxsort \
        'csvxsort --tapes 3' 'csvxsort --explain' 'csvxsort --help' 'csvmerge --help'; do
        refuses 'cannot write' sh -c "$command expected >/dev/full"
    done
    rmdir runs
    nothing_lost
}

@test "failed write: the disk is full" {
    mkdir small
    unshare -rm mount -t tmpfs none small || skip 'this system forbids private mounts'
    for place in '-T small -o out.csv' '-o small/out.csv'; do
        run -2 unshare -rm sh -c "mount -t tmpfs -o size=64k none small
            csvxsort -k k in.csv $place; status=\$?; ls -A small >left; exit \$status"
        [[ $output == *'No space left'* ]]
        [ ! -s left ]
    done
    nothing_lost
}

@test "failed write: at fsync, rename or close" {
    needs_tracing
    refuses 'out.csv: cannot write' traced -f -e inject=fsync:error=EIO csvxsort in.csv -o out.csv
    refuses 'out.csv: cannot replace' traced -e inject=/^rename:error=EIO csvsortrun in.csv -o out.csv
    traced -e trace=close,fsync csvsortrun -j 1 in.csv -o trial.csv
    closes=$(awk '/^fsync/ { print NR; exit }' "$BATS_TEST_TMPDIR/trace")
    refuses 'out.csv: cannot write' \
        traced -e inject=close:error=EIO:when="$closes" csvsortrun -j 1 in.csv -o out.csv
    refuses 'standard output: cannot write' \
        traced -f -P /dev/null -e inject=close:error=EIO csvmerge expected
    nothing_lost
}

@test "a filter writes whole records, so that processes can share a file" {
    needs_tracing
    numbered 100000 1 | tail -n +2 >rows.csv # of 14 bytes
    traced -f -P "$PWD/out.csv" -e trace=write csvgroup -H -k 1 --groups 1 rows.csv >out.csv
    awk '/write\(/ { writes++; broken += $NF % 14 } END { exit broken || writes < 2 }' "$BATS_TEST_TMPDIR/trace"
}

@test "read error: at the start" {
    mkdir folder
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'folder: .*Is a directory' $tool expected folder -o out.csv
    done
    nothing_lost
}

@test "read error: in the middle" {
    needs_tracing
    numbered 200000 1 >expected
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'expected: cannot read: (Input/output|I/O)' traced -f -P "$PWD/expected" \
            -e inject=read:error=EIO:when=6+ $tool -j 1 -S 1M expected -o out.csv
    done
    nothing_lost
}

@test "unwritable directory or file" {
    mkdir -m 555 closed
    refuses 'closed.*-T' unprivileged csvxsort -T closed in.csv -o out.csv
    refuses 'closed.*-T' unprivileged csvmerge -T closed --fan-in 2 expected{,,} -o out.csv
    refuses 'closed.*denied' unprivileged csvsortrun --runs closed in.csv
    chmod 444 out.csv
    for tool in csvsortrun csvmerge csvxsort; do
        refuses 'closed/out.*denied' unprivileged $tool expected -o closed/out
        refuses 'out.csv.*denied' unprivileged $tool expected -o out.csv
        refuses 'missing/out.*No such' $tool expected -o missing/out
    done
    nothing_lost
}

@test "a stage killed with KILL: csvsortrun" {
    hold_open fifo
    start_job csvxsort -S 64K in.csv fifo -o out.csv
    eventually has_file "$TMPDIR" '.csvtape-*'
    kill -KILL "$(pgrep -g "$job" -x csvsortrun)"
    job_ends 2
    grep 'csvsortrun was killed' errors
    nothing_lost
}

@test "a stage killed with KILL: csvmerge, alone and in a plan" {
    mkfifo fifo # nobody reads it, so the merge waits
    for schedule in --fan-in=2 --tapes=3; do
        start_job csvxsort $schedule in.csv -o fifo
        eventually pgrep -g "$job" -f '^[^ ]*csvmerge .*-o fifo( -- .*)?$'
        kill -KILL "$(pgrep -g "$job" -x csvmerge)"
        job_ends 2
        grep 'was killed' errors
        nothing_lost
    done
}

@test "a stage killed with KILL: the shell of a plan takes its step with it" {
    mkfifo fifo
    start_job csvxsort --tapes 3 in.csv -o fifo
    eventually pgrep -g "$job" -f '^[^ ]*csvmerge .*-o fifo -- '
    kill -KILL "$(pgrep -P "$job")"
    job_ends 2
    grep 'was killed' errors
    nothing_lost
}

@test "-o: onto an input, keeping its mode" {
    for tool in csvsortrun csvxsort 'csvxsort --tapes 3 --run-rows 5000'; do
        install -m 640 in.csv own.csv
        $tool -k k own.csv -o own.csv
        cmp own.csv expected
        [ "$(stat -c %a own.csv)" = 640 ]
    done
}

@test "-o: onto a link to an input" {
    mkdir links
    ln -s ../in.csv links/soft
    ln copy.csv links/hard
    csvxsort -k k in.csv -o links/soft
    [ -L links/soft ]
    cmp in.csv expected
    csvxsort -k k copy.csv -o links/hard
    cmp links/hard expected
    numbered 20000 997 | cmp - copy.csv
}

@test "-o: a dangling link, a loop, a FIFO and a descriptor" {
    ln -s new.csv dangling
    csvmerge expected -o dangling
    cmp new.csv expected
    ln -s loop loop
    refuses '[Ss]ymbolic link' csvxsort in.csv -o loop
    mkfifo fifo
    start_job csvxsort in.csv -o fifo
    cmp fifo expected
    job_ends 0
    csvxsort in.csv -o /dev/stdout | cmp - expected
}

@test "awkward names: files and -T" {
    # shellcheck disable=SC2016 # nothing may expand these
    for name in 'a b' "it's" 'a"b' $'a\nb' $'end\n' -rf '$(touch x)`y`\c*' '%s%n'; do
        mkdir -- "$name"
        lines k 3 1 2 >"$name/$name"
        for schedule in --fan-in=2 --tapes=3; do
            csvxsort --run-rows 1 $schedule -T "$name" -o "$name/out$name" -- "$name/$name"
            gives k 1 2 3 <"$name/out$name"
        done
        csvmerge --plan --fan-in 2 -T "$name" --remove-inputs -o merged -- "$name/out$name"{,,} | sh
        gives k 1 1 1 2 2 2 3 3 3 <merged
        rm -- "$name/$name"
        rmdir -- "$name"
    done
}

@test "awkward names: columns" {
    # shellcheck disable=SC2016 # nothing may expand these
    for name in 'a b' "it's" 'a"b' $'a\nb' -x a,b a:n '$(touch x)`y`\c*'; do
        lines "n,\"${name//\"/\"\"}\"" 1,c 2,a 3,b >named.csv
        csvxsort -k "$name" --run-rows 1 --tapes 3 named.csv | tail -n 3 | gives 2,a 3,b 1,c
    done
}

@test "a keyed split that is interrupted or fails while it names its pieces leaves none" {
    needs_tracing
    start_job strace -D -f -o trace -e inject=renameat2:delay_exit=20000 csvsplit -k k --by-hash 900 -p parts/ in.csv
    eventually test -e parts/000000003.csv
    kill "$job"
    job_ends 143
    [ -z "$(ls -A parts)" ]
    refuses 'cannot create' traced -f -e inject=renameat2:error=EIO:when=5 csvsplit -k k --by-value -p parts/ in.csv
    [ -z "$(ls -A parts)" ]
}

@test "a fault beyond the last group wanted is not met, at any -j" {
    lines k,n a,1 b,2 >first.csv
    lines other 1 >second.csv
    lines k,n '"open' >third.csv
    for jobs in 1 4; do
        csvgroup -j $jobs -S 1M -k k --groups 1 first.csv second.csv in.csv | gives k,n a,1
        refuses 'third.csv:2' csvgroup -j $jobs -S 1M -k k --groups 9 first.csv third.csv second.csv in.csv
    done
}

@test "a compressed file of no bytes is damaged, and any skippable frame may lead one" {
    : | tee empty.csv.gz >empty.zst
    refuses 'empty.csv.gz: .*no bytes' csvxsort empty.csv.gz
    refuses 'empty.zst: .*no bytes' csvxsort empty.zst
    for magic in 50 57 5f; do
        { printf %b "\\x$magic" '*M\x18\x01\x00\x00\x00z' && zstd -c in.csv; } | csvxsort -k k | cmp - expected
    done
}
