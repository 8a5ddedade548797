# csvxsort and csvmerge's plans under each shell that may be /bin/sh. csvdsort.bats has csvdsort's.
load helpers

teardown() {
    kill_job
}

# in_each_shell FUNCTION: calls it in a new folder, with that shell as sh. Busybox also brings its
# own utilities, which are for the scripts alone: run them with "${SH[@]}".
in_each_shell() {
    local shell top=$PWD
    for shell in dash bash mksh busybox; do
        echo "under $shell"
        mkdir -p "$top/$shell/bin"
        cd "$top/$shell" || return
        if [ $shell = busybox ]; then busybox --install -s bin; else ln -s "$(command -v $shell)" bin/sh; fi
        SH=(env "PATH=$PWD/bin:$PATH" sh)
        "$1"
        no_temporary_files
    done
}

sorts() {
    local name=$'-it\'s "$a" \\n*\n.csv' options
    numbered 50 7 >"./$name"
    sorted_by_k "$name" >wanted
    for options in --fan-in=2 --tapes=3; do
        "${SH[@]}" "$BUILD/bin/csvxsort" -k k --run-rows 4 $options -- "$name" | cmp - wanted
        "${SH[@]}" "$BUILD/bin/csvxsort" -k k --run-rows 4 $options <"./$name" | cmp - wanted
    done
    "${SH[@]}" "$BUILD/bin/csvxsort" -k k --run-rows 4 --tapes 3 --explain -- "$name" | "${SH[@]}" | cmp - wanted
    "${SH[@]}" "$BUILD/bin/csvxsort" -k k --run-rows 4 --tapes 3 -o "$name" -- "$name"
    cmp "./$name" wanted
    "${SH[@]}" "$BUILD/bin/csvxsort" --help | cmp - <(csvxsort --help)
}

@test "shells: csvxsort sorts files, standard input and in place" {
    in_each_shell sorts
}

without_input() {
    "$@" <&-
}

fails() {
    local status=0
    numbered 300000 7 >in # more than a pipe holds
    refuses '^csvxsort: unknown option' "${SH[@]}" "$BUILD/bin/csvxsort" --nope
    refuses '^csvxsort: in:1: no column' "${SH[@]}" "$BUILD/bin/csvxsort" -k z in
    refuses '^csvxsort: stdin: cannot read' without_input "${SH[@]}" "$BUILD/bin/csvxsort" -k k
    env --default-signal "${SH[@]}" "$BUILD/bin/csvxsort" -k k --run-rows 100000 --tapes 3 in 2>errors |
        head -n 1 >/dev/null || status=$?
    [ "$status" = 141 ]
    [ ! -s errors ]
}

@test "shells: csvxsort passes on errors and a closed pipe" {
    in_each_shell fails
}

# shellcheck disable=SC2154 # start_job sets $job
is_stopped() {
    local signal
    hold_open fifo
    for signal in INT TERM HUP; do
        start_job "${SH[@]}" "$BUILD/bin/csvxsort" -k k -o out fifo
        eventually pgrep -g "$job" csvsortrun
        kill -s $signal "$job"
        job_ends $((128 + $(kill -l $signal)))
        [ ! -e out ]
        [ ! -s errors ]
    done
}

@test "shells: a signal ends csvxsort and its stage" {
    in_each_shell is_stopped
}

merges() {
    local name=$'it\'s\n$a\\0.csv'
    lines k,a 03/04/2024,1 >1.csv
    lines k,b 04/03/2024,2 >"$name"
    lines k,a 05/02/2024,3 >3.csv
    lines k,a 31/01/2024,4 >4.csv
    csvmerge -k k --union --tapes 3 --plan --remove-inputs -o out 1.csv "$name" 3.csv 4.csv >plan
    "${SH[@]}" plan
    gives k,a,b 31/01/2024,4, 05/02/2024,3, 04/03/2024,,2 03/04/2024,1, <out
    [ -z "$(find . -name '*.csv')" ]
    refuses '^csvmerge: .*No such file' "${SH[@]}" plan
}

@test "shells: a plan merges, settles a column and removes its inputs" {
    in_each_shell merges
}
