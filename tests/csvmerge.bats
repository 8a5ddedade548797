#!/usr/bin/env bats

load helpers

DIALECT_LINE=32 # bytes, at the top of each run under -H

# equal_runs COUNT: files of 10 bytes with no header. Keys tie, and the rest tells the file.
equal_runs() {
    mkdir -p runs
    awk -v count="$1" 'BEGIN { for (i = count; i > 0; i--) {
        file = sprintf("runs/%03d", count - i); printf "%d,%07d\n", i % 3, i >file; close(file) } }'
}

# merges_with STATISTICS OPTION...: the merge of the runs is stable, and -v says this.
merges_with() {
    csvmerge -H -k 1 -v "${@:2}" runs/* 2>statistics | cmp - <(sort -s -t, -k1,1 runs/*)
    grep -- "$1" statistics || { cat statistics && false; }
    no_temporary_files
}

@test "csvmerge: ties go to the input named first" {
    lines k,n a,1 b,1 >1.csv
    lines k,n a,2 c,2 >2.csv
    csvmerge -k k 1.csv 2.csv | gives k,n a,1 a,2 b,1 c,2
    csvmerge -k k - 1.csv <2.csv | gives k,n a,2 a,1 b,1 c,2
    csvmerge -k k -u 2.csv 1.csv | gives k,n a,2 b,1 c,2
    csvmerge -k k --limit 1 2.csv 1.csv | gives k,n a,2
}

@test "csvmerge: empty inputs add nothing" {
    : >empty.csv
    lines k >header.csv
    lines k 1 >one.csv
    csvmerge empty.csv empty.csv | cmp - /dev/null
    csvmerge empty.csv header.csv | gives k
    csvmerge --fan-in 2 empty.csv empty.csv header.csv one.csv empty.csv | gives k 1
    csvmerge --tapes 3 --plan empty.csv empty.csv header.csv one.csv | sh | gives k 1
}

@test "csvmerge: the first input sets the line ends, even as a pipe that a late step reads" {
    lines k 2 2 2 2 2 2 2 2 >large.csv
    lines k 3 >small.csv
    printf 'k\r\n1\r\n' | csvmerge -u --fan-in 3 - large.csv small.csv small.csv |
        cmp - <(printf '%s\r\n' k 1 2 3)
}

@test "csvmerge: one writer may feed several pipes at unequal rates" {
    mkfifo dense sparse
    for jobs in 1 3; do
        awk 'BEGIN { for (n = 0; n < 600000; n++) { file = n % 200 == 1 ? "sparse" : "dense"
            printf "%07d,a long enough record\n", n >file; if (n < 2 || file == "sparse") fflush(file) } }' 3>&- &
        timeout 60 csvmerge -H -k 1:s -j $jobs dense sparse | cut -d, -f1 | cmp - <(seq -f %07.0f 0 599999)
    done
}

@test "csvmerge: disorder is an error that names the line and the cure" {
    lines k 1 3 2 >bad.csv
    lines k 1 >good.csv
    refuses 'bad.csv:4: .*out of order.*csvxsort -k k bad.csv' csvmerge -k k good.csv bad.csv -o out
    refuses 'bad.csv:4' csvmerge -k k --tapes 3 good.csv bad.csv good.csv good.csv -o out
    [ ! -e out ]
    no_temporary_files
}

@test "csvmerge: --check answers with its status" {
    lines k 1 1 2 >good.csv
    lines k 2 1 >bad.csv
    run -0 csvmerge -c good.csv good.csv
    [ -z "$output" ]
    run -1 csvmerge --check good.csv bad.csv
    [[ $output == *bad.csv:3:* ]]
    run -1 csvmerge -c -u good.csv
    [[ $output == *good.csv:3:*repeats* ]]
    refuses missing.csv csvmerge -c missing.csv
}

@test "csvmerge: --files-from reads lines or NULs, and refuses an empty list" {
    lines k 2 >1.csv
    lines k 1 >2.csv
    lines 1.csv 2.csv | csvmerge --files-from - | gives k 1 2
    printf '%s\0' 1.csv 2.csv >list
    csvmerge -0 --files-from list | gives k 1 2
    refuses 'give -0' csvmerge --files-from list
    refuses 'names no file' csvmerge --files-from /dev/null
    refuses 'names no file' csvmerge --files-from /dev/null 1.csv
}

@test "csvmerge: a list on standard input leaves no input there" {
    lines k 1 >1.csv
    lines 1.csv | refuses 'standard input' csvmerge --files-from - -
}

@test "csvmerge: --remove-inputs spares the output, and everything after a failure" {
    lines k 2 >1.csv
    lines k 1 >2.csv
    lines k 4 3 >bad.csv
    refuses 'needs -o' csvmerge --remove-inputs 1.csv 2.csv
    refuses 'regular file' csvmerge --remove-inputs -o /dev/null 1.csv 2.csv
    refuses 'out of order' csvmerge --remove-inputs -o 1.csv 1.csv 2.csv bad.csv
    csvmerge --remove-inputs -o ./1.csv 1.csv 2.csv
    gives k 1 2 <1.csv
    lines ./* | gives ./1.csv ./bad.csv
}

@test "csvmerge: --scratch removes only the job's own runs" {
    mkdir s
    lines k 1 | tee s/mine.csv >s.csvtape-run
    csvsortrun --scratch s s/mine.csv >/dev/null
    csvmerge --scratch s s/* s.csvtape-run -o s/out.csv
    gives k 1 1 1 <s/out.csv
    [ "$(echo s* s/*)" = 's s.csvtape-run s/mine.csv s/out.csv' ]
}

@test "csvmerge: options that contradict each other are refused" {
    refuses 'named twice' csvmerge - -
    refuses 'cannot read standard input' csvmerge --plan -
    refuses 'writes and removes nothing' csvmerge -c -o out /dev/null
    refuses 'drop --fan-in' csvmerge --tapes 3 --fan-in 2 /dev/null
    refuses 'from 3' csvmerge --tapes 2 /dev/null
    refuses 'from 2' csvmerge --fan-in 1 /dev/null
}

# What is moved is what is spilled, and the output. Each step but the last adds a 2-byte header.
@test "polyphase: 21 runs on 3 tapes take 6 phases and move 96 runs" {
    equal_runs 21
    merges_with " 6 phases.* $(((96 - 21) * 10 + 19 * DIALECT_LINE)) bytes" --tapes 3
    [ "$(csvmerge -H --tapes 3 --plan runs/* | grep -c '^# phase')" = 6 ]
}

@test "polyphase: 129 runs on 6 tapes take 6 phases and move 480 runs" {
    equal_runs 129
    merges_with " 6 phases.* $(((480 - 129) * 10 + 31 * DIALECT_LINE)) bytes" --tapes 6
}

@test "polyphase: stable with dummy runs" {
    for count in 1 2 4 7 12 22; do
        equal_runs "$count"
        for tapes in 3 4 7; do
            merges_with " $count runs" --tapes "$tapes"
        done
    done
}

@test "schedule: moves the fewest bytes of all trees of neighbours" {
    cat >fewest.py <<'PYTHON'
import functools, itertools, os, random, sys
fan_in = int(sys.argv[1])
random.seed(fan_in)
sizes = [random.choice([1, 2, 5, 40, 300]) * 100 for _ in range(11)]
os.makedirs("runs", exist_ok=True)
for i, size in enumerate(sizes):
    with open(f"runs/{i:03}", "w") as run:
        run.write(f"1,{i:07}\n" * (size // 10))

@functools.cache
def moved(start, end):
    return 0 if end - start == 1 else sum(sizes[start:end]) + min(
        sum(map(moved, (start, *cuts), (*cuts, end)))
        for count in range(1, fan_in) for cuts in itertools.combinations(range(start + 1, end), count))
print(moved(0, len(sizes)) - sum(sizes))
PYTHON
    for fan_in in 2 3 4 6; do
        fewest=$(python3 fewest.py "$fan_in")
        merges_with ' bytes spilled' --fan-in "$fan_in"
        read -r _ _ _ _ _ _ _ steps _ spilled _ <statistics
        [ $((spilled - (steps - 1) * DIALECT_LINE)) = "$fewest" ]
    done
}

@test "schedule: one run too many costs one merge of two" {
    equal_runs 201
    merges_with " 2 steps, $((20 + DIALECT_LINE)) bytes" --fan-in 200
    merges_with ' 1 steps, 0 bytes' --fan-in 201
}

@test "plan: merges nothing until it is run, and then gives the merge's bytes" {
    equal_runs 9
    for options in '--tapes 3' '--fan-in 2 -u' '--tapes 4 --compress --limit 4' ''; do
        read -ra words <<<"$options"
        csvmerge -H -k 1 "${words[@]}" --plan -o out runs/* >plan
        [ ! -e out ]
        sh plan
        csvmerge -H -k 1 "${words[@]}" runs/* | cmp - out
        rm out
    done
    no_temporary_files
}

@test "plan: the steps of a phase may run in any order" {
    equal_runs 13
    csvmerge -H -k 1 --tapes 3 --plan runs/* |
        awk '/^csvmerge / { steps = $0 "\n" steps; next }
            { printf "%s", steps; steps = ""; print } END { printf "%s", steps }' |
        sh | cmp - <(sort -s -t, -k1,1 runs/*)
}

@test "plan: under -j, the steps of a phase run side by side" {
    mkfifo first second
    lines 1,a >one
    csvmerge -H -k 1 -j 2 --tapes 3 --plan first one one second one >plan
    [ "$(grep -c -- ' -j 1 -S 131072K ' plan)" = 2 ]
    # One at a time, the first step would wait for ever for its pipe.
    { lines 1,c >second && lines 1,b >first; } &
    timeout 60 sh plan | gives 1,b 1,a 1,a 1,c 1,a
    equal_runs 40
    lines k,v a,1 >kv
    lines w,k 2,a >wk
    csvmerge -q -k k -j 3 --union --fan-in 2 --plan kv kv wk wk kv wk | sh |
        gives k,v,w a,1, a,1, a,,2 a,,2 a,1, a,,2
    csvmerge -H -k 1 -j 3 --tapes 3 --plan runs/* | sh | cmp - <(sort -s -t, -k1,1 runs/*)
}

@test "plan: a step that fails ends those beside it" {
    mkfifo never
    lines 2,0 1,0 >disordered
    lines 1,0 >one
    csvmerge -H -k 1 -j 2 --tapes 3 --plan disordered one one never one >plan
    refuses 'disordered:2' timeout 60 sh plan
    no_temporary_files
}

@test "plan: stops at the first failure, and removes inputs only after success" {
    equal_runs 5
    csvmerge -H -k 1 --tapes 3 --plan --remove-inputs -o out runs/* >plan
    lines 2,0 1,0 >runs/001
    refuses 'runs/001:2' sh plan
    [ ! -e out ]
    [ "$(find runs -type f | wc -l)" = 5 ]
    no_temporary_files
    lines 1,0 >runs/001
    sh plan
    [ "$(wc -l <out)" = 5 ]
    rmdir runs
}

@test "plan: a header that does not match is found before any step" {
    lines k 1 >1.csv
    lines j 1 >2.csv
    refuses 2.csv csvmerge --plan --tapes 3 1.csv 1.csv 1.csv 2.csv
    refuses 2.csv csvmerge --plan --tapes 3 /dev/null 1.csv 1.csv 2.csv
}

@test "csvmerge: a run is freed as it is read only if it has no other name" {
    mkdir scratch
    numbered 200000 1 >kept.csv
    ln kept.csv scratch/linked.csvtape-run
    cp kept.csv scratch/own.csvtape-run
    csvmerge -k k,n -u --scratch scratch scratch/linked.csvtape-run scratch/own.csvtape-run | cmp - <(numbered 200000 1)
    cmp kept.csv <(numbered 200000 1)
}

@test "csvmerge: --concatenate copies inputs that follow one another" {
    csvmerge -k k -u --limit 3 --concatenate <(lines k 1 2) <(lines k 2 3 4) | gives k 1 2 3
    refuses ':2: .*out of order' csvmerge -k k --concatenate <(lines k 2) <(lines k 1)
}
