# --sort in csvgroup and csvresample gives the bytes of sorting first, in any memory.

load helpers

BUDGETS=('' '-j 1' '-S 1M -j 2' '-S 6M -j 5')
EVERY_AGGREGATE=count,count:s,distinct:s,sum:v,mean:v,wmean:v:w,var:v,stddev:v,p90:v,ohlc:v,first:s,last:s

# table SEED ROWS GROUPS: skewed ids in both cases, tied times, and equal values spelled apart.
table() {
    awk -v seed="$1" -v rows="$2" -v groups="$3" 'BEGIN {
        srand(seed)
        split("|NA|x|\"a,b\"|\"two\nlines\"|\"x\"|a text that is too long for a small spelling", texts, "|")
        print "unused,k,t,v,w,s"
        for (i = 0; i < rows; i++) {
            v = rand() < 0.2 ? "" : int(rand() * 20) - 5 substr(".000", 1, rand() < 0.5 ? 0 : 2 + int(rand() * 2))
            printf "%d,%s%d,%d,%s,%d,%s\n", i, rand() < 0.3 ? "K" : "k", rand() ^ 4 * groups,
                rand() * 400 - 100, v, rand() * 9, texts[1 + int(rand() * 7)]
        }
    }'
}

# agrees KEYS COMMAND...: on in.csv, from a file and from a pipe.
agrees() {
    local budget
    csvxsort -k "$1" in.csv >sorted.csv
    "${@:2}" sorted.csv >want
    [ "$(wc -l <want)" -gt 1 ]
    for budget in "${BUDGETS[@]}"; do
        # shellcheck disable=SC2086 # several options
        "${@:2}" --sort $budget in.csv | cmp - want
    done
    "${@:2}" --sort -S 2M < <(cat in.csv) | cmp - want
    no_temporary_files
}

@test "csvgroup: every aggregate, with few groups and with too many" {
    for groups in 3 500 40000; do
        table "$groups" 40000 "$groups" >in.csv
        agrees k:i csvgroup -k k:i --agg "$EVERY_AGGREGATE"
        agrees w:nr,k csvgroup -k w:nr,k --agg count,min:v,last:s
    done
}

@test "rows keep their values through the sort, at each size where their form changes" {
    awk 'BEGIN {
        srand(8); print "k,pad,v,t,s"
        n = split("0 -1 127 128 -128 -129 32767 -32769 8388608 0.5 -0.000000000000001 1e-16 1e3 " \
            "9223372036854775807 -9223372036854775808 9223372036854775808 1234567890123456789012", v)
        for (long = "x"; length(long) < 300;) long = long long
        for (i = 0; i < 30000; i++) {
            k = int(rand() * 12000)
            printf "%s%d,%s,%s,%d,%s\n", k % 3 ? substr(long, 1, k % 7 ? 1 : k % 270) : "", k,
                substr(long, 1, rand() * 270), i % 9 ? v[1 + i % n] : "", rand() * 9 - 3,
                substr(long, 1, rand() ^ 8 * 270)
        }
    }' >in.csv
    agrees k csvgroup -k k --agg count:s,sum:v
    agrees k csvgroup -k k --agg min:v,first:s,sum:t,distinct:s,last:v
    agrees k csvgroup -k k --head 1
    agrees k,t:t csvresample -k k --time t --gap 2 --agg sum:v,max:v,last:s
    agrees k,t:t csvwindow --by k --time t --add a=sum:v:2,b=lag:s,c=max:v:2
}

@test "a chunk of more tiny rows than one sort buffer holds stays in order" {
    awk 'BEGIN { print "k,v"; for (i = 0; i < 1300000; i++) print i % 2 "," i % 7 }' >in.csv
    csvgroup --sort -S 1G -j 1 -k k --tail 3 in.csv | gives k,v 0,3 0,5 0,0 1,4 1,6 1,1
}

