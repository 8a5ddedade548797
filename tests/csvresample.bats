load helpers

teardown() {
    kill_job
}

# buckets TIME... -- OPTION...: each bucket's label and count.
buckets() {
    local times=()
    while [ "$1" != -- ]; do
        times+=("$1")
        shift
    done
    lines t "${times[@]}" | csvresample --time t --agg count "${@:2}" | tail -n +2
}

@test "thin: strictly more than the duration after the last one kept, for each id" {
    lines id,t a,0 a,10 '"a",11' a,21 a,21.5 b,22 | csvresample --by id --time t --thin 10 | gives id,t a,0 '"a",11' a,21.5 b,22
    lines t '2024-01-01 00:00' 2024-01-01T01:05+01:00 2024-01-01T00:05:00.000000001Z |
        csvresample --time t --thin 5min --tz UTC | gives t '2024-01-01 00:00' 2024-01-01T00:05:00.000000001Z
    lines t 2024-01-31 2024-02-29 2024-03-01 | csvresample --time t --thin 1mo | gives t 2024-01-31 2024-03-01
    lines t 1 1 2 | csvresample --time t --thin 0 | gives t 1 2
}

@test "resample: disorder names the line and a command that mends it" {
    lines 'id;t' 'a;2' 'b;1' 'a;3' >'my file.csv'
    refuses "my file.csv:4: .*--interleaved.*csvxsort -k id,t:t --tz UTC 'my file.csv'" csvresample --by id --time t --thin 1 --tz UTC 'my file.csv'
    refuses 'my file.csv:3: .*csvxsort -k t:t ' csvresample --by id --time t --thin 1 --interleaved 'my file.csv'
    refuses 'stdin:3: .*out of order' csvresample --time t --every 5 < <(lines t 2 1)
}

@test "resample: bad values name the line, the column and a remedy, or are set aside" {
    lines t,v 1,2 ,3 , 2,x 3,4 >in.csv
    refuses "in.csv:3: .*column 't' is an empty time" csvresample --time t --thin 1 in.csv
    refuses "stdin:2: 'x' in column 'v' is not a number.*--na" csvresample --time t --every 1 --agg sum:v < <(lines t,v 1,x)
    csvresample --time t --every 9 --agg sum:v --rejects bad.csv in.csv | gives t,v_sum 0,6
    cut -d, -f2 bad.csv | gives 3 5
    refuses 'mixes plain numbers with dates' csvresample --time t --thin 1s < <(lines t 1700000000 2024-01-01)
    refuses 'needs a unit' csvresample --time t --thin 5 < <(lines t 2024-01-01)
}

@test "resample: an epoch's unit is never guessed" {
    buckets 1700000000123456789 -- --every 1ms | gives 1700000000123000000,1
    buckets 1700000000123456 -- --every 1d | gives 1699920000000000,1
    buckets 86400000 -- --every 1mo --epoch ms | gives 0,1
    refuses '--epoch.*--time-format' buckets 999999999 -- --every 1s
    refuses 'stdin:3: .*--epoch' buckets 1700000000 1700000000000 -- --every 1s
    buckets 202401311234 -- --every 1h --time-format %Y%m%d%H%M | gives 2024-01-31T12:00:00,1
}

@test "every: origins, weeks, months and years" {
    buckets 2024-01-03 2024-01-07 2024-01-08 -- --every 1w | gives 2024-01-01,2 2024-01-08,1
    buckets 1999-12-31 2000-05-31 2000-06-01 -- --every 5mo | gives 1999-08-01,1 2000-01-01,1 2000-06-01,1
    buckets '2024-06-01 12:00' -- --every 1y | gives 2024-01-01T00:00:00,1
    buckets 2000-01-03T06:59 2000-01-03T07:00 -- --every 7h | gives 2000-01-03T00:00:00,1 2000-01-03T07:00:00,1
    buckets 2024-01-02T09:29 2024-01-02T09:30 -- --every 1d --origin 2024-01-01T09:30 | gives 2024-01-01T09:30:00,1 2024-01-02T09:30:00,1
    buckets -0.3 0.3 -- --every 0.25 --origin 0.1 | gives -0.4,1 0.1,1
    buckets 2024-01-01T00:00:00.7Z -- --every 500ms | gives 2024-01-01T00:00:00.500Z,1
    buckets 2000-01-03T01:31 -- --every 1h30min | gives 2000-01-03T01:30:00,1
}

