#!/usr/bin/env bats
# With -H, any record may come first in a piece or a run.

# shellcheck disable=SC2086 # options are split on purpose

load helpers

# survives PRINTF_FORMAT: sorting by way of pieces or runs gives what sorting the whole does.
survives() {
    # shellcheck disable=SC2059 # the format is the point
    printf "$1" >in.csv
    csvsortrun -H -k 1:s "${@:2}" in.csv >expected
    [ "$(wc -c <expected)" = "$(wc -c <in.csv)" ]
    for mode in '-l 1' '-l 2' '-k 1:s --by-hash 5 -S 1K' '-k 1:s --by-value'; do
        rm -rf pieces runs
        csvsplit -H -0 $mode -p pieces/ in.csv |
            xargs -0 -n 1 csvsortrun -H -k 1:s "${@:2}" --run-rows 1 --runs runs >/dev/null
        csvmerge -H -k 1:s "${@:2}" --fan-in 3 runs/* | cmp - expected
    done
    csvxsort -H -k 1:s "${@:2}" --run-rows 1 --tapes 3 in.csv | cmp - expected
    # shellcheck disable=SC2016 # the command's own
    csvsplit -H -l 1 --exec 'csvsortrun -H --runs "exec/$CSV_PIECE"' in.csv | xargs csvmerge -H -k 1:s "${@:2}" |
        cmp - expected
    rm -r exec
}

@test "pieces: records that look like the top of a file" {
    survives '!,1\nsep=,\n"sep=;"\n\xef\xbb\xbfb,2\n#csvtape columns=1 delimiter=59\n'
    survives '!,1\n\x1f\x8bx,1\nPK\x03\x04,1\n\xff\xfez,1\n'
}

@test "pieces: records with a CR, a NUL, another delimiter or one field" {
    survives '!,1\nb\rc,2\nd\0,3\ne;f\ng\nh,4\n' -k 2
    survives '!,1\r\nb\rc,2\r\ng\r\n'
}

@test "pieces: blank records in a file of one column" {
    survives '!\n\nb,c\n \nd;e\nf\n'
}

@test "pieces: only one that would be misread states the dialect" {
    lines a,1 b,2,3 sep=, | csvsplit -H -l 1 >/dev/null
    cat part-* | gives a,1 b,2,3 '#csvtape columns=2 delimiter=44' sep=,
    lines t,1 sep=, | csvxsort -H -k 1 --piece | gives '#csvtape columns=2 delimiter=44' sep=, t,1
}