@test "csvgroup: the other actions, and a grand total" {
    table 4 30000 300 >in.csv
    agrees k csvgroup -k k --head 2
    agrees k:i csvgroup -k k:i --tail 3
    agrees k csvgroup -k k --groups 2,5-7
    agrees k csvgroup -k k --groups 3-4 --agg sum:v
    agrees w csvgroup -k w --exec cksum
    agrees unused:n csvgroup --agg "$EVERY_AGGREGATE"
}

@test "csvresample: every mode" {
    for groups in 2 5000; do
        table "$groups" 30000 "$groups" >in.csv
        agrees k,t:t csvresample -k k --time t --every 50 --agg "$EVERY_AGGREGATE"
        agrees k:i,t:t csvresample -k k:i --time t --every 50 --agg ohlc:v --fill previous
    done
    agrees t:t csvresample --time t --every 7 --origin 3 --agg ohlc:v,last:s
    agrees k,t:t csvresample -k k --time t --every 50 --keep last
    agrees k,t:t csvresample -k k --time t --thin 20
    agrees w,t:t csvresample -k w --time t --lttb 9 --value v
}

@test "csvresample: dates, zones, and a label that the earliest record decides" {
    lines t,v 2024-03-31T05:10,1 2024-01-02,2 2024-03-31T00:10,3 2024-01-02T07:00,4 >in.csv
    agrees t:t csvresample --time t --every 1d --agg first:v,count
    agrees t:t csvresample --time t --every 1mo --agg first:v,count
    agrees t:t csvresample --time t --every 6h --tz Europe/Berlin --agg first:v,count
    lines t,v 2024-01-01T10:00,1 2024-01-01,2 2024-01-01T00:00,3 >in.csv
    agrees t:t csvresample --time t --every 1d --agg count
}

@test "sums that are not exact are added in input order" {
    awk 'BEGIN {
        srand(5); print "k,v"
        for (i = 0; i < 60000; i++)
            print i % 3 "," (i < 30000 ? int(rand() * 1e6) : int(rand() * 2e6 - 1e6) "e" int(rand() * 90 - 45))
    }' >in.csv
    agrees k csvgroup -k k --agg sum:v,var:v,wmean:v:v
}

@test "more runs than one merge takes, and records longer than a block" {
    awk 'BEGIN {
        srand(6); print "k,v"; for (long = "x"; length(long) < 400000;) long = long long
        for (i = 0; i < 250000; i++) print int(rand() * 999) "," (i % 20000 ? i : long)
    }' >in.csv
    agrees k csvgroup -k k --tail 200
}

@test "no records" {
    lines k,v | csvgroup --sort -k k --agg count | gives k,count
    lines k,v | csvgroup --sort --agg count | gives count 0
    lines t,v | csvresample --sort --time t --every 1 --agg count | gives t,count
}

@test "faults and rejects name the user's file and line" {
    lines k,v c,1 '"b' '",2' >a.csv
    lines k,v z,3 a,oops >b.csv
    refuses 'b.csv:3: .oops' csvgroup --sort -k k --agg sum:v a.csv b.csv
    csvgroup --sort -k k --agg sum:v --rejects bad.csv a.csv b.csv | gives k,v_sum '"b' '",2' c,1 z,3
    grep -q '^b.csv,3,' bad.csv
    # These are found only after the sort.
    lines k,v z,5% '"b' '",2' a,1 z,€6 >c.csv
    refuses 'c.csv:6: column .v. has both' csvgroup --sort -k k --agg sum:v c.csv
    lines t 1700000000 2100000000 1700000001 >d.csv
    refuses 'd.csv:3: .* not in the unit' csvresample --sort --time t --every 1h --agg count d.csv
}

@test "a column in doubt is settled once, by any of its values" {
    lines t,v 03/04/2024,1 25/03/2024,2 01/04/2024,4 |
        csvresample --sort --time t --every 1mo --agg sum:v | gives t,v_sum 2024-03-01,2 2024-04-01,5
}

