# shellcheck shell=sh
# Sourced by csvtape's scripts, after they have set $bin to the directory of the tools.

script=${0##*/}
tmp='' job=''

fail() {
    printf '%s: %s\n' "$script" "$1" >&2
    exit 2
}

# Lets the tools' own option table parse the command line, and takes the variables that it sets.
read_options() {
    assignments=$("$bin/csvtape-args" "$@") || exit 2
    case $assignments in
    '# assignments'*) eval "$assignments" ;;
    *) # --help or --version
        printf '%s\n' "$assignments"
        exit
        ;;
    esac
}

# Sets $tmp to a private directory under $1, which goes when the script ends in any way.
make_tmp() {
    tmp=$(mktemp -d -- "$1/csvtape.XXXXXX") ||
        fail "cannot make a temporary directory in $1; choose another place with -T"
}

remove_tmp() {
    [ -z "$tmp" ] || rm -rf -- "$tmp"
}

# Ends the running stage and cleans up, then dies of signal $1 so that the caller can tell.
stop() {
    trap '' INT TERM HUP
    [ -z "$job" ] || kill "$!" 2>/dev/null
    wait
    remove_tmp
    trap - EXIT "$1"
    kill -s "$1" $$
    exit 2
}

trap remove_tmp EXIT
trap 'stop INT' INT
trap 'stop TERM' TERM
trap 'stop HUP' HUP

# Runs a line of shell, and ends the script if it fails. It runs in the background because a shell
# puts off its traps until a command in the foreground has ended. The detour through descriptor 9
# keeps the standard input, which a background command would lose.
stage() {
    job=running
    { (eval "exec $1" <&9 9<&-) & } 9<&0
    wait "$!" 2>/dev/null
    status=$? job=''
    case $status in
    0) ;;
    2) exit 2 ;;
    141) stop PIPE ;;
    *) fail "${1%% *} was killed or failed (status $status)" ;;
    esac
}
