# Loaded by every bats file. Each test runs in its own empty folder, with the tools on PATH.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${CSVTAPE_BUILD:-$ROOT/build}
PATH=$BUILD/bin:$PATH

enter_sandbox() {
    mkdir "$BATS_TEST_TMPDIR/work" "$BATS_TEST_TMPDIR/tmp"
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    cd "$BATS_TEST_TMPDIR/work" || return
    set -o pipefail
}

setup() {
    enter_sandbox
}

# lines A B...: prints each argument as a line.
lines() {
    printf '%s\n' "$@"
}

# gives A B...: standard input must be exactly these lines.
gives() {
    diff <(lines "$@") -
}

# refuses REGEX COMMAND...: the command must exit 2, with a message that matches.
refuses() {
    local pattern=$1 message status=0
    shift
    message=$("$@" 2>&1 >/dev/null) || status=$?
    if [[ $status != 2 || ! $message =~ $pattern ]]; then
        echo "wanted status 2 and /$pattern/; got $status: $message" >&2
        return 1
    fi
}

# eventually COMMAND...: retries for up to 30 seconds.
eventually() {
    local try
    for ((try = 0; try < 1500; try++)); do
        "$@" && return
        sleep 0.02
    done
    echo "never came true: $*" >&2
    return 1
}

no_temporary_files() {
    [ -z "$(ls -A "$TMPDIR")" ] && [ -z "$(find . -name '.csvtape-*')" ]
}

# generate SHAPE ROWS [SEED]: see bench/generate.c.
generate() {
    "$BUILD/generate" "$@"
}

# numbered ROWS KEYS: the columns k and n; k is scattered over KEYS values, and n counts the rows.
numbered() {
    awk -v rows="$1" -v keys="$2" \
        'BEGIN { print "k,n"; for (n = 0; n < rows; n++) printf "%05d,%07d\n", n * 7919 % keys, n }'
}

# sorted_by_k FILE...: the header and the records, sorted stably on the first column by GNU sort.
sorted_by_k() {
    head -n 1 -- "$1"
    tail -q -n +2 -- "$@" | LC_ALL=C sort -s -t, -k1,1
}

# limited FLAG VALUE COMMAND...: runs the command under a ulimit.
limited() {
    (ulimit "$1" "$2" && exec "${@:3}")
}

# unprivileged COMMAND...: file modes then hold for root too.
unprivileged() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-all --inh-caps=-all "$@"
    else
        "$@"
    fi
}

# start_job COMMAND...: starts it as a terminal would, leading a process group with every signal at
# its default. Sets $job. Its standard error goes to the file errors.
start_job() {
    setsid env --default-signal "$@" 2>errors 3>&- &
    job=$!
}

# job_ends STATUS: the job must end by itself, with this status, and leave no process behind.
job_ends() {
    local status=0
    eventually job_is_gone
    wait "$job" || status=$?
    job=''
    [ "$status" = "$1" ] || { echo "wanted status $1; got $status: $(<errors)" >&2 && return 1; }
}

job_is_gone() {
    ! pgrep -g "$job" -r D,R,S,T >/dev/null && ! ps -o stat= -p "$job" | grep -qv Z
}

# For teardown.
kill_job() {
    [ -z "${job-}" ] || kill -KILL -- "-$job" 2>/dev/null || true
}

# hold_open FIFO: makes a FIFO that stays open at both ends on descriptor $held, so that whoever
# reads it to its end or fills it must wait.
hold_open() {
    mkfifo "$1"
    # shellcheck disable=SC2034 # for the caller
    exec {held}<>"$1"
}

# has_file DIR PATTERN
has_file() {
    [ -n "$(find "$1" -name "$2" 2>/dev/null)" ]
}
