#!/bin/sh
# csvdsort: the sort across machines. Tasks cut byte ranges of the input by key range, other tasks
# sort one key range each, and the sorted parts follow one another with no merge.
#
# In the work directory (format 2), each of these appears whole or not at all:
#   job          the input and the options that the rest belongs to
#   restarted    there if the job began in format 1, which may have set bad records aside
#   checked      there once the keys of the whole input are known to agree
#   ranges       the byte ranges of the input, one for each cut task
#   bounds.csv   the key ranges, one for each sort task
#   cut/N/       the pieces of byte range N; removed once all parts are sorted
#   settled      how the cut tasks read the columns that were in doubt
#   sort/N.csv   key range N, sorted
#   rejects-at   where in the file of --rejects this job's records begin
#   sorted       the number of parts, once all are there
# shellcheck disable=SC2154 # read_options sets the variables

self=$(readlink -f -- "$0") && bin=${self%/*}
# shellcheck source=cmd/scripts/csvtape.sh
. "$bin/csvtape.sh"
PATH=$bin:$PATH
claimed='' submitted=''
read_options csvdsort "$@"
lock=$work/.csvdsort.lock

count() {
    echo $#
}

# begin_step NUMBER WHAT: what the progress line says of the stages that follow.
begin_step() {
    export CSVTAPE_STEP="step $1 of 5, $2"
}

# keep NAME: gives $work/new its name. Only the holder of the lock writes that file.
keep() {
    mv -f "$work/new" "$work/$1" || exit 2
}

# store NAME TEXT
store() {
    printf '%s\n' "$2" >"$work/new" && sync "$work/new" || exit 2
    keep "$1"
}

check_input() {
    [ "$(csvtape-args fingerprint "$input")" = "$fingerprint" ] ||
        fail "$input changed during the run; remove $work, and run the command again"
}

# What a task runs, on any machine: sh task cut|sort [NUMBER]. Slurm gives the number in a variable.
write_task_script() {
    cat >"$work/new" <<EOF || exit 2
#!/bin/sh
set -e
PATH=$bin_word:\$PATH
export CSVTAPE_SIGNATURE=csvdsort
cd $work_word
ls . cut >/dev/null # NFS forgets which names were missing when a directory is listed

# The input may be replaced at any time, and a task may outlive its job.
check() {
    [ "\$(cat job)" = $identity_word ]
    [ "\$1" = sort ] || [ "\$(csvtape-args fingerprint $input_word)" = '$fingerprint' ]
}

check "\$1"
if [ "\$2" ]; then
    # GNU parallel tries a failed task on the other hosts, which helps only if this one is unfit.
    csvxsort --version >/dev/null
    trap 'exit 0' EXIT
    number=\$2 jobs=
else
    number=\$SLURM_ARRAY_TASK_ID jobs=-j\$SLURM_CPUS_ON_NODE
fi
new=\$(mktemp -d cut/new.XXXXXX)
if [ "\$1" = cut ]; then
    csvsplit -q \$jobs --range "\$(sed -n "\${number}p" ranges)" --bounds bounds.csv -p "\$new/" \\
        --settled "\$new/settled" $task_rejects $cut_arguments >/dev/null
    sync "\$new"/*
    check cut
    [ -d "cut/\$number" ] || mv -T "\$new" "cut/\$number"
else
    piece=\$(printf %09d.csv "\$number")
    awk -v piece="\$piece" '{ print "cut/" NR "/" piece }' ranges |
        csvxsort -q \$jobs --piece --settled settled --files-from - -o "\$new/\$piece" $sort_arguments
    check sort
    mv -f "\$new/\$piece" sort/
fi
EOF
    keep task
}

# unfinished KIND COUNT: prints the numbers of the tasks that have left no result. It lists the
# directory, because NFS remembers a name that was not found for up to a minute.
unfinished() {
    # shellcheck disable=SC2012 # the names that count are numbers
    ls "$work/$1" | awk -F . -v count="$2" '
        /^[0-9]+(\.csv)?$/ { finished[$1 + 0] = 1 }
        END { for (n = 1; n <= count; n++) if (!(n in finished)) print n }'
}

# A host that is down fails at once, and so would take most tasks. With a try for each host, GNU
# parallel moves those on to the others.
# shellcheck disable=SC2016,SC2034 # attempt expands the variables
run_with_parallel() {
    if [ -f "$hosts" ]; then
        logins=--sshloginfile tries=$(tr , '\n' <"$hosts" | grep -c .)
    else
        logins=--sshlogin tries=$(print_line "$hosts" | tr , '\n' | grep -c .)
    fi
    attempt 'csvtape-args end-with-parent parallel -0 --retries "$tries" "$logins" "$hosts" \
        sh ::: "$work/task" ::: "$kind" ::: $(echo "$numbers" | tr , "\n") </dev/null >&2'
}

run_with_slurm() {
    submitted=yes
    attempt "sbatch --wait --parsable --job-name csvdsort-$kind --array $numbers $slurm_arguments \
        \"\$work/task\" $kind >\"\$work/log/job\""
    submitted=''
}

# run_tasks KIND COUNT: hands the unfinished tasks to the engine, and waits for it.
run_tasks() {
    kind=$1 numbers=$(unfinished "$@" | paste -s -d , -)
    [ "$numbers" ] || return 0
    [ -z "$verbose" ] || echo "$script: $kind tasks $numbers" >&2
    rm -f "$work"/log/*
    if [ "$hosts" ]; then run_with_parallel; else run_with_slurm; fi
    numbers=$(unfinished "$@" | paste -s -d , -)
    [ "$numbers" ] || return 0
    [ "$kind" = sort ] || check_input
    cat "$work"/log/*.out >&2 2>/dev/null
    fail "$kind tasks $numbers did not finish; mend the cause, and run the same command again"
}

size_of() {
    wc -c <"$1" | tr -d ' '
}

# bytes_after OFFSET FILE
# shellcheck disable=SC2003 # mksh's own arithmetic has only 32 bits
bytes_after() {
    tail -c "+$(expr "$1" + 1)" <"$2"
}

# appended_already FILE: prints how many bytes of it a run that crashed has added to $rejects.
appended_already() {
    if [ -e "$work/rejects-at" ]; then
        bytes_after "$(cat "$work/rejects-at")" "$rejects" | head -c "$(size_of "$1")"
    fi >"$work/cut/appended"
    size=$(size_of "$work/cut/appended")
    head -c "$size" "$1" | cmp -s - "$work/cut/appended" || size=0
    echo "$size"
}

# Leaves out of $gathered the records that $rejects has already, from the same place in the input.
# shellcheck disable=SC2016 # stage expands the variables
drop_known_rejects() {
    [ -f "$rejects" ] && [ -s "$rejects" ] && [ -s "$gathered" ] || return 0
    stage 'csvmjoin -qH -d , --ragged --sort --type anti -k 2:v,4:s -T "$work/cut" \
        -o "$work/new" -- "$gathered" "$rejects"'
    keep cut/rejects
}

collect_rejects() {
    gathered=$work/cut/rejects skip=0
    for number in $(seq "$byte_ranges"); do
        cat "$work/cut/$number/rejects" || exit 2
    done >"$gathered" || exit 2
    [ -e "$rejects" ] || true >>"$rejects" || exit 2
    [ ! -e "$work/restarted" ] || drop_known_rejects
    [ -s "$gathered" ] || return 0
    if [ -f "$rejects" ]; then
        skip=$(appended_already "$gathered")
        [ "$skip" != 0 ] || store rejects-at "$(size_of "$rejects")"
    fi
    bytes_after "$skip" "$gathered" >>"$rejects" || exit 2
    [ ! -f "$rejects" ] || sync -- "$rejects" || exit 2
    echo "$script: bad records were set aside in $rejects" >&2
}

# A link where that is possible, else a copy. A part that is there already must be the same.
publish_parts() {
    mkdir -p -- "$parts" || exit 2
    for part in "$work"/sort/*.csv; do
        name=$parts/part-${part##*/}
        if [ -e "$name" ]; then
            cmp -s -- "$part" "$name" || fail "$name exists; remove it, or give another --parts"
        else
            ln -- "$part" "$name" 2>/dev/null ||
                stage "csvmerge --concatenate --settled \"\$work/settled\" --piece -o \"\$name\" $join_arguments \"\$part\""
        fi
        print_line "$name"
    done
}

