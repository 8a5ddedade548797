load helpers

teardown() {
    kill_job
}

@test "gap: sessions agree with a plain model, sorted, interleaved and in any order" {
    python3 "$ROOT/tests/models/windows.py" sessions
}

@test "gap: a step of just the gap continues a session, and times keep their spelling" {
    lines v,t,s a,2024-05-01T08:00Z,10 a,2024-05-01T10:10+02:00,20 a,2024-05-01T08:20:00.5Z,5 |
        csvresample --by v --time t --gap 10min --agg mean:s |
        gives v,start,end,duration,s_mean a,2024-05-01T08:00Z,2024-05-01T10:10+02:00,600,15 \
            a,2024-05-01T08:20:00.5Z,2024-05-01T08:20:00.5Z,0,5
}

@test "gap: the duration is in seconds, or in the column's unit if the gap has none" {
    lines t 1700000000000 1700000001500 >ms.csv
    csvresample --time t --gap 2s ms.csv | gives start,end,duration 1700000000000,1700000001500,1.5
    csvresample --time t --gap 2000 --epoch ms ms.csv | gives start,end,duration 1700000000000,1700000001500,1500
    lines 'd;c' '2024-01-01;23:59' '2024-01-02;0:01' | csvresample --time d,c --gap 5min |
        gives 'start;end;duration' '2024-01-01 23:59;2024-01-02 0:01;120'
    lines t 2024-10-27T02:{10,50,10} | csvresample --time t --tz Europe/Berlin --gap 1h | cut -d, -f3 | gives duration 3600
}

@test "gap: it is a mode of its own" {
    refuses 'give one of' csvresample --time t --gap 1 --every 1
    refuses 'go with --every' csvresample --time t --gap 1 --agg count --fill 0
}

@test "gap: interleaved, a session is printed once the clock has passed it" {
    local held
    hold_open live
    start_job csvresample --interleaved --by k --time t --gap 10 live >out
    lines k,t a,0 b,1 a,2 c,12 >&"$held"
    eventually grep -q ^b out
    gives k,start,end,duration b,1,1,0 <out
}

@test "gap: interleaved, idle ids are forgotten, and too many open ones spill" {
    awk 'BEGIN { print "k,t"; for (n = 0; n < 120000; n++) print (n % 3 ? int(n / 3) : "always") "," n }' >in.csv
    csvresample -S 1M --interleaved --by k --time t --gap 5 --agg count,median:t in.csv | csvxsort -k k |
        cmp - <(csvxsort -k k in.csv | csvresample --by k --time t --gap 5 --agg count,median:t)
    awk 'BEGIN { print "k,t"; for (n = 0; n < 60000; n++) print int(rand() * 20000) "," int(n / 2) }' >in.csv
    for gap in 6000 999999; do
        set -- csvresample --interleaved --by k --time t --gap $gap --agg count,median:t,first:t in.csv
        "$@" -S 1M | cmp - <("$@")
    done
    no_temporary_files
}

@test "gap: --sort gives the bytes of sorting first, with ties, and records too odd to bundle" {
    awk 'BEGIN { print "s,k,t,v"; split("|.0|.5|.0000000001", ends, "|")
        for (n = 0; n < 30000; n++) printf "%s,%s,%d%s,%s\n", n % 97 ? "\"x," n "\"" : sprintf("%0300d", n),
            n % 2 ? "big" : int(rand() * 200), rand() * 4000 - 2000, ends[int(rand() * 4) + 1],
            n % 11 ? n % 13 ? n / 4 : "" : n % 2 ? "$3" : "123456789012345678901.5" }' >in.csv
    for by in '' k; do
        set -- csvresample ${by:+--by "$by"} --time t --gap 0.5 --agg count,sum:v,max:v,median:v,first:s,last:s,distinct:s
        csvxsort -k "${by:+k,}t:n" in.csv | "$@" >expected
        "$@" --sort in.csv | cmp - expected
        "$@" --sort -S 1M -j 3 in.csv | cmp - expected
    done
    lines t 1700000000 1700000001 5 >bad.csv
    refuses 'bad.csv:4: .*not in the unit' csvresample --sort --time t --gap 1s bad.csv
}
