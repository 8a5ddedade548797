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