@test "every: days follow the zone through a half-hour change and a skipped midnight" {
    buckets 2023-09-30T13:29:59Z 2023-09-30T13:30:00Z 2023-10-01T12:59:59Z 2023-10-01T13:00:00Z -- --every 1d --tz Australia/Lord_Howe |
        gives 2023-09-30T00:00:00+10:30,1 2023-10-01T00:00:00+10:30,2 2023-10-02T00:00:00+11:00,1
    buckets 2018-11-04T02:59:59Z 2018-11-04T03:00:00Z 2018-11-05T02:00:00Z -- --every 1d --tz America/Sao_Paulo |
        gives 2018-11-03T00:00:00-03:00,1 2018-11-04T01:00:00-02:00,1 2018-11-05T00:00:00-02:00,1
    buckets 2021-10-31T00:30Z 2021-10-31T01:30Z -- --every 1h --tz Europe/Berlin | gives 2021-10-31T02:00:00+02:00,1 2021-10-31T02:00:00+01:00,1
    refuses 'stdin:3: .*--tz' buckets 2024-01-01T00:00Z 2024-01-02T00:30+01:00 -- --every 1d
}

@test "every: --keep takes each bucket's first or last record" {
    lines id,t a,1 a,2 a,10 b,11 b,12 >in.csv
    csvresample --by id --time t --every 10 in.csv | gives id,t a,1 a,10 b,11
    csvresample --by id --time t --every 10 --keep last in.csv | gives id,t a,2 a,10 b,12
}

@test "every: --fill adds the empty buckets within each id" {
    lines id,t,v a,0,1 a,30,2.5 b,50,7 >in.csv
    fill() { csvresample --by id --time t --every 10 --agg count,sum:v,last:v --fill "$1" in.csv | sed -n 3,4p; }
    fill empty | gives a,10,0,, a,20,0,,
    fill previous | gives a,10,0,,1 a,20,0,,1
    fill linear | gives a,10,0,,1.5 a,20,0,,2
    fill text:n,a | gives 'a,10,0,"n,a","n,a"' 'a,20,0,"n,a","n,a"'
    buckets 2011-12-29 2011-12-31 2012-01-02 -- --every 1d --fill 0 --tz Pacific/Apia | gives 2011-12-29,1 2011-12-31,1 2012-01-01,0 2012-01-02,1
}

@test "every: bars and a weighted mean from interleaved ticks" {
    lines t,s,p,n 1,b,10.0,1 2,a,5,1 3,b,12.50,3 4,b,9,0 61,b,8,2 |
        csvresample --by s --time t --every 60 --interleaved --agg ohlc:p,wmean:p:n |
        gives s,t,p_open,p_high,p_low,p_close,p_wmean a,0,5,5,5,5,5 b,0,10.0,12.50,9,9,11.875 b,60,8,8,8,8,8
}

@test "interleaved: the same rows as sorted input gives, at any -S" {
    generate ticks 30000 >in.csv
    for mode in '--thin 7s' '--every 1min' '--every 1min --keep last' '--every 2min --agg count,median:price,stddev:size,last:time'; do
        # shellcheck disable=SC2086
        csvxsort -k symbol,time in.csv | csvresample --by symbol --time time $mode | csvxsort -k time,symbol >wanted
        for memory in 1K 256M; do
            # shellcheck disable=SC2086
            csvresample --by symbol --time time $mode --interleaved -S $memory in.csv | cmp - wanted
        done
    done
}

@test "interleaved: idle ids are forgotten, and too many busy ones spill" {
    { lines id,t && seq 150000 | sed 's/.*/&,&/'; } >in.csv
    csvresample --by id --time t --thin 5 --interleaved -S 1K in.csv | cmp - in.csv
    csvresample --by id --time t --every 5 --interleaved -S 1K in.csv | cmp - in.csv
    csvresample --by id --time t --thin 999999 --interleaved -S 1K in.csv | cmp - in.csv
}

@test "interleaved: rows appear while the input is still open" {
    hold_open input
    for jobs in 1 2; do
        start_job csvresample -j $jobs --by id --time t --every 10 --agg count --interleaved input >out
        lines id,t a,1 a,2 b,11 >input
        eventually grep -qx a,0,2 out
        lines b,25 >input
        eventually grep -qx b,10,1 out
        # shellcheck disable=SC2154 # start_job sets it
        kill "$job"
        job_ends 143
    done
}

@test "lttb: keeps the ends and the peaks, also when it spills" {
    lines t,v 0,0 1,1 2,9 3,1 4, 5,0 6,-7 7,0 8,1 | csvresample --time t --lttb 4 --value v | gives t,v 0,0 2,9 6,-7 8,1
    lines id,t,v a,0,0 b,0,1 b,1,1 b,2,1 | csvresample --by id --time t --lttb 5 --value v | gives id,t,v a,0,0 b,0,1 b,1,1 b,2,1
    generate ticks 40000 >in.csv
    csvresample --time time --lttb 100 --value price in.csv >wanted
    [ "$(wc -l <wanted)" = 101 ]
    csvresample --time time --lttb 100 --value price -S 1K in.csv | cmp - wanted
    no_temporary_files
}

