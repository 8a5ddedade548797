# shellcheck shell=sh
# Sourced by csvtape's scripts, after they have set $bin to the directory of the tools.

# The stages sign their messages with the name of the tool that the user typed.
script=${CSVTAPE_SIGNATURE:-${0##*/}}
export CSVTAPE_SIGNATURE="$script"
assignments='' tmp='' job='' cut_off=''

fail() {
    printf '%s: %s\n' "$script" "$1" >&2
    exit 2
}

print_line() {
    printf '%s\n' "$1" 2>/dev/null || fail 'cannot write standard output'
}

# capture VARIABLE COMMAND...: takes the output of a brief command, which ignores signals. One can
# still end it as it starts, and the shell would then print "Terminated", so that is kept quiet.
capture() {
    eval "{ $1=\$(trap '' INT TERM HUP && shift && exec \"\$@\" 2>&$spare_fd $spare_fd>&-); } \
        $spare_fd>&2 2>/dev/null"
}

# Lets the tools' own option table parse the command line, and takes the variables that it sets.
read_options() {
    capture assignments "${bin:?}/csvtape-args" "$@" || exit 2
    case $assignments in
    '# assignments'*) eval "$assignments" ;;
    *) # --help, --version or --complete
        print_line "$assignments"
        exit
        ;;
    esac
}

# Sets $tmp to a private directory under $1, which goes when the script ends in any way.
make_tmp() {
    # A signal must not end mktemp between making the directory and printing its name.
    capture tmp mktemp -d -- "$1/csvtape.XXXXXX" ||
        fail "cannot make a temporary directory in $1; choose another place with -T"
    case $tmp in -*) tmp=./$tmp ;; esac
}

# A script may put its own in place of this.
clean_up() {
    [ -z "$tmp" ] || rm -rf -- "$tmp"
}

# Ends the running stage and cleans up, then dies of signal $1 so that the caller can tell.
stop() {
    trap '' INT TERM HUP
    [ -z "$job" ] || kill "$!" 2>/dev/null
    wait 2>/dev/null
    clean_up
    trap - EXIT "$1"
    kill -s "$1" $$
    exit 2
}

trap 'trap "" INT TERM HUP; clean_up' EXIT # a late signal must not end the cleaning
trap 'stop INT' INT
trap 'stop TERM' TERM
trap 'stop HUP' HUP

# A closed standard input becomes one that cannot be read, and a closed standard error one that
# drops all. The caller may be using some descriptors.
{ true 9<&0; } 2>/dev/null || exec 0>/dev/null
true 9>&2 || exec 2>/dev/null
for spare_fd in 9 8 7 6 5 4 3; do
    { true <&"$spare_fd"; } 2>/dev/null || break
done

# Runs a line of shell, and sets $status. It runs in the background because a shell puts off its
# traps until a command in the foreground has ended. The detour through a spare descriptor keeps the
# standard input, which a background command would lose. A tool that finds its parent in
# $CSVTAPE_SCRIPT_PID ends if that is killed.
attempt() {
    job=running
    export CSVTAPE_SCRIPT_PID=$$
    eval "{ (eval \"exec \$1\" <&$spare_fd $spare_fd<&-) & } $spare_fd<&0"
    wait "$!" 2>/dev/null
    status=$? job=''
}

# The same, but ends the script if the line fails.
stage() {
    attempt "$1"
    case $status in
    0) ;;
    2) exit 2 ;;
    141) stop PIPE ;;
    *)
        [ -z "$cut_off" ] || csvtape-args failure-line
        fail "${1%% *} was killed or failed (status $status)"
        ;;
    esac
}

# The same for the stage that writes the result. If that is killed while $printing to a pipe, it
# cannot tell the pipe's reader, so the script does.
printing_stage() {
    cut_off=${printing-}
    stage "$1"
}
