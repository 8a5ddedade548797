load helpers

# of LIST VALUE...: the aggregates of one group.
of() {
    { lines k,v && printf 'a,%s\n' "${@:2}"; } | csvgroup -k k --agg "$1" | tail -n +2 | cut -d, -f2-
}

@test "agg: names, counts and empty values" {
    lines 'k,"v,w",x' a,1, a,NA, a,3, '"b",,' | csvgroup -k k --agg 'count,count:v,w,mean:v,w,p95:2,sum:x' |
        gives 'k,count,"v,w_count","v,w_mean","v,w_p95",x_sum' a,3,2,2,2.9, b,1,0,,,
    refuses 'unknown function .average.' of average:v 1
    refuses "no column 'w'" of wmean:v:w 1
}

@test "agg: sums are exact to 38 digits, and close beyond" {
    of sum:v 0.1 0.2 -0.30 | gives 0
    of sum:v 12345678901234567890123456789012345.678 0.001 | gives 12345678901234567890123456789012345.679
    # shellcheck disable=SC2016 # a currency sign
    of sum:v 1e3 '"$1,200.50"' '(0.25)' 1e-20 | gives 2200.25000000000000000001
    of sum:v 1e300 1 -1e300 | gives 1
    of sum:v 9e37 9e37 9e37 0.5 | gives 2.7e+38
    of sum:v,max:v 1 inf | gives inf,inf
}

@test "agg: computed numbers have 15 digits and no trailing zeros" {
    of mean:v 1 1 2 | gives 1.33333333333333
    of mean:v -0.00002 0 0 | gives -0.00000666666666666667
    of mean:v 999999999999999.9 | gives 1000000000000000
    of stddev:v 1000000000.1 1000000000.2 1000000000.3 | gives 0.1
    of stddev:v 5 | gives ''
    of p0:v,p25:v,median:v,p99.9:v,p100:v 4 1 3 2.0 | gives 1,1.75,2.5,3.997,4
    of median:v 1700000000000000001 1700000000000000002 | gives 1700000000000000001.5
    lines 'k;v' 'a;1,5' 'a;2' | csvgroup -k k --agg mean:v | gives 'k;v_mean' 'a;1,75'
    lines k,v 'a,"1,5"' a,2 | csvgroup -k k --agg mean:v --decimal , | gives k,v_mean 'a,"1,75"'
}

@test "agg: min, max, first and last keep the spelling, and take times and text" {
    of min:v,max:v 010 '"9.50"' 1e2 | gives 9.50,1e2
    of min:v,max:v '2 Jan 2024 0:00 GMT' 2023-12-31T23:00-05:00 2024-01-01T00:00Z | gives 2024-01-01T00:00Z,'2 Jan 2024 0:00 GMT'
    of first:v,last:v '' '"x,y"' 'a value of well over thirty-two bytes' '' | gives '"x,y",a value of well over thirty-two bytes'
    refuses 'mixes plain numbers with dates' of min:v 1 2024-01-01
    refuses 'not a number' of max:v pear
}

@test "agg: seeded values agree with exact fractions, in memory and spilled" {
    python3 "$ROOT/tests/models/aggregates.py"
    no_temporary_files
}

@test "group: --head, --tail and --groups" {
    lines k,v a,1 a,2 a,3 , b,4 c,5 c,6 >in.csv
    csvgroup -k k --head 1 in.csv | gives k,v a,1 b,4 c,5
    csvgroup -k k --tail 2 in.csv | gives k,v a,2 a,3 b,4 c,5 c,6
    csvgroup -k k --tail 0 in.csv | gives k,v
    csvgroup -k k --groups 3-,2 in.csv | gives k,v b,4 c,5 c,6
    csvgroup -k k --groups 1 --agg sum:v in.csv | gives k,v_sum a,6
    numbered 90000 1 >one.csv
    csvgroup -k k --tail 40000 -S 1K one.csv | tail -n +2 | cmp - <(tail -n 40000 one.csv)
}

@test "group: a row of blank fields is no record, however they are written" {
    for row in ',' ' ,' $'\t,' '"",' '" ",' $'"\t",""'; do
        lines a,b x,1 x,1 x,1 "$row" | csvgroup -k b --agg count | gives b,count 1,3
    done
}

@test "group: --groups stops reading" {
    { lines k 1 2 && yes 3 || true; } | timeout 20 csvgroup -k k --groups 2 | gives k 2
}

# shellcheck disable=SC2016
@test "group: --exec gets each group, with its key as data" {
    lines 'k,n' '$(touch hit),1' '"a""b",2' '"a""b",3' >in.csv
    csvgroup -k k:s --exec 'printf "%s " "$CSV_KEY1"; wc -l' in.csv -o out
    gives '$(touch hit) 2' 'a"b 3' <out
    [ ! -e hit ]
    TZ=Asia/Tokyo csvgroup -k k:s --tz UTC --groups 1 --exec 'echo $TZ' in.csv | gives Asia/Tokyo
    refuses 'status 7 on group 1' csvgroup -k k:s --exec 'exit 7' in.csv
}