@test "resample: a header alone, zero bytes, no header, and wrong options" {
    lines id,t,v | csvresample --by id --time t --every 1 --agg max:v | gives id,t,v_max
    [ -z "$(csvresample --time t --thin 1 </dev/null)" ]
    lines a,1,5 a,2,6 | csvresample -H --by 1 --time 2 --every 10 --agg sum:3 | gives a,0,11
    refuses 'give one of' csvresample --time t
    refuses 'a duration such as' csvresample --time t --thin 5x
    refuses 'above zero' csvresample --time t --every 0s
    refuses 'need sorted input' csvresample --time t --lttb 3 --value v --interleaved
}

@test "interleaved: texts that grow beyond -S after their id's first record" {
    awk 'BEGIN { print "id,t,v"; for (n = 0; n < 2000; n++) printf "%d,%d,%" (n < 1000 ? 1 : 8000) "s\n", n % 1000, n, "x" }' >in.csv
    csvresample --by id --time t --every 9999 --keep last --interleaved -S 1M in.csv | cmp - <(sed 2,1001d in.csv)
    csvresample --by id --time t --every 9999 --agg last:v --interleaved -S 1M in.csv | cut -d, -f1,3 | tail -n +2 |
        cmp - <(tail -n 1000 in.csv | cut -d, -f1,3)
    csvresample --by id --time t --every 100 --agg last:v --interleaved -S 1M in.csv | wc -l | gives 2001
}

@test "every: a bucket that starts outside the years 0 to 9999 has a signed year" {
    lines t 0001-01-01 | csvresample --time t --every 7y --agg count | gives t,count -0002-01-01,1
    lines t 9999-12-31T23:00Z | csvresample --time t --every 1h --tz Asia/Tokyo --agg count |
        gives t,count +10000-01-01T08:00:00+09:00,1
}

@test "lttb: --value is one column, whatever its name holds" {
    lines 't,v,"a,b"' 1,1,1 2,2,2 3,3,3 >in.csv
    refuses "no column 'v,count'" csvresample --time t --lttb 2 --value v,count in.csv
    csvresample --time t --lttb 2 --value a,b in.csv | gives 't,v,"a,b"' 1,1,1 3,3,3
}

# advised OPTION...: runs the sort that csvresample advises, into the file sorted.
advised() {
    csvresample "$@" >/dev/null 2>said || grep -q "out of order" said
    sh -c "$(grep -o "csvxsort .*" said)" >sorted
}

@test "resample: the advised sort mends the input in one step" {
    lines t 2024-10 2024-9 >months.csv
    advised --time t --every 1mo months.csv
    csvresample --time t --every 1mo sorted | gives t 2024-9 2024-10

    lines 'id,t,t:t' b,2,x a,1,y >./-a.csv
    lines 'id,t,t:t' A,0,z a,never,z >b.csv
    advised --by id:i --time t --every 1 --rejects bad.csv -- -a.csv b.csv
    csvresample --by id:i --time t --every 1 sorted | gives 'id,t,t:t' A,0,z a,1,y b,2,x
    lines ./-a.csv b.csv >list
    advised --by id --time t --lttb 2 --value t --rejects bad.csv --files-from list
    run -1 grep -e --interleaved said
    gives 'id,t,t:t' A,0,z a,1,y b,2,x <sorted

    refuses 'without --skip' csvresample --time t --thin 1 --skip 1 <(lines junk t 2 1)
}

@test "interleaved: an id is spelled as in its bucket's first record, at any -S" {
    awk 'BEGIN { print "id,t"; for (i = 0; i < 10000; i++) print (i < 5000 ? "a" i ",1" : "A" i - 5000 ",10") }' >in.csv
    for memory in 1M 256M; do
        csvresample -S $memory --interleaved --by id:i --time t --every 10 --agg count in.csv |
            grep -i '^a7,' | gives a7,0,1 A7,10,1
    done
    lines id,t 1,0 1.0,10 01,11 | csvresample --interleaved --by id:n --time t --every 10 --agg count |
        gives id,t,count 1,0,1 1.0,10,2
}

@test "resample: %s counts from 1970 in UTC, whatever TZ is" {
    for zone in UTC Asia/Tokyo right/America/New_York; do
        for spelling in %s=1700000000 %-s=1700000000 @%s.%f=@1700000000.25 '%s %z=1700000000 +0900'; do
            lines t "${spelling#*=}" | TZ=$zone csvresample --time t --time-format "${spelling%=*}" \
                --every 1s --agg count | gives t,count 2023-11-14T22:13:20Z,1
        done
    done
    lines t 1700000000 | csvresample --time t --time-format %s --tz Asia/Tokyo --every 1d --agg count |
        gives t,count 2023-11-15T00:00:00+09:00,1
}

