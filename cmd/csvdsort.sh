#!/bin/sh
# csvdsort: the sort across machines. Tasks cut byte ranges of the input by key range, other tasks
# sort one key range each, and the sorted parts follow one another with no merge.
#
# In the work directory (format 1), each of these appears whole or not at all:
#   job          the input and the options that the rest belongs to
#   ranges       the byte ranges of the input, one for each cut task
#   bounds.csv   the key ranges, one for each sort task
#   cut/N/       the pieces of byte range N; removed once all parts are sorted
#   sort/N.csv   key range N, sorted
#   sorted       the number of those, once all are there
# shellcheck disable=SC2154 # read_options sets the variables

self=$(readlink -f -- "$0") && bin=${self%/*}
# shellcheck source=cmd/csvtape.sh
. "$bin/csvtape.sh"
PATH=$bin:$PATH
read_options csvdsort "$@"
claimed='' submitted=''

count() {
    echo $#
}

# What a task runs, on any machine: sh task cut|sort NUMBER.
write_task_script() {
    cat >"$work/task.$$" <<EOF && mv -f "$work/task.$$" "$work/task"
#!/bin/sh
set -e
PATH=$bin_word:\$PATH
cd $work_word
number=\${2:-\$SLURM_ARRAY_TASK_ID}
if [ "\$1" = cut ]; then
    new=\$(mktemp -d cut/new.XXXXXX)
    csvsplit -q --range "\$(sed -n "\${number}p" ranges)" --bounds bounds.csv -p "\$new/" \\
        ${rejects:+--rejects \"\$new/rejects\"} $cut_arguments >/dev/null
    sync "\$new"/*
    [ -d "cut/\$number" ] || mv -T "\$new" "cut/\$number"
else
    piece=\$(printf %09d.csv "\$number")
    seq -f "cut/%.0f/\$piece" "\$(wc -l <ranges)" |
        csvxsort -q --files-from - -o "sort/\$piece" $sort_arguments
fi
EOF
}

# unfinished KIND COUNT: prints the numbers of the tasks that have left no result.
unfinished() {
    for number in $(seq "$2"); do
        case $1 in
        cut) [ -d "$work/cut/$number" ] ;;
        sort) [ -f "$work/sort/$(printf %09d "$number").csv" ] ;;
        esac || echo "$number"
    done
}

# run_tasks KIND COUNT: hands the unfinished tasks to the engine, and waits for it.
# shellcheck disable=SC2016,SC2034 # attempt expands the variables
run_tasks() {
    kind=$1 count=$2 numbers=$(unfinished "$@" | paste -s -d , -)
    [ "$numbers" ] || return 0
    [ -z "$verbose" ] || echo "$script: $kind tasks $numbers" >&2
    rm -f "$work"/log/*
    if [ "$hosts" ]; then
        [ -f "$hosts" ] && logins=--sshloginfile || logins=--sshlogin
        attempt 'parallel -0 "$logins" "$hosts" sh ::: "$work/task" ::: "$kind" \
            ::: $(unfinished "$kind" "$count") </dev/null >&2'
    else
        submitted=yes
        attempt 'sbatch --wait --parsable --job-name "csvdsort-$kind" --array "$numbers" \
            --chdir "$work" --output log/%a.out "$work/task" "$kind" >"$work/log/job"'
        submitted=''
    fi
    numbers=$(unfinished "$@" | paste -s -d , -)
    [ "$numbers" ] || return 0
    cat "$work"/log/*.out >&2 2>/dev/null
    fail "$kind tasks $numbers did not finish; mend the cause, and run the same command again"
}

collect_rejects() {
    for number in $(seq "$(wc -l <"$work/ranges")"); do
        cat "$work/cut/$number/rejects" || exit 2
    done >>"$rejects" || exit 2
    [ ! -s "$rejects" ] || echo "$script: bad records were set aside in $rejects" >&2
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
                stage "csvmerge --concatenate -o \"\$name\" $join_arguments \"\$part\""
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
        rm -rf "$work/cut" "$work/sort" "$work/log" "$work/task" "$work/ranges" "$work/job"
    fi
}

# 0. Claim the work directory.
if [ ! -e "$work/job" ]; then
    [ -z "$(ls -A "$work")" ] || fail "$work has other files; give an empty directory to --work"
    (set -C && : >"$work/job") || exit 2
    claimed=yes
    print_line "$identity" >"$work/job"
fi
[ "$(cat "$work/job")" = "$identity" ] ||
    fail "$work was left by another input or other options; remove it, or give another to --work"
mkdir -p "$work/cut" "$work/sort" "$work/log" && write_task_script || exit 2

# Zero bytes have no header to cut, and sort to zero bytes.
if [ "$empty" ]; then
    [ "$parts" ] || stage "csvmerge --concatenate $join_arguments /dev/null"
    exit
fi

# 1. Choose byte ranges and key ranges of about equal size.
[ -e "$work/ranges" ] ||
    stage "csvsplit --ranges -n $tasks -o \"\$work/ranges\" $survey_arguments"
[ -e "$work/bounds.csv" ] ||
    stage "csvsplit --by-range $tasks --print-bounds -o \"\$work/bounds.csv\" $survey_arguments"

# 2. Cut each byte range by key range. 3. Sort each key range.
if [ ! -e "$work/sorted" ]; then
    run_tasks cut "$(($(wc -l <"$work/ranges")))"
    key_ranges=$(count "$work"/cut/1/*.csv)
    run_tasks sort "$key_ranges"
    [ -z "$rejects" ] || collect_rejects
    echo "$key_ranges" >"$work/sorted.$$" && mv -f "$work/sorted.$$" "$work/sorted" || exit 2
fi
[ "$(count "$work"/sort/*.csv)" = "$(cat "$work/sorted")" ] ||
    fail "parts were added to or removed from $work/sort; remove $work, and run the command again"
rm -rf "$work/cut"

# 4. Put the parts one after another.
if [ "$parts" ]; then
    publish_parts
else
    stage "csvmerge --concatenate $join_arguments \"\$work\"/sort/*.csv"
fi