# Slurm's tasks outlive sbatch. A run that ends before it has any task, as on a mistyped key, gives
# the directory back. Neither may touch what belongs to another run.
clean_up() {
    if [ "$submitted" ] && [ -s "$work/log/job" ]; then
        scancel "$(cut -d ';' -f 1 "$work/log/job")"
    fi
    if [ "$claimed" ] && [ ! -e "$work/bounds.csv" ]; then
        (cd "$work" && rm -rf cut sort log new task checked ranges restarted job "$lock")
    fi
}

# The lock lasts as long as this shell, since attempt closes $spare_fd for all that it starts.
take_lock() {
    true >>"$lock" || exit 2
    eval "exec $spare_fd>>\"\$lock\""
    eval "csvtape-args lock \"\$lock\" >&$spare_fd" || exit 2
}

# Format 1 is in key order 1, and with -H its pieces may lack records, so its work is done again.
start_again() {
    store restarted ''
    (cd "$work" && rm -rf cut sort bounds.csv checked rejects-at sorted) || exit 2
    store job "$identity"
}

# survey NAME COMMAND: unless that file is there, runs a command that writes it as $work/new.
survey() {
    [ ! -e "$work/$1" ] || return 0
    stage "$2"
    check_input
    keep "$1"
}

# shellcheck disable=SC3013 # every sh has -ef
if [ "$printing" ] && [ /dev/fd/1 -ef "$input" ]; then
    fail "$input: standard output is this input; to replace it, use -o"
