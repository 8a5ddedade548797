#!/bin/sh
# csvxsort: the external sort. Sort as much as fits in memory into runs, then merge the runs.
# shellcheck disable=SC2154 # read_options sets the variables

self=$0
[ ! -L "$self" ] || self=$(readlink -f -- "$self")
case $self in
/*) bin=${self%/*} ;;
*/*) bin=$PWD/${self%/*} ;;
*) bin=$PWD ;;
esac
# shellcheck source=cmd/scripts/csvtape.sh
. "$bin/csvtape.sh"
PATH=$bin:$PATH
read_options csvxsort "$@"

if [ "$explain" ]; then
    stage() { print_line "$1"; }
    stage "set -e; tmp=\$(mktemp -d -- $tmpdir_word/csvtape.XXXXXX); trap 'rm -rf -- \"\$tmp\"' EXIT"
else
    make_tmp "$tmpdir"
    export CSVTAPE_PROGRESS="$tmp/progress" # so that the stages continue one progress line
fi

# A column in doubt, as with 03/04/2024, is read by the merge as the first stage settled it.
shared="--scratch \"\$tmp\" --settled \"\$tmp/settled\""

# 1. Cut the input into chunks, sort each in memory, and write it as a run. The runs' names are
#    listed only if all the input was good.
stage "csvsortrun $shared --list \"\$tmp/runs\" $sort_arguments"

# 2. Merge the runs. Ties go to the earlier run, so the sort is stable.
merge="csvmerge $shared --files-from \"\$tmp/runs\" $merge_arguments"
if [ "$tapes" ]; then
    # Polyphase: csvmerge writes the schedule as a script, with one small merge on each line.
    stage "$merge --plan >\"\$tmp/plan\""
    printing_stage "csvtape-args end-with-parent sh -- \"\$tmp/plan\""
else
    printing_stage "$merge"
fi
