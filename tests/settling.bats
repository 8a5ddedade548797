#!/usr/bin/env bats
# A column settles its own reading, and the result is that of giving the option.
# shellcheck disable=SC2086,SC2154 # options are split on purpose; helpers.bash sets job and held

load helpers

setup() {
    enter_sandbox
    export PARALLEL_HOME=$BATS_TEST_TMPDIR
}

teardown() {
    kill_job
}

# doubtful ROWS PLACE: every date and amount reads two ways, but for those of one row.
doubtful() {
    awk -v rows="$1" -v place="$2" 'BEGIN { srand(1); print "d,n,k"
        for (n = 1; n <= rows; n++)
            if (n == place) print "12/31/2023,\"1,234,567\",z"
            else printf "%d/%d/2024,\"%d,%03d\",k%d\n", rand() * 12 + 1, rand() * 12 + 1, rand() * 9 + 1, rand() * 999, n % 7 }'
}

STATED='--dates mdy --decimal .'

@test "settling: wherever the deciding value is, from a file or a pipe, at any -j and -S" {
    for place in 1 20000 40000; do
        doubtful 40000 $place >in.csv
        gzip -kf in.csv
        csvxsort -k d,-n $STATED in.csv >expected
        for options in '-j 1' '-j 5 -S 1M' '--run-rows 9000 --tapes 3'; do
            csvxsort -k d,-n $options in.csv.gz | cmp - expected
            csvxsort -k d,-n $options <in.csv | cmp - expected
            csvxsort -k d,-n $options < <(cat in.csv) | cmp - expected
        done
    done
    no_temporary_files
}

@test "settling: in every tool that reads a pipe" {
    doubtful 30000 29000 | csvxsort -k k,d >in.csv
    for tool in 'csvgroup -k k --agg min:d,sum:n' 'csvresample --by k --time d --every 1mo --agg mean:n' \
        'csvmerge -k k,d' 'csvmjoin -k k,d --type semi in.csv' 'csvrecon -k k,d --tolerance n=0 --summary in.csv'; do
        $tool $STATED in.csv >expected
        for options in '-j 1' '-j 4 -S 2M'; do
            $tool $options - < <(cat in.csv) | cmp - expected
        done
    done
}

@test "settling: through all the inputs, and each column for itself" {
    lines a,b 03/04/2024,03/04/2024 04/03/2024,04/03/2024 >first.csv
    lines a,b 25/12/2024,12/25/2024 >second.csv
    sorted=('a,b' '04/03/2024,04/03/2024' '03/04/2024,03/04/2024' '25/12/2024,12/25/2024')
    csvxsort -k a first.csv second.csv | gives "${sorted[@]}"
    csvxsort -k a <(cat first.csv) <(cat second.csv) | gives "${sorted[@]}"
    csvxsort -k a <(cat second.csv) first.csv | gives "${sorted[@]}"
    csvmerge -k b --plan --fan-in 2 first.csv first.csv second.csv second.csv | sh | cut -d, -f2 | uniq |
        gives b 03/04/2024 04/03/2024 12/25/2024
    csvxsort -k a,b first.csv second.csv | gives "${sorted[@]}"
}

@test "settling: across ranges, key ranges and the tasks of csvdsort" {
    doubtful 3000 2900 >in.csv
    csvxsort -k d,n in.csv >expected
    csvdsort -k d,n --work work --parallel : -n 3 in.csv | cmp - expected
    csvdsort -k -d --limit 5 --work work2 --parallel : -n 2 in.csv | cmp - <(csvxsort -k -d --limit 5 in.csv)
    csvsplit --ranges -n 3 in.csv | xargs -I @ csvsortrun -k d,n --range @ --runs runs in.csv >/dev/null
    csvmerge -k d,n runs/* | cmp - expected
}

@test "settling: a doubt that stays, or a contradiction, is an error that --rejects does not take" {
    doubtful 500 0 >in.csv
    refuses 'in.csv:[0-9]+: .*nothing else in the column settles it.*--dates' csvxsort -k d --rejects bad in.csv
    refuses 'stdin:2: .*--decimal' csvxsort -k n --rejects bad < <(cat in.csv)
    [ ! -s bad ]
    lines d,v 03/04/2024,1 25/12/2024,2,wide >wide.csv
    refuses 'settles it' csvxsort -k d --rejects bad wide.csv
    lines d 03/04/2024 25/12/2024 12/25/2024 >both.csv
    refuses 'both.csv:4: ' csvxsort -k d both.csv
}

@test "settling: pieces sorted apart merge rightly or are refused" {
    lines d 25/01/2024 04/03/2024 03/04/2024 >days.csv
    lines d 01/25/2024 03/04/2024 04/03/2024 >months.csv
    refuses 'days.csv|months.csv' csvmerge -k d days.csv months.csv
}

@test "settling: a live pipe is held only until a value settles it, with a notice meanwhile" {
    hold_open live
    start_job sh -c 'exec csvresample --time d --thin 1d live >out'
    lines d 03/04/2024 >&"$held"
    eventually grep -q 'waiting for a value' errors
    lines 25/04/2024 >&"$held"
    eventually grep -qx 25/04/2024 out
    gives d 03/04/2024 25/04/2024 <out
}

@test "settling: a computed number has its own column's decimal mark" {
    lines 'k;comma;point' 'a;1;1' 'a;2;2' 'b;1,25;1.25' >in.csv
    csvgroup -k k --agg mean:comma,mean:point in.csv | gives 'k;comma_mean;point_mean' 'a;1,5;1.5' 'b;1,25;1.25'
    csvgroup -k k --agg mean:comma < <(cat in.csv) | gives 'k;comma_mean' 'a;1,5' 'b;1,25'
    lines 'k;v' 'a;1.250' 'a;0,5' | csvgroup -k k --agg sum:v | gives 'k;v_sum' 'a;1250,5'
}