@test "fill: a value is a number, or marked as text" {
    lines 't;v' '1;1' '3;3' >in.csv
    filled() { csvresample --time t --every 1 --agg mean:v --fill "$@" in.csv | sed -n 3p; }
    filled -1.50 | gives '2;-1.50'
    filled 1.125 --decimal , | gives '2;1,1250'
    filled 'text:n;a' | gives '2;"n;a"'
    filled text:previous | gives '2;previous'
    for value in ffill NA 1,234.5; do
        refuses 'previous, linear, a number or text:WORD' filled "$value"
    done
}

@test "every: widths that divide a day keep to the local clock" {
    lines t 2024-03-31T01:30 2024-03-31T03:30 2024-03-31T06:00 2024-07-10T05:30 >in.csv
    csvresample --time t --every 6h --tz Europe/Berlin --agg count in.csv |
        gives t,count 2024-03-31T00:00:00+01:00,2 2024-03-31T06:00:00+02:00,1 2024-07-10T00:00:00+02:00,1
    csvresample --time t --every 6h --tz Europe/Berlin --origin 2000-01-03 --agg count in.csv |
        gives t,count 2024-03-31T00:00:00+01:00,3 2024-07-10T01:00:00+02:00,1
}

@test "every: local buckets agree with a model, in zones with odd changes" {
    python3 "$ROOT/tests/models/clocks.py"
}

@test "every: a series that steps back is in the repeated hour's second pass" {
    zurich() { csvresample -k id --time t --tz Europe/Zurich "$@"; }
    lines id,t a,2023-10-29T0{1:30,2:00,2:30,2:00,2:30,3:00} >a.csv
    lines id,t b,2023-10-29T0{2:00,2:00,2:30} >b.csv
    zurich --every 1h --agg count a.csv | cut -c 14- | tail -n +2 |
        gives 01:00:00+02:00,1 02:00:00+02:00,2 02:00:00+01:00,2 03:00:00+01:00,1
    zurich --every 1h --interleaved a.csv | cut -c 14- | tail -n +2 | gives 01:30 02:00 02:00 03:00
    zurich --thin 45min a.csv | cut -c 14- | tail -n +2 | gives 01:30 02:30 02:30
    refuses 'b.csv:2: .*--repeated first' zurich --every 1h a.csv b.csv
    zurich --every 1h --agg count --repeated first b.csv | gives id,t,count b,2023-10-29T02:00:00+02:00,3
    zurich --every 1d --agg count b.csv | gives id,t,count b,2023-10-29T00:00:00+02:00,3
    refuses ':6: .*out of order' zurich --every 1h <(lines id,t a,2023-10-29T02:{10,30,10,30,10})
}

@test "every: threads do not divide the repeated hour" {
    awk 'BEGIN { print "t"; for (pass = 0; pass < 4; pass++) for (n = 0; n < 36000; n++)
        printf "2023-10-29 %02d:%02d:%04.1f\n", pass + (pass < 2), n / 600, n % 600 / 10 }' >in.csv
    for jobs in 1 4; do
        csvresample -j $jobs -S 1M --time t --every 1min --tz Europe/Zurich --agg count in.csv |
            cut -d, -f2 | uniq -c | awk '{ print $1, $2 }' | gives '1 count' '240 600'
    done
}

@test "time: a date and a time of day may be in two columns" {
    lines d,t,p 2024-05-01,9:30:00,1 '1 May 2024,9:45,3' '2024-05-01 00:00:00,1:00 PM,2' 2024-05-02,0:10,4 >in.csv
    csvresample --time d,t --every 1h --agg last:p in.csv |
        gives d,p_last 2024-05-01T09:00:00,3 2024-05-01T13:00:00,2 2024-05-02T00:00:00,4
    csvresample --time 1,2 --thin 1h in.csv | cut -d, -f3 | gives p 1 2 4
    lines d,t 2023-10-29,02:{30,00} | csvresample --time d,t --every 1h --tz Europe/Zurich --agg count |
        gives d,count 2023-10-29T02:00:00+0{2,1}:00,1
    lines '"d,t",d,t' 5,x,y | csvresample --time d,t --every 2 --agg count | gives '"d,t",count' 4,1
    hourly() { lines d,t "$@" | csvresample --time d,t --every 1h; }
    refuses 'csvxsort -k d:t,t:t' hourly 2024-05-01,{10:00,9:00}
    refuses "'930' in column 't' is not a time of day" hourly 2024-05-01,930
    refuses "in column 'd' is not a date alone" hourly 2024-05-01T08:00,9:30
    refuses "column 't'" hourly 2024-05-01,
}