fi

# Claim the work directory.
# shellcheck disable=SC2010 # any other name will do
if ls -A "$work" | grep -qvxF -e job -e "${lock##*/}" && [ ! -s "$work/job" ]; then
    fail "$work has other files; give an empty directory to --work"
fi
take_lock
if [ ! -s "$work/job" ]; then
    claimed=yes
    print_line "$identity" >"$work/job"
fi
case $(cat "$work/job") in
"$identity") ;;
"$identity_in_order_1") start_again ;;
*) fail "$work was left by another input or other options; remove it, or give another to --work" ;;
esac
mkdir -p "$work/cut" "$work/sort" "$work/log" || exit 2
# shellcheck disable=SC2016 # for the task to expand
task_rejects=${rejects:+'--rejects "$new/rejects"'}
write_task_script

# Zero bytes have no header to cut, and sort to zero bytes.
if [ "$empty" ]; then
    [ "$parts" ] || stage "csvmerge --concatenate $join_arguments /dev/null"
    exit
fi

# A key column may contradict itself, as with 1,5 here and 2.5 there. No task sees all of it, so if
# the join will not, read it now. Then choose byte ranges and key ranges of about equal size.
begin_step 1 'checking the keys'
[ -z "$check_keys" ] || survey checked \
    "csvsortrun -q --limit 1 -o \"\$work/new\" ${rejects:+--rejects /dev/null} $cut_arguments"
begin_step 2 'choosing byte ranges'
survey ranges "csvsplit --ranges -n $tasks -o \"\$work/new\" $survey_arguments"
begin_step 3 'choosing key ranges'
survey bounds.csv "csvsplit --by-range $tasks --print-bounds -o \"\$work/new\" $survey_arguments"

# Cut each byte range by key range, then sort each key range.
begin_step 4 'cutting and sorting'
if [ ! -e "$work/sorted" ]; then
    byte_ranges=$(($(wc -l <"$work/ranges")))
    run_tasks cut "$byte_ranges"
    # A key range may lack the value that settles a column, such as 31/01/2024 among 03/04/2024.
    (cd "$work/cut" && find . -path './[0-9]*/settled' -exec cat {} +) >"$work/new"
    keep settled
    key_ranges=$(count "$work"/cut/1/*.csv)
    run_tasks sort "$key_ranges"
    [ -z "$rejects" ] || collect_rejects
    store sorted "$key_ranges"
fi
[ "$(count "$work"/sort/*.csv)" = "$(cat "$work/sorted")" ] ||
    fail "parts were added to or removed from $work/sort; remove $work, and run the command again"
rm -rf "$work/cut"

# Put the parts one after another.
begin_step 5 'joining the parts'
if [ "$parts" ]; then
    publish_parts
else
    printing_stage "csvmerge --concatenate --settled \"\$work/settled\" $join_arguments \"\$work\"/sort/*.csv"
fi
