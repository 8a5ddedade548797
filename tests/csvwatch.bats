# shellcheck disable=SC2016 # the commands are for another shell
load helpers

# Logs the batch's name, then the files' contents.
RECORD=(sh -c '{ echo "$CSV_BATCH:" $(cat "$@"); } >>log' sh)
# The same, once the file go is there.
WAIT=(sh -c ': >started; until [ -e go ]; do sleep 0.02; done; echo "$CSV_BATCH:" $(cat "$@") >>log' sh)

setup() {
    enter_sandbox
    mkdir in
}

teardown() {
    kill_job
}

# deliver NAME TEXT: as a careful producer does, by a rename.
deliver() {
    echo "$2" >new && mv new "in/$1"
}

# watch ARGUMENT...: starts a watcher, and waits until it is watching.
watch() {
    start_job csvwatch "$@"
    eventually is_watching
}

is_watching() {
    grep -qs '^inotify wd' /proc/"${job:?}"/fdinfo/*
}

has_lines() {
    [ -e "$1" ] && [ "$(wc -l <"$1")" = "$2" ]
}

@test "watch: files there at the start go in batches, in name order" {
    for name in c a 'e e' -d b; do echo "$name" >"in/$name.csv"; done
    touch in/other.txt in/.hidden.csv
    csvwatch --once --settle 0 -n 2 in -- "${RECORD[@]}"
    gives '-d-a: -d a' 'b-c: b c' 'e e-e e: e e' <log
    find in -name '*.*' ! -name '.*' | LC_ALL=C sort |
        gives in/done/-d.csv in/done/a.csv in/done/b.csv in/done/c.csv 'in/done/e e.csv' in/other.txt
}

@test "watch: a file renamed into place needs no time to settle" {
    watch -n 2 --settle 1h in -- "${RECORD[@]}"
    echo slow >in/0.csv
    deliver a.csv 1
    deliver b.csv 2
    eventually grep -qsx 'a-b: 1 2' log
    [ -e in/0.csv ]
}

@test "watch: a slow writer's file waits until it is closed" {
    watch -n 1 --settle 0 in -- "${RECORD[@]}"
    exec {writer}>in/a.csv
    echo first >&"$writer"
    deliver b.csv other
    eventually has_lines log 1
    echo second >&"$writer"
    exec {writer}>&-
    eventually has_lines log 2
    gives 'b-b: other' 'a-a: first second' <log
}

@test "watch: a smaller batch runs after --max-wait, also with --poll" {
    start_job csvwatch --poll 20ms --settle 50ms --max-wait 100ms --glob '*.tsv' in -- "${RECORD[@]}"
    deliver a.tsv 1
    eventually has_lines log 1
    deliver b.tsv 2
    eventually has_lines log 2
    gives 'a-a: 1' 'b-b: 2' <log
}

@test "watch: a name used again during and after its batch loses nothing" {
    watch -n 1 in -- "${WAIT[@]}"
    deliver a.csv 1
    eventually test -e started
    deliver a.csv 2
    touch go
    eventually test -e in/done/a~2.csv
    deliver a.csv 3
    eventually test -e in/done/a~3.csv
    gives 'a-a: 1' 'a~2-a~2: 2' 'a~3-a~3: 3' <log
}

@test "watch: 20,000 files at once overflow the queue, and none is missed" {
    watch -n 2000 --settle 0 --max-wait 1s in -- sh -c 'printf "%s\n" "$@" >>log' sh
    kill -STOP "$job"
    seq -f in/%.0f.csv 20000 | xargs touch
    kill -CONT "$job"
    eventually has_lines log 20000
    [ "$(sort -u log | wc -l)" = 20000 ]
}

@test "watch: a failed batch goes to failed/, and the next still runs" {
    echo bad >in/a.csv
    echo good >in/b.csv
    refuses 'status 1 on the batch a-a' csvwatch --once --settle 0 -n 1 in -- grep -q good
    [ -e in/failed/a.csv ]
    [ -e in/done/b.csv ]
    deliver c.csv 1
    refuses 'cannot run no-such-command' csvwatch --once --settle 0 in -- no-such-command
    csvwatch --once in -- "${RECORD[@]}"
    gives 'c-c: 1' <log
}

@test "watch: after TERM or KILL, a restart runs the same batch again" {
    for signal in TERM KILL; do
        rm -f started log
        watch -n 2 in -- "${WAIT[@]}"
        deliver "$signal-1.csv" 1
        deliver "$signal-2.csv" 2
        eventually test -e started
        deliver 0.csv 0
        if [ $signal = TERM ]; then kill "$job"; else kill -KILL -- "-$job"; fi
        job_ends $((128 + $(kill -l $signal)))
        csvwatch --once --settle 0 in -- "${RECORD[@]}"
        cut -d: -f2 log | gives ' 1 2' ' 0'
    done
}

@test "watch: a crash while a finished batch moves on repeats nothing" {
    mkdir in/work in/done
    touch in/done/a.csv in/work/b.csv
    printf 'done' >in/.csvwatch.lock
    csvwatch --once in -- false
    [ -e in/done/b.csv ]
}

@test "watch: a second watcher is refused, and an idle one sleeps" {
    watch in -- true
    refuses 'another csvwatch' csvwatch --once in -- true
    switches() { grep ctxt_switches /proc/"$job"/task/"$job"/status; }
    eventually grep -q '^State:.S' /proc/"$job"/status
    before=$(switches)
    sleep 0.5
    [ "$(switches)" = "$before" ]
    rm -r in
    job_ends 2
}

@test "watch: a path that is moved or relinked ends the watch, also with --poll" {
    mkdir -p top/one other
    for change in 'mv top moved' 'ln -sfn ../other top/link' 'ln -sfn other outer'; do
        for poll in '' --poll=20ms; do
            [ ! -e moved ] || mv moved top
            ln -sfn one top/link
            ln -sfn top/link outer
            start_job csvwatch $poll -n 1 --settle 0 outer -- touch started
            touch outer/a.csv
            eventually test -e started -a ! -s outer/.csvwatch.lock
            $change
            job_ends 2
            grep 'outer: .*moved, replaced or removed' errors
            rm started
        done
    done
    [ -z "$(ls -A other)" ]
}

@test "watch: a batch that ends after its directory has moved is not run again" {
    ln -s in link
    mkdir -p other/work
    touch other/work/a.csv
    deliver a.csv 1
    start_job csvwatch -n 1 --settle 0 link -- "${WAIT[@]}"
    eventually test -e started
    ln -sfn other link
    touch go
    job_ends 2
    [ -e other/work/a.csv ]
    csvwatch --once in -- false
    [ -e in/done/a.csv ]
}

@test "watch: a batch too long for a command line is divided, also one left in work/" {
    mkdir in/work
    long=$(printf %0200d 0)
    seq -f "in/work/a%04.0f$long.csv" 1000 | xargs touch
    seq -f "in/b%04.0f$long.csv" 1000 | xargs touch
    # A stack of 512 KiB allows 128 KiB of arguments. The command passes its files on.
    limited -s 512 csvwatch --once --settle 0 -n 1000 in -- sh -c 'ls "$@" >>log' sh
    diff log <(seq -f "in/work/a%04.0f$long.csv" 1000 && seq -f "in/work/b%04.0f$long.csv" 1000)
    [ "$(find in/done -type f | wc -l)" = 2000 ]
}

@test "watch: no batch gets the name of one that succeeded, and a retry keeps its name" {
    for file in a.csv a.csv a.tsv; do
        deliver $file $file
        csvwatch --once --settle 0 --glob '*sv' in -- "${RECORD[@]}"
        rm -r in/done
    done
    deliver a.csv retried
    refuses 'batch a-a~4;' csvwatch --once --settle 0 in -- false
    mv in/failed/a.csv in
    csvwatch --once --settle 0 in -- "${RECORD[@]}"
    gives 'a-a: a.csv' 'a-a~2: a.csv' 'a-a~3: a.tsv' 'a-a~4: retried' <log
    csvwatch --once --settle 0 --glob '.*' in -- false
}

@test "watch: a relative link still leads to its file, and a second name is not taken" {
    echo far >far
    ln -s ../far in/a.csv
    deliver c.csv near
    ln -s c.csv in/b.csv
    refuses 'batch a-c' csvwatch --once --settle 0 in -- false
    mv in/failed/* in
    csvwatch --once --settle 0 in -- "${RECORD[@]}"
    gives 'a-c: far near' <log
    gives far <in/done/a.csv
}

@test "watch: after KILL, the repeat waits for the command that is still running" {
    deliver a.csv 1
    start_job csvwatch -n 1 --settle 0 in -- "${WAIT[@]}"
    eventually test -e started
    kill -KILL "$job"
    wait "$job" || true
    csvwatch --once in -- sh -c 'echo "$CSV_BATCH again" >>log' 2>notices 3>&- &
    eventually grep -q 'waiting for an earlier' notices
    touch go
    wait $!
    gives 'a-a: 1' 'a-a again' <log
}

@test "watch: a process that a finished command leaves behind holds nothing up" {
    deliver a.csv 1
    deliver b.csv 2
    start_job csvwatch --once --settle 0 -n 1 in -- sh -c 'sleep 100 &'
    eventually test -e in/done/b.csv
}

@test "watch: directories of release 0.1.0 resume, with each file run once" {
    cp -R "$ROOT"/tests/fixtures/csvwatch-1/* .
    for state in finished interrupted moving; do
        echo new >$state/a.csv
        csvwatch --once --settle 0 -n 2 $state -- "${RECORD[@]}"
        cat $state/done/* | sort | gives a b c d e new
    done
    gives 'a~2-a~2: new' 'c-d: c d' 'a~2-e: new e' 'a~2-e: new e' <log
}

@test "watch: the manual's command publishes a good batch, and nothing of a bad one" {
    command=$(sed -n '/^\$ csvwatch .*events --/,/ sh$/s/^[$>] //p' "$ROOT/man/csvwatch.1" | sed 's/\\e/\\/g')
    mkdir events thinned
    for minute in 0{0..9} 1{0..9}; do
        lines id,timestamp "b,2024-01-01 10:$minute" "a,2024-01-01 11:$minute" >"events/$minute.csv"
    done
    lines 'a,"never closed' >>events/15.csv
    refuses 'status 2 on the batch 10-19' bash -c "${command/csvwatch/csvwatch --settle 0}"
    find thinned -type f | gives thinned/00-09.csv
    gives id,timestamp 'a,2024-01-01 11:0'{0,6} 'b,2024-01-01 10:0'{0,6} <thinned/00-09.csv
    find events/failed -type f | sort | gives events/failed/1{0..9}.csv
}

@test "watch: sh -c gets every file, also with no word for its \$0" {
    deliver a.csv 1 && deliver b.csv 2
    csvwatch --once --settle 0 in -- sh -c 'cat "$@"' | gives 1 2
    deliver a.csv 1 && deliver b.csv 2
    csvwatch --once --settle 0 in -- "$BASH" -o pipefail -ec 'for f; do cat "$f"; done' | gives 1 2
    deliver a.csv 1 && deliver b.csv 2
    csvwatch --once --settle 0 in -- sh -c 'cat "$0" "$@"' | gives 1 2
}

@test "watch: --glob may be repeated, and without it a CSV file that stays is named" {
    deliver a.csv 1 && deliver b.csv.gz 2 && deliver C.CSV 3 && deliver d.txt 4
    csvwatch --once --settle 0 in -- cat 2>errors | gives 1
    gives "csvwatch: in/C.CSV stays, as does any other file that is not *.csv; to take it too, give --glob '*.csv' --glob '*.CSV'" <errors
    csvwatch --once --settle 0 --glob '*.gz' --glob '*.CSV' in -- cat 2>&1 | gives 3 2
    [ -z "$(csvwatch --once --settle 0 in -- cat 2>&1)" ]
}
