load ../helpers
load servers

setup_file() {
    make_server_directory
    start_slurm
    start_sshd
}

teardown_file() {
    stop_servers
}

setup() {
    enter_sandbox
    export PARALLEL_HOME=$TMPDIR
    generate orders 3000 >'in put.csv' # with quoted line breaks, and four customers
    csvxsort -k customer,-day 'in put.csv' >wanted
    SORT=(csvdsort -k 'customer,-day' -n 3 --work "it's {} 5%a work" 'in put.csv')
    WORK="it's {} 5%a work"
}

teardown() {
    kill_job
}

# Leaves a job whose second sort task waits for ever, on a FIFO in place of one of its pieces. A -T
# that is not there makes a first run stop between the two kinds of task.
start_stuck_job() {
    refuses 'choose another place with -T.*sort tasks 1,2,3 did not finish' "${SORT[@]}" -T "$PWD/missing" "$@"
    piece=$WORK/cut/1/000000002.csv
    mv "$piece" piece
    mkfifo "$piece"
    start_job "${SORT[@]}" -o out -T "$TMPDIR" "$@"
    eventually test -e "$WORK/sort/000000001.csv" -a -e "$WORK/sort/000000003.csv"
    eventually find_stuck_task
}

# Sets $task to the process that sorts in this test's work directory.
find_stuck_task() {
    for task in $(pgrep -x csvsortrun); do
        [ ! "/proc/$task/cwd" -ef "$WORK" ] || return 0
    done
    return 1
}

survives_a_killed_task() {
    start_stuck_job "$@"
    kill -KILL "$task"
    job_ends 2
    grep 'sort tasks 2 did not finish' errors
    [ ! -e out ]
    mv piece "$piece"
    "${SORT[@]}" -o out -v "$@" 2>&1 | grep tasks | gives 'csvdsort: sort tasks 2'
    cmp out wanted
}

@test "slurm: the bytes of csvxsort, also after a task is killed" {
    survives_a_killed_task --slurm
}

@test "parallel: the bytes of csvxsort over ssh, also after a task is killed" {
    survives_a_killed_task --parallel 1/one,1/two
}

@test "slurm: it is told -j and -S; TERM cancels the tasks, and a refused second run does not" {
    start_stuck_job --slurm -j 2 -S 100M
    squeue -h -t running -j "$(<"$WORK/log/job")" -o '%c %m' | sort -u | gives '2 164M'
    refuses 'another csvdsort' "${SORT[@]}" --slurm
    [ -n "$(squeue -h -t running -j "$(<"$WORK/log/job")")" ]
    kill "${job:?}"
    job_ends 143
    eventually has_ended "$task"
}

@test "slurm: a task's message comes back from a work directory with a backslash" {
    lines k x >bad.csv
    refuses "'x' in column" csvdsort -k k:n -n 1 --slurm --work 'back\slash %j' bad.csv
}

@test "parallel: the tasks of a host that is down go to the others" {
    lines 2/down 1/one >hosts
    "${SORT[@]}" --parallel hosts | cmp - wanted
    refuses 'refused.*cut tasks 1,2,3 did not finish' "${SORT[@]}" --work other --parallel 1/down
}
