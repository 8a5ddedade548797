#!/usr/bin/env bats
# However the pipeline cuts the work, the output and the first fault are the same.
# shellcheck disable=SC2086 # options are split on purpose

load helpers

# series SEED: sorted by k and t. Groups have from one record to many blocks of them.
series() {
    awk -v seed="$1" 'BEGIN { srand(seed); print "k,t,v,note"
        for (k = 0; k < 300; k++) {
            rows = rand() < 0.02 ? 6000 : int(rand() * rand() * 60)
            for (t = n = 0; n < rows; n++)
                printf "%d,%d,%d,%s\n", k, t += int(rand() * 9), rand() * 99, rand() < 0.01 ? "\"a\nb\"" : "x"
        } }'
}

# agree COMMAND...: with blocks of any size on any number of threads, it gives what one thread does.
agree() {
    local options status=0
    "$@" -j 1 >expected 2>expected-errors || status=$?
    for options in '-j 2 -S 1M' '-j 16 -S 32M' '-j 3'; do
        { "$@" $options >out 2>errors && [ $status = 0 ]; } || [ $? = $status ]
        [ $status = 2 ] || cmp out expected
        cmp errors expected-errors
    done
    [ -s expected ] || [ -s expected-errors ]
}

@test "pipeline: groups and buckets of any size" {
    series 1 >in.csv
    agree csvgroup -k k --agg count,sum:v,median:v in.csv
    awk -F, 'NF == 4 && NR > 1 { count[$1]++ } END { for (k in count) print k "," count[k] }' in.csv | sort -n |
        cmp - <(tail -n +2 expected | cut -d, -f1,2)
    agree csvgroup -k k --tail 2 in.csv
    for mode in '--every 20 --agg count,last:note' '--every 50 --keep last' '--every 3 --agg mean:v --fill linear' \
        '--thin 30' '--lttb 9 --value v'; do
        agree csvresample --by k --time t $mode in.csv
        csvresample --by k --time t $mode -j 4 -S 8M < <(cat in.csv) | cmp - expected
    done
}

@test "pipeline: two inputs whose groups differ in size" {
    series 2 >left.csv
    series 3 >right.csv
    agree csvmjoin -k k,t --type full left.csv right.csv
    agree csvmjoin -k k:s,t:n --type anti --sort left.csv right.csv
    agree csvrecon -k k left.csv right.csv
    csvrecon -k k -j 4 -S 8M <(cat left.csv) - < <(cat right.csv) | cmp - expected || [ "${PIPESTATUS[*]}" = '1 0' ]
}

@test "pipeline: the fault reported is the first in the input, after the same rejects" {
    series 4 >good.csv
    for faults in '20000s/,[0-9]*,/,0,/; 20400s/,x$/,"x"y/' '20000s/,x$/,"x"y/; 20400s/^[0-9]*/0/' \
        '20000s/^[0-9]*/0/; 20400s/,[0-9]*,/,soon,/'; do
        sed "$faults" good.csv >in.csv
        agree csvresample --by k --time t --every 20 --agg count in.csv
        grep '^csvresample: in.csv:20000: ' errors
    done
    sed '1~997s/,[0-9]*,x$/,many,x/; 20000s/,[0-9]*,/,0,/' good.csv >in.csv
    for jobs in 1 5; do
        refuses ':20000: ' csvresample -j $jobs -S 8M --by k --time t --every 20 --agg sum:v --rejects bad$jobs in.csv
    done
    cmp bad1 bad5
    [ "$(tail -n 1 bad1 | cut -d, -f2)" = 19941 ]
}

@test "pipeline: a second spelling is found wherever the work is cut" {
    { lines k,n && seq -f %.0f,1 30000; } >right.csv
    for key in $(seq 1000 97 3000); do
        sed "s/^$key,1/&\n$key.0,1/" right.csv >left.csv
        refuses "'$key.0'" csvmjoin -j 3 -S 1M -k k,n left.csv right.csv
    done
}

@test "pipeline: records longer than a block, among short ones" {
    awk 'BEGIN { for (long = "x\n"; length(long) < 700000;) long = long long
        print "k,v"; for (n = 0; n < 90000; n++) print n "," (n % 20000 == 999 ? "\"" long "\"" : 1) }' >in.csv
    agree csvgroup -k k --head 1 in.csv
    cmp expected in.csv
}
