#!/usr/bin/env bats
# Each job is held at a known point by a FIFO, so it ends only if the signal ends it.
# shellcheck disable=SC2154 # helpers.bash sets job and held

load helpers

setup() {
    enter_sandbox
    numbered 20000 997 >in.csv
    lines old >out.csv
    hold_open input
    mkfifo unread
}

teardown() {
    kill_job
}

# Passes on more than the FIFO holds, so the job is well under way when this returns.
overfill() {
    timeout 60 cat >&"$held"
}

has_runs() {
    has_file "$TMPDIR" '.csvtape-*'
}

is_in_last_merge() {
    pgrep -g "$job" -f '^[^ ]*csvmerge .*-o unread( -- .*)?$' >/dev/null
}

# obeys_signals READY COMMAND...: sends each signal, once READY holds, to the group and the leader.
obeys_signals() {
    local signal target
    for signal in INT TERM HUP; do
        for target in - ''; do
            echo "kill -$signal ${target}PID"
            start_job "${@:2}"
            eventually "$1"
            kill -s $signal -- "$target$job"
            job_ends $((128 + $(kill -l $signal)))
            diff /dev/null errors
            no_temporary_files
            gives old <out.csv
        done
    done
}

@test "INT, TERM, HUP: csvxsort while it forms runs" {
    obeys_signals has_runs csvxsort -S 256K in.csv input -o out.csv
}

@test "INT, TERM, HUP: csvxsort while it merges" {
    obeys_signals is_in_last_merge csvxsort in.csv -o unread
}

@test "INT, TERM, HUP: csvxsort --tapes" {
    obeys_signals is_in_last_merge csvxsort --tapes 3 --run-rows 7000 in.csv -o unread
}

@test "INT, TERM, HUP: a plan" {
    lines k 1 >one.csv
    csvmerge --tapes 3 --plan -o unread one.csv one.csv one.csv >plan
    obeys_signals is_in_last_merge sh plan
}

@test "INT, TERM, HUP: csvsortrun --runs" {
    obeys_signals has_runs csvsortrun -S 256K --runs "$TMPDIR" in.csv input
}

has_middle_run() {
    has_file "$TMPDIR" 1.csvtape-run
}

@test "INT, TERM, HUP: csvmerge between steps" {
    lines k 1 >one.csv
    obeys_signals has_middle_run csvmerge --tapes 3 one.csv input one.csv -o out.csv
}

@test "HUP stays ignored under nohup" {
    start_job bash -c "exec nohup csvxsort -S 256K in.csv input -o out.csv $held>&-"
    sorted_by_k in.csv >expected
    { lines k,n && head -c 2000000 /dev/zero | tr '\0' '\n'; } | overfill
    kill -HUP -- "-$job"
    exec {held}>&-
    job_ends 0
    cmp out.csv expected
}

@test "a closed standard output ends each tool quietly" {
    numbered 200000 1 >big.csv # more than a pipe holds
    csvmerge --plan --tapes 3 big.csv{,,} >plan
    for command in 'csvsortrun big.csv' 'csvmerge --fan-in 2 big.csv big.csv big.csv' 'sh plan' \
        'csvxsort big.csv' 'csvxsort --tapes 3 --run-rows 70000 big.csv'; do
        start_job bash -o pipefail -c "$command | head -n 1 >first"
        job_ends 141
        gives k,n <first
        diff /dev/null errors
        no_temporary_files
    done
}

@test "KILL leaves no partial run under a final name" {
    start_job csvsortrun -S 256K --runs runs in.csv input
    eventually has_file runs '.csvtape-*'
    kill -KILL "$job"
    job_ends 137
    [ -z "$(ls runs)" ]
}

@test "KILL leaves no partial output under a final name" {
    for name in out.csv new.csv; do
        hold_open "$name.fifo"
        start_job csvmerge -S 1M "$name.fifo" -o $name
        numbered 200000 1 | overfill
        kill -KILL "$job"
        job_ends 137
    done
    gives old <out.csv
    [ ! -e new.csv ]
}
