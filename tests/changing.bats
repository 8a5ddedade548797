#!/usr/bin/env bats
# Inputs that change during a job, or that the job would itself change.
# shellcheck disable=SC2154,SC2094,SC2086 # helpers.bash sets job; inputs are outputs on purpose; options are split on purpose

load helpers

teardown() {
    kill_job
}

# while_reading COMMAND: runs the command once csvgroup has printed a part of in.csv to out.
while_reading() {
    { lines k,v && seq -f %.0f,12345 500000; } >in.csv
    csvgroup -S 1M -k k --head 1 in.csv | { read -r && sh -c "$1" && cat >out; }
}

@test "changing: an input that shrinks or is rewritten is an error, and one that grows is not" {
    refuses 'in.csv: the file shrank' while_reading 'truncate -s -3 in.csv'
    refuses 'in.csv: .*rewritten' while_reading 'printf 9 | dd of=in.csv bs=1 seek=6 conv=notrunc'
    refuses 'in.csv: .*rewritten' while_reading '{ echo k,v; seq -f %.0f,54321 600000; } 1<>in.csv'
    refuses 'in.csv: .*middle of a growing record' while_reading 'printf 500001,12 >>in.csv'
    while_reading 'echo 500001,1 >>in.csv'
    tail -n 1 out | gives 500001,1
}

# appending_meanwhile COMMAND...: a record is added to in.csv while the command waits for a FIFO.
appending_meanwhile() {
    lines k 1 >in.csv
    rm -f fifo
    mkfifo fifo
    { lines k 2 && seq 3 400000 && lines 9 >>in.csv; } >fifo &
    refuses 'in.csv: the file changed' "$@"
    gives k 1 9 <in.csv
    no_temporary_files
}

@test "changing: an input that grew is neither replaced nor removed" {
    for tool in csvsortrun csvmerge csvxsort 'csvxsort --tapes 3'; do
        appending_meanwhile $tool -k k in.csv fifo -o in.csv
    done
    appending_meanwhile sh -c 'cat in.csv fifo | csvxsort -o in.csv'
    appending_meanwhile csvmerge -k k in.csv fifo --remove-inputs -o out.csv
    [ ! -e out.csv ]
    csvmerge --plan -k k in.csv fifo --remove-inputs -o out.csv >plan
    appending_meanwhile sh plan
    csvmerge --plan -k k in.csv fifo -o in.csv >plan
    appending_meanwhile sh plan
}

@test "changing: standard output and --rejects must not be an input" {
    lines k 1 | tee in.csv >other.csv
    ln in.csv link.csv
    for tool in csvxsort csvmerge csvsortrun 'csvgroup -k k --head 1'; do
        refuses 'in.csv: this input is also the output' sh -c "$tool other.csv in.csv >>link.csv"
        refuses 'stdin: this input is also the output' sh -c "$tool <in.csv >>in.csv"
        refuses 'also the output' sh -c "echo in.csv | $tool --files-from - -o /dev/stdout >>in.csv"
        refuses '--rejects names an input' $tool --rejects link.csv <in.csv
    done
    gives k 1 <in.csv
}

@test "changing: no record is taken for a title, and no title is lost in place" {
    lines state WA ID AK >states.csv
    refuses "'state'.*--skip 2" csvxsort -k id states.csv
    lines Report k,v 2,b 1,a >in.csv
    for tool in csvxsort csvsortrun 'csvmerge --plan' 'csvgroup --head 1'; do
        refuses 'without the title.*--skip 1' $tool -k k in.csv -o in.csv
    done
    refuses 'without the title' csvxsort -k k -o in.csv <in.csv
    csvxsort -k k --skip 1 in.csv -o in.csv
    gives k,v 1,a 2,b <in.csv
}

@test "changing: -o keeps a file's access control list, and adds none" {
    lines k 2 1 | tee listed.csv >plain.csv
    chmod 600 listed.csv
    setfacl -m u:12345:rw listed.csv || skip 'this file system has no such lists'
    setfacl -d -m u:23456:rw .
    getfacl listed.csv plain.csv >before
    csvxsort listed.csv -o listed.csv
    csvxsort plain.csv -o plain.csv
    getfacl listed.csv plain.csv | cmp - before
}

@test "changing: a plan runs in any shell, and ends with a csvxsort that is killed" {
    lines k 1 >one.csv
    csvmerge --plan --tapes 3 one.csv{,,} >plan
    for shell in dash bash mksh 'busybox sh'; do
        timeout 60 $shell plan | gives k 1 1 1
    done
    mkfifo fifo
    start_job csvxsort --tapes 3 one.csv -o fifo
    eventually pgrep -g "$job" -f '^[^ ]*csvmerge .*-o fifo -- '
    kill -KILL "$job"
    job_ends 137
}
