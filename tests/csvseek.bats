load helpers

@test "seek: random ranges agree with a plain filter" {
    python3 -B "$ROOT/tests/models/ranges.py"
}

@test "seek: a look-up reads little, even within a long group of one numeric id" {
    awk 'BEGIN { print "id,t"; for (n = 0; n < 1500000; n++) print int(n / 700000) "," n }' >f
    csvseek --index -k id,t f
    (($(wc -c <f.idx) * 1000 < $(wc -c <f)))
    strace -f -y -o calls -e trace=read,pread64 -E ASAN_OPTIONS=detect_leaks=0 \
        csvseek --from 1,900000 --to 01,900001.0 f | gives id,t 1,900000 1,900001
    awk '/\/f(\.idx)?>/ { sum += $NF } END { exit !(sum > 0 && sum < 500000) }' calls
}

@test "seek: values are read as the column was settled, and with the index's options" {
    lines 'day;v' '03/04/2024;a' '04/04/2024;b' '13/04/2024;c' 'Total' >f
    csvseek --index -k day --footer 1 --tz Asia/Tokyo f
    csvseek --equal 03/04/2024 f | gives 'day;v' '03/04/2024;a'
    csvseek --from 2024-04-12T15:00Z -k day f | gives 'day;v' '13/04/2024;c'
    refuses 'not made with this --tz' csvseek --tz UTC f
    refuses 'more values than' csvseek --equal 1,2 f
}

@test "seek: values that cannot compare are reported" {
    lines t,v 1700000000,a ,b >f
    csvseek --index -k t:t f
    refuses 'mixes plain numbers with dates' csvseek --from 2024-01-01 f
    refuses 'not a time' csvseek --from soon f
    csvseek --equal '' f | gives t,v ,b
    csvseek --index -k t f
    refuses 'reads as a date.*give a number' csvseek --from 2024-01-01 f
}

@test "seek: a missing, outdated or damaged index is an error with the command to make one" {
    lines k,v 1,a 2,b >f
    refuses 'missing.*csvseek --index -k KEYS f$' csvseek --equal 1 f
    csvseek --index -k k:n --na x f
    cp f.idx whole
    for damage in 1d 3d "\$d" 's/k:n/k:s/' 's/size,/size,1/' d; do
        sed "$damage" whole >f.idx
        refuses 'damaged.*--index' csvseek --equal 1 f
    done
    cp whole f.idx
    touch -r f stamp
    lines k,v 1,a 3,b >f
    touch -r stamp f
    refuses 'out of date.*csvseek --index -k k:n --na x f$' csvseek --equal 1 f
}

@test "seek: no index is made of a file in disorder or a compressed one" {
    lines k 2 1 >f
    refuses 'f:3: .*out of order' csvseek --index -k k f
    lines k 1 | gzip >f.gz
    refuses 'plain file' csvseek --index -k k f.gz
    [ ! -e f.idx ]
    [ ! -e f.gz.idx ]
    no_temporary_files
}

@test "seek: files with no records, no last line end or bad records, and private ones" {
    printf k >f
    chmod 600 f
    csvseek --index -k k f
    stat -c %a f.idx | gives 600
    csvseek --equal 1 f | gives k
    : >f
    csvseek --index -k k f
    csvseek --equal 1 f | wc -c | gives 0
    printf 'k\n1\nx\n2' >f
    csvseek --index -k k:n --rejects bad f
    csvseek --from 1 f | gives k 1 2
}

@test "seek: an index of format 1 opens, and is still what is written" {
    awk 'BEGIN { print "day,n"; for (n = 0; n < 20000; n++) printf "%02d/04/2024,%d\n", n / 1000 + 1, n }' >f
    touch -d @1700000000.5 f
    cp "$ROOT/tests/fixtures/csvseek-1/f.idx" .
    csvseek --equal 12/04/2024,11500 f | gives day,n 12/04/2024,11500
    csvseek --index -k day,n:n --na none f
    cmp f.idx "$ROOT/tests/fixtures/csvseek-1/f.idx"
}

@test "seek: a range may not end in a kind of value that its column lacks" {
    lines id,t,n a,2024-05-01,1 a,2024-06-01,2 b,,x >f
    csvseek --index -k id,t,n f
    refuses "--to: the value for column 't' reads as text.*give a date" csvseek --from a --to a,2024-05-32 f
    refuses 'reads as a time of day' csvseek --from a,12:00 f
    csvseek --from a,2024-06-01,2 --to b,,y f 2>&1 | gives id,t,n a,2024-06-01,2 b,,x
    csvseek --equal a,soon f 2>errors | gives id,t,n
    grep -q "has text for column 't'" errors
    csvseek --to 2024-05-01 f 2>errors | gives id,t,n
    grep -q "has a date for column 'id'" errors
}

@test "seek: the index knows a kind of value that only a later key part of one row has" {
    lines id,n,t a,1,1 a,1,2 a,1,x a,2024-05-01,3 longer,1,1 longer,1,9:30 >f
    csvseek --index -k id,n,t f
    csvseek --from a,1,x --to a,2024-05-01 f 2>&1 | gives id,n,t a,1,x a,2024-05-01,3
    csvseek --from longer,1,9:00 f 2>&1 | gives id,n,t longer,1,9:30
}