@test "group: disorder is an error, and leaves -o alone" {
    lines k a b a >in.csv
    refuses 'in.csv:4: .*csvxsort -k k in.csv' csvgroup -k k --agg count -o out in.csv
    [ ! -e out ]
}

@test "exec: a failure names the whole key" {
    lines a,b x,1 x,2 >in.csv
    refuses "group 2 \\('x,2'\\)" csvgroup -k a,b --groups 2 --exec 'exit 3' in.csv
}

@test "agg: a computed number never reads two ways" {
    lines 'k;v' 'a;1,25' 'a;1,50' 'b;-100,125' 'c;0,125' 'd;1000,125' 'e;1,12' >in.csv
    csvgroup -k k --agg mean:v --decimal , in.csv | tee means |
        gives 'k;v_mean' 'a;1,3750' 'b;-100,1250' 'c;0,125' 'd;1000,125' 'e;1,12'
    csvgroup -k k --agg sum:v_mean --groups 1 --decimal , means | gives 'k;v_mean_sum' 'a;1,3750'
    lines 'k;v' 'a;1.25' 'a;1.50' | csvgroup -k k --agg mean:v,p50:v | gives 'k;v_mean;v_p50' 'a;1.3750;1.3750'
    lines k,v a,1.25 a,1.50 | csvgroup -k k --agg mean:v | gives k,v_mean a,1.375
    lines k,v 'a,"1,25"' 'a,"1,50"' | csvgroup -k k --agg mean:v --decimal , | gives k,v_mean 'a,"1,3750"'
    lines 't;v' '1.13;1' | csvresample --time t --every 0.125 --agg count | gives 't;count' '1.1250;1'
}

@test "agg: items may be named" {
    lines k,v,a=b x,1,5 x,3,6 >in.csv
    csvgroup --by k --agg 'hits=count, m =avg:v,var:v,sum:a=b,"n, all=count:v",p=ohlc:v' in.csv |
        gives 'k,hits,m,v_var,a=b_sum,"n, all",p_open,p_high,p_low,p_close' x,2,2,2,11,2,1,3,1,3
    refuses 'no name' csvgroup --agg =count in.csv
}

@test "group: with no key, the input is one group" {
    lines v 0.2 0.1 >in.csv
    csvgroup --agg count,sum:v in.csv | gives count,v_sum 2,0.3
    csvgroup --tail 1 in.csv | gives v 0.1
    lines v | csvgroup --agg count,sum:v | gives count,v_sum 0,
    lines v | csvgroup --agg sum:v | gives v_sum '""'
    refuses 'status 3 on group 1' csvgroup --exec 'exit 3' in.csv
}

@test "agg: distinct compares values without their quotes" {
    lines k,v a,1 'a,"1"' a,1.0 a, 'a,"x""y"' 'a,x"y' b, c,1 | csvgroup -k k --agg distinct:v |
        gives k,v_distinct a,3 b,0 c,1
}

@test "agg: distinct is exact in any memory" {
    awk 'BEGIN { print "k,v"; for (n = 0; n < 150000; n++) print (n < 120000 ? 0 : int(n / 7)) ",u" n * 7919 % 70001 % (n < 120000 ? 70001 : 5) }' >in.csv
    tail -n +2 in.csv | sort -u | cut -d, -f1 | sort -n | uniq -c | awk '{ print $2 "," $1 }' >wanted
    for options in '-j 1' '-j 3 -S 1K' '-j 2 -S 4M'; do
        # shellcheck disable=SC2086
        csvgroup $options -k k --agg distinct:v in.csv | tail -n +2 | cmp - wanted
    done
    awk 'BEGIN { print "id,t,v"; for (n = 0; n < 60000; n++) print n % 2 "," n "," n % 20002 }' |
        csvresample --interleaved -S 100K -k id --time t --every 100000 --agg distinct:v |
        gives id,t,v_distinct 0,0,10001 1,0,10001
    no_temporary_files
}

@test "agg: NA is empty only if --na lists it, or its column begins with a number or a time" {
    lines k,c,n,t,none a,,,,NA a,NA,NA,null,NA a,ZA,5,2024-01-31,NA a,7,x,NA,NA >in.csv
    csvgroup --agg count:c,first:c,distinct:c,count:n,first:n,last:t,count:none,sum:none in.csv |
        tail -n 1 | gives 3,NA,3,2,5,2024-01-31,4,
    csvgroup --na NA --agg count:c,first:c,first:t,count:none in.csv | tail -n 1 | gives 2,ZA,null,0
}

@test "agg: the value that decides about NA may be far on, in a file or a pipe" {
    awk 'BEGIN { print "k,n,c"; for (i = 0; i < 200000; i++) print int(i / 9) (i < 50000 ? ",," : ",NA,NA") }' >a.csv
    awk 'BEGIN { print "k,n,c\n30000,1,x"; for (i = 0; i < 100000; i++) print "30000,x,1" }' >b.csv
    for jobs in 1 4; do
        counts() { csvgroup -j $jobs -S 1M --agg count:n,count:c "$@" | gives n_count,c_count 100001,250001; }
        counts a.csv b.csv
        counts <(cat a.csv) <(cat b.csv)
        tail -n +2 b.csv | cat a.csv - | counts
    done
    no_temporary_files
}
