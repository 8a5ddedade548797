# What shows only on a terminal: completion in real shells, and the progress line.
# shellcheck disable=SC2016 # the commands are for the shell in the terminal
load helpers

# A server of this test's own, with its socket in the test's folder.
terminal() {
    tmux -f /dev/null -S "$BATS_TEST_TMPDIR/socket" "$@" 3>&-
}

teardown() {
    terminal kill-server 2>/dev/null || true
}

# open_terminal COMMAND: all that it draws also goes to the file drawn.
open_terminal() {
    HOME=$PWD SHELL=/bin/sh terminal new-session -d -x 150 -y 40 "read -r go; $1"
    terminal pipe-pane "cat >'$PWD/drawn'"
    terminal send-keys Enter
}

shows() {
    terminal capture-pane -p | grep -E -e "$1" >/dev/null
}

# completes TYPED WORD...: types that and a tab, and runs the line with show in place of the tool.
# The words are the last arguments that it must get. @ in TYPED is the cursor's place.
completes() {
    local after=''
    [[ $1 != *@* ]] || after=${1#*@}
    rm -f got
    terminal send-keys -l "${1/@/}"
    [ -z "$after" ] || terminal send-keys -N "${#after}" Left
    terminal send-keys Tab C-a
    terminal send-keys -l './show '
    terminal send-keys Enter
    eventually test -e got
    tail -n "$(($# - 1))" got | gives "${@:2}"
}

check_completion() {
    lines 'id;"unit price";$(touch hit);speed' | gzip >in.gz
    lines title '# assignments;touch hit|zone' >titled.txt
    lines '#!/bin/sh' 'printf "%s\n" "$@" >new && mv new got' >show
    chmod +x show
    eventually shows 'ready>'
    completes 'csvxsort --fa' --fan-in
    completes 'csvmjoin --type f' full
    completes 'csvxsort --dates=y' --dates=ymd
    completes 'csvxsort in.gz -k id,-u' 'id,-unit price'
    completes 'csvxsort in.gz -k \$' '$(touch hit)'
    completes "csvxsort --skip 1 -t '|' titled.txt -k z" zone
    completes 'csvgroup in.gz --agg count,med' count,median
    completes 'csvgroup in.gz --agg top=max:sp' top=max:speed
    completes 'csvcalc in.gz --add x=starts' x=starts_with
    completes 'csvxsort tit' titled.txt
    completes 'csvxsort --output=tit' --output=titled.txt
    [ ! -e hit ]
}

@test "completion: bash" {
    lines '. /usr/share/bash-completion/bash_completion' ". '$BUILD/completion.bash'" "PS1='ready> '" >rc
    open_terminal 'bash --rcfile rc'
    check_completion
    completes 'csvxsort -k sp@ in.gz' speed in.gz
}

@test "completion: zsh" {
    mkdir functions
    cp "$BUILD/completion.zsh" functions/_csvtape
    lines 'fpath+=(~/functions); autoload compinit; compinit -u -D; bindkey -e' "PS1='ready> '" >.zshrc
    open_terminal 'zsh -d'
    check_completion
    completes 'csvxsort -k sp@ in.gz' speed in.gz
}

@test "completion: fish" {
    lines "source '$BUILD/completion.fish'" 'function fish_prompt; echo "ready> "; end' >rc
    open_terminal "fish --no-config -C 'source rc'"
    check_completion
}

@test "completion: every shell is told of every tool" {
    for tool in "$BUILD"/bin/csv*; do
        [[ $tool == */csvtape* ]] || [ "$(grep -lw "${tool##*/}" "$BUILD"/completion.* | wc -l)" = 3 ]
    done
}

# The second stage waits at the pipe until the file go is there.
@test "progress: csvxsort shows one line, which goes on from stage to stage" {
    numbered 400000 400000 >in
    for options in '' '--tapes 3'; do
        rm -f sorted read go
        open_terminal "{ cat in; until [ -e read ]; do sleep 0.1; done; } |
            csvxsort -k k --run-rows 50000 $options |
            { until [ -e go ]; do sleep 0.1; done; cat >sorted; }; echo ended; read -r end"
        eventually shows '^csvxsort: sorting, [0-9]+ MiB'
        touch read
        eventually shows '^csvxsort: merging, [5-9][0-9]% done'
        touch go
        eventually shows '^ended$'
        terminal capture-pane -p | grep . | gives ended
        grep -aoE '[0-9]+%' drawn | sort -nc
        run -1 grep -aE 'csvsortrun|csvmerge' drawn
        terminal kill-server
        eventually eval '! terminal has-session 2>/dev/null'
    done
}

@test "progress: csvdsort's line says which of its steps is running" {
    numbered 400000 400000 >in
    open_terminal 'csvdsort -k k --parallel : -n 2 --work w in |
        { until [ -e go ]; do sleep 0.1; done; cat >sorted; }; echo ended; read -r end'
    eventually shows '^csvdsort: step 5 of 5, joining the parts, [0-9]+% done'
    touch go
    eventually shows '^ended$'
    run -1 shows csvdsort:
}

draws_often() {
    (($(grep -aoE 'csv[a-z]+:' drawn | wc -l) >= 5))
}

@test "progress: in a pipeline one tool draws, and another's message has its own line" {
    numbered 400000 1 >in
    open_terminal '{ cat in; until [ -e go ]; do sleep 0.1; done; } | csvgroup -k k --head 999999 |
        csvsortrun -k k |
        { until [ -e fail ]; do sleep 0.1; done; csvmerge missing; }; read -r end'
    eventually draws_often
    [ "$(grep -aoE 'csv[a-z]+:' drawn | uniq | wc -l)" = 1 ]
    touch fail
    eventually shows '^csvmerge: missing'
    touch go
}

@test "progress: records that a tool prints do not run into another's line" {
    numbered 400000 1 >in
    open_terminal '{ cat in; until [ -e end ]; do sleep 0.1; done; } | csvsortrun -k k |
        { until [ -e go ]; do sleep 0.1; done; echo printed | csvmerge; }; read -r end'
    eventually shows '^csvsortrun: '
    touch go
    eventually shows '^printed$'
    touch end
}