@test "the error about disorder names --sort" {
    lines k 2 1 >in.csv
    refuses 'give --sort' csvgroup -k k --head 1 in.csv
    refuses 'give --sort' csvresample --time k --thin 1 in.csv
    refuses 'drop --interleaved' csvresample --time k --thin 1 --sort --interleaved in.csv
}

@test "--interleaved: ids that outgrow the memory change nothing" {
    table 7 100000 1000000 | csvxsort -k t:t >in.csv
    for mode in '--thin 300' '--every 200' '--every 200 --keep last' "--every 200 --agg $EVERY_AGGREGATE"; do
        # shellcheck disable=SC2086 # several options
        set -- csvresample -k k:i --time t --interleaved $mode in.csv
        "$@" -S 2G >want
        "$@" -S 1M | cmp - want
        refuses no-such-folder "$@" -S 1M -T no-such-folder # so they did spill
    done
    no_temporary_files
}

@test "one currency is added up in any order, and times before the origin find their buckets" {
    awk 'BEGIN { srand(8); print "t,v"; for (i = 0; i < 30000; i++) printf "%.1f,€%d\n", rand() * 90 - 45, i % 97 }' >in.csv
    agrees t:t csvresample --time t --every 0.3 --agg sum:v,ohlc:v
}

@test "a key that travels without its record is printed as it was" {
    printf 'k,v\n" a",1\na ,2\n"a,""b",3\n\001z,4\n007,5\n,6\nMay,7\n１２,8\n"x\ny",9\né,1\nNA,2\n a,3\n1x,4\n' >in.csv
    agrees k csvgroup -k k --agg count,sum:v
    table 9 60000 900000 >in.csv
    agrees k csvgroup -k k --agg count,sum:v
}

@test "csvgroup: counts of more keys than a table takes, plain or not" {
    awk 'BEGIN {
        srand(9); print "k,v"; split("|\"a,b\"|\"x\"|x|NA|\001y", odd, "|")
        for (long = "x"; length(long) < 100000;) long = long long
        for (i = 0; i < 150000; i++)
            print (i % 30000 == 29999 ? long : i < 50000 || i % 50 ? int(rand() ^ 2 * 90000) : odd[1 + int(rand() * 6)]) ",1"
    }' >in.csv
    agrees k csvgroup -k k --agg count
}

@test "csvgroup: counts of over a million short keys, in ample memory" {
    awk 'BEGIN {
        print "k"
        for (i = 0; i < 1500000; i++) printf "%c%c%c\n", 97 + i % 26, 48 + i % 73, 48 + i % 71
    }' >in.csv
    csvxsort -k k in.csv | csvgroup -k k --agg count >want
    csvgroup --sort -S 2G -j 1 -k k --agg count in.csv | cmp - want
}

@test "csvresample: more buckets than a table takes, with ids that travel without their records" {
    awk 'BEGIN {
        srand(3); split("a|\"b,c\"|7|007||\"say \"\"x\"\"\"|2024-01-01", ids, "|"); print "note,k,t,v"
        for (i = 0; i < 60000; i++)
            printf "a note that nothing needs,%s,%d,%d.%s\n", ids[1 + int(rand() * 7)], rand() * 50000, rand() * 5, i % 2 ? "5" : "50"
    }' >in.csv
    for aggregates in count,mean:v max:v,last:v; do
        agrees k,t:t csvresample --by k --time t --every 2 --agg $aggregates
        agrees t:t csvresample --time t --every 2 --agg $aggregates
    done
}

@test "csvresample: the message names the time that is unlike the file's first, wherever it would sort" {
    lines k,t,v b,1700000000,1 b,1700000900,2 a,5,3 >in.csv
    for aggregates in count max:v; do
        refuses "in.csv:4: '5' in column 't' is not in the unit" \
            csvresample --sort --by k --time t --every 5min --agg $aggregates in.csv
    done
}
