#!/usr/bin/env bats
# Failure travels down a pipe; pipes that share a writer or a reader neither hang nor tear.
# shellcheck disable=SC2154,SC2016,SC2086 # helpers.bash sets job and held; commands expand their own words; options are split on purpose

load helpers

teardown() {
    kill_job
}

FAILURE='"csvtape failed here, so this output is incomplete'

@test "pipes: zero bytes from a pipe leave -o as it was, in every tool" {
    lines k,t a,1 >out.csv
    for tool in csvxsort csvsortrun csvmerge 'csvmerge --concatenate' 'csvgroup -k k --head 1' \
        'csvresample --time t --thin 1' 'csvresample --time t --gap 1' 'csvwindow --add was=lag:t' \
        'csvmerge out.csv -'; do
        refuses 'stdin: the pipe gave no bytes' $tool -o out.csv < <(:)
        refuses 'no bytes' $tool -o new.csv < <(:)
    done
    refuses 'no bytes' csvxsort -H -o out.csv < <(:)
    gives k,t a,1 <out.csv
    [ ! -e new.csv ]
    : | csvxsort -H -o new.csv
    csvxsort new.csv -o out.csv
    [ ! -s out.csv ]
    no_temporary_files
}

@test "pipes: a late failure ends the output with a line that fails every reader" {
    { lines k,n && seq -f %.0f,1 300000 && lines 1,1; } >in.csv
    run -2 --separate-stderr bash -o pipefail -c 'csvgroup -k k --head 1 in.csv | tee cut.csv | tail -n 1'
    [ "$output" = "$FAILURE" ]
    gzip -k cut.csv
    for tool in 'csvresample -k k --time n --gap 1' 'csvwindow --by k --add was=lag:n'; do
        run -2 --separate-stderr bash -o pipefail -c "$tool in.csv | tail -n 1"
        [ "$output" = "$FAILURE" ]
        refuses 'wrote this input failed' $tool -o out.csv < <(cat cut.csv)
    done
    for options in '' --no-quotes '-H -d :' '--rejects bad' '--encoding UTF-16LE'; do
        refuses '' csvxsort $options -o out.csv < <(cat cut.csv)
    done
    refuses 'wrote this input failed' csvxsort --no-quotes cut.csv.gz
    refuses 'wrote this input failed' csvmerge -c -k k:s --no-quotes --limit 1 < <(lines k "$FAILURE")
    run -1 python3 -c 'import csv; list(csv.reader(open("cut.csv"), strict=True))'
    [ ! -e out.csv ]
}

@test "pipes: no failure line goes to a file or into a list" {
    { lines k && seq 300000 && lines '"x"y'; } >in.csv
    run -2 sh -c 'csvmerge in.csv >file'
    run -2 bash -o pipefail -c 'csvsplit -l 100000 in.csv | cat >names'
    run -2 bash -o pipefail -c 'csvsplit --ranges -l 1 in.csv | cat >ranges'
    for output in file names ranges; do
        [ -s $output ]
        run -1 grep '"' $output
    done
}

is_blocked() {
    grep -qs pipe_write /proc/"$(pgrep -g "$job" -x csvmerge)"/task/*/wchan
}

@test "pipes: a signal, even KILL of a stage, fails the reader of a pipe that is full" {
    numbered 400000 1 >in.csv
    mkfifo pipe
    for ending in 'TERM 143 csvmerge' 'TERM 143 csvxsort' 'KILL 2 csvxsort' 'KILL 2 csvxsort --tapes 3'; do
        read -r signal status tool <<<"$ending"
        start_job sh -c "exec $tool in.csv >pipe"
        exec {reader}<pipe
        eventually is_blocked
        kill -s "$signal" "$(if [ "$signal" = KILL ]; then pgrep -g "$job" -x csvmerge; else echo "$job"; fi)"
        tail -n 1 <&"$reader" | gives "$FAILURE"
        exec {reader}<&-
        job_ends "$status"
    done
}

@test "pipes: one writer may open its FIFOs in any order, and run far ahead on one" {
    mkfifo p q
    lines k 1 >small.csv
    { lines k,v && seq -f 1,%.0f 400000; } >large.csv
    for tool in csvmerge csvxsort; do
        tee q p <small.csv >/dev/null &
        timeout 60 $tool p q | gives k 1 1
        tee p q <large.csv >/dev/null &
        timeout 60 $tool -S 8M -k k p q | cmp - <(cat large.csv && tail -n +2 large.csv)
    done
    tee q p <large.csv >/dev/null &
    timeout 60 csvmjoin -S 8M -k k --type semi p q | cmp - large.csv
    { cat small.csv >p && cut -d, -f1 large.csv >q; } &
    timeout 60 csvmerge -u q p | gives k 1
    no_temporary_files
}

@test "pipes: tools that share a file or a pipe tear no record" {
    { lines k,v && seq -f %.0f,abcdefgh 300000 && printf '0,%0900000d\n' 0; } >in.csv
    for tool in 'csvxsort -k k' 'csvsortrun -k k' 'csvsplit -l 100000 --exec cat'; do
        share() { lines in.csv{,,,} | xargs -P 4 -n 1 $tool; }
        rm -f appended
        share >>appended
        share >written
        share | cat >piped
        for file in appended written piped; do
            [ "$(grep -caE '^[0-9]+,abcdefgh$' $file) $(grep -caE '^0,0+$' $file)" = '1200000 4' ]
        done
    done
}

@test "pipes: --exec passes on each command's output whole, in piece order" {
    numbered 200000 7 >in.csv
    csvsplit -S 1M -j 4 -l 30000 --exec 'case $CSV_PIECE in *1.csv) sleep 0.2 ;; esac; tail -n +2' in.csv |
        cmp - <(tail -n +2 in.csv)
    lines k a b | csvgroup -k k --exec 'tail -n 1' -o out.gz
    gzip -dc out.gz | gives a b
    run -2 --separate-stderr csvgroup -k k --exec 'tail -n 1 | grep a' < <(lines k a b)
    [ "$output" = "a"$'\n'"$FAILURE" ]
}

@test "pipes: TERM ends all that a command of --exec started" {
    for tool in 'csvgroup -k k' 'csvsplit -l 1'; do
        rm -f started
        lines k a >in.csv
        start_job $tool --exec '(touch started; sleep 600; echo) | cat' in.csv
        eventually test -e started
        kill "$job"
        job_ends 143
    done
}
