load helpers

teardown() {
    kill_job
}

@test "join: every type and direction agrees with SQLite on seeded tables" {
    python3 -B "$ROOT/tests/models/joins.py"
    no_temporary_files
}

@test "join: columns, clashing names, and the left's delimiter and line end" {
    printf 'v;id;v_right\r\n"a";1;x\r\nb;2\r\n' >l.csv
    lines v,key 'p;q,2' r,3 >r.csv
    csvmjoin -k id --right-key key --type full --left-ragged l.csv r.csv |
        cmp - <(printf 'v;id;v_right;v_right_right\r\n"a";1;x;\r\nb;2;;"p;q"\r\n;3;;r\r\n')
    csvmjoin -H -k 1 <(lines 1,a 2,b) <(lines 2,c) | gives 2,b,c
    csvmjoin -k k --ragged <(lines k,a 1,x,more) <(lines k,b 1,y,) | gives k,a,b 1,x,y,more
}

@test "join: one value in two spellings is an error until a flag settles it" {
    lines id,a 1.0,x >l.csv
    lines key,b 1,y >r.csv
    refuses "l.csv:2: '1.0' .* '1' at r.csv:2.* n or t.* s" csvmjoin -k id --right-key key l.csv r.csv
    csvmjoin -k id:n --right-key key l.csv r.csv | gives id,a,b 1.0,x,y
    csvmjoin -k id:s --right-key key l.csv r.csv | gives id,a,b
    refuses spelled csvmjoin -k n:v,-t --tz UTC <(lines n,t f02,2024-01-01T01:00+01:00) <(lines n,t f02,2024-01-01)
    refuses 'other flags' csvmjoin -k id:n --right-key key:s l.csv r.csv
}

@test "join: disorder anywhere, or a file of zero bytes, is an error" {
    lines k 1 >l.csv
    lines k 2 3 1 >r.csv
    refuses 'r.csv:4: .*--sort' csvmjoin -k k l.csv r.csv
    refuses 'r.csv:4: .*--sort' csvmjoin -k k r.csv l.csv
    refuses 'r.csv:4: .*csvxsort -k k:t' csvmjoin -k k --asof backward l.csv r.csv
    : >empty.csv
    refuses 'empty.csv: .*empty' csvmjoin -k k l.csv empty.csv
    refuses 'empty.csv: .*empty' csvmjoin -k k --sort empty.csv l.csv
}

@test "join: a group larger than memory spills" {
    numbered 50000 1 >r.csv
    lines k,a 00000,x 00000,y >l.csv
    csvmjoin -k k -S 1K l.csv r.csv >out
    [ "$(wc -l <out)" = 100001 ]
    csvmjoin -k k l.csv r.csv | cmp - out
    refuses 'choose another place with -T' csvmjoin -k k -S 1K -T missing l.csv r.csv
}

@test "join: --asof matches trades to quotes, and keeps the quote's time" {
    lines s,time,price A,2024-01-01T10:00:01Z,5 A,2024-01-01T10:00:09Z,6 B,2024-01-01T10:00:00Z,7 >trades.csv
    lines s,time,bid 'A,2024-01-01 10:00:00,4' 'B,2024-01-01 10:00:01,8' >quotes.csv
    csvmjoin -k s,time --asof backward --within 2s trades.csv quotes.csv | cut -d, -f3- |
        gives price,time_right,bid '5,2024-01-01 10:00:00,4' 6,, 7,,
    csvmjoin -k s,time --asof forward --type inner trades.csv quotes.csv | cut -d, -f3,5 | gives price,bid 7,8
    refuses 'unit' csvmjoin -k t --asof nearest --within 1s <(lines t 1700000000) <(lines t 1700000000000)
}

@test "join: --sort reads each file as it is saved, and fails if a sort does" {
    lines junk k,a 2,x 1,y | gzip >l.gz
    lines junk k,b 1,p 2,q | csvmjoin -k k --sort --skip 1 l.gz - | gives k,a,b 1,y,p 2,x,q
    lines k,b 1,p '"2' >bad.csv
    refuses 'bad.csv:3' csvmjoin -k k --sort --type full -o out l.gz bad.csv
    [ ! -e out ]
    no_temporary_files
}

@test "join: TERM ends both sorts and leaves nothing" {
    hold_open input
    lines k 1 >l.csv
    start_job csvmjoin -k k --sort l.csv input
    # shellcheck disable=SC2154 # start_job sets it
    eventually pgrep -g "$job" -f 'csvsortrun.*input'
    kill "$job"
    job_ends 143
    no_temporary_files
}

@test "join: a sort that is ended while it starts a command says nothing of that" {
    mkdir slow
    # Like any command in its first instant, this one does not ignore TERM yet.
    lines '#!/usr/bin/env python3' 'import signal, time' \
        'signal.signal(signal.SIGTERM, signal.SIG_DFL)' \
        'open("started", "w").close()' 'time.sleep(60)' >slow/mktemp
    chmod +x slow/mktemp
    lines k 1 >l.csv
    PATH=$PWD/slow:$PATH start_job csvmjoin -k k --sort l.csv l.csv
    eventually test -e started
    kill "$job"
    job_ends 143
    [ ! -s errors ]
    csvxsort l.csv 2>&- | gives k 1
}

@test "join: a second spelling is an error wherever both files have the value, in csvrecon too" {
    python3 -B "$ROOT/tests/models/spellings.py"
    lines id,a 1,x 1.0,y 2,z >l.csv
    lines id,b 1,p 2,q >r.csv
    refuses "l.csv:3: '1.0' .*record above, and in r.csv.* n or t" csvmjoin -k id l.csv r.csv
    refuses "l.csv:3: '1.0'" csvmjoin -k id --type semi r.csv l.csv
    csvmjoin -k id:n l.csv r.csv | gives id,a,b 1,x,p 1.0,y,p 2,z,q
    csvmjoin -k id l.csv <(lines id,b 2,q) | gives id,a,b 2,z,q
}

@test "join: names that look like flags or lists are names, in files and pipes, sorted or not" {
    lines 'id:int,"at,utc:s",a' 9,1,x 10,5,y >l.csv
    lines '-ref:str;t:int;b' '09;0;p' '10;4;q' >r.csv
    for sort in '' --sort; do
        set -- $sort -k 'id:int:n,at,utc:s' --right-key=-ref:str,t:int --asof backward
        csvmjoin "$@" l.csv r.csv | gives 'id:int,"at,utc:s",a,t:int,b' 9,1,x,0,p 10,5,y,4,q
        csvmjoin "$@" - <(gzip <r.csv) <l.csv | tail -n +2 | gives 9,1,x,0,p 10,5,y,4,q
        csvmjoin $sort -k id:int --right-key 2 l.csv <(lines b,b p,10) | tail -n +2 | gives 10,5,y,p
    done
    no_temporary_files
}

@test "join: a pipe that is sorted by --right-key keeps its own lines, and a title gets one notice" {
    lines Title k,a 2,x 1,y >l.csv
    mkfifo right
    lines id,b 1,p x,q >right &
    refuses 'right:3: .*not a number' csvmjoin --sort -k k:n --right-key id l.csv right
    csvmjoin --sort -k k --right-key id l.csv <(lines id,b 1,p) 2>said | gives k,a,b 1,y,p
    grep -c 'dropped the title' said | gives 1
}

@test "join: the advised sort has the flags that the right inherits, and only that file" {
    lines k,a b,x a,y >l.csv
    lines id:int,b A,p B,q >r.csv
    refuses 'r.csv:3: .*: csvxsort -k id:int:ir r.csv$' csvmjoin -k -k:i --right-key id:int l.csv r.csv
}

@test "join: --sort takes two pipes from one writer, in either order" {
    numbered 30000 30000 >in.csv
    mkfifo p q
    for writer in 'tee q <in.csv >p' 'cat in.csv >p; cat in.csv >q' 'cat in.csv >q; cat in.csv >p'; do
        for right in '' --right-key=1; do
            timeout 30 sh -c "$writer" 3>&- &
            timeout 30 csvmjoin --sort -k k $right p q | wc -l | gives 30001
        done
    done
}

@test "join: with -H and --sort, any record may come first" {
    lines x,1 sep=, >l.csv
    lines x,2 sep=,3 >r.csv
    csvmjoin -H --sort -k 1 l.csv r.csv | gives sep=,,3 x,1,2
    csvmjoin -H --sort -k 1 --right-key 1 <(cat l.csv) r.csv | gives sep=,,3 x,1,2
}

@test "lookup: the rows and refusals of the merge join, on random tables" {
    python3 -B "$ROOT/tests/models/lookups.py"
}

@test "lookup: many blocks keep the left's order, on any number of threads" {
    numbered 200000 5000 >l.csv
    numbered 6000 4000 >r.csv
    csvmjoin --sort --type left -k k l.csv r.csv | csvxsort -k n >wanted
    csvmjoin --lookup --type left -k k -j 5 l.csv r.csv | cmp - wanted
    csvmjoin --lookup --type left -k k -j 1 -S 2M <(cat l.csv) <(gzip <r.csv) | cmp - wanted
}

@test "lookup: a second spelling names both records" {
    lines id,a 2,z 1,x >l.csv
    lines id,b '3,"two' 'lines"' 1,p 3.0,q 1.0,r >r.csv
    refuses "l.csv:3: '1' in key column 'id' is spelled '1.0' at r.csv:6;" csvmjoin --lookup -k id l.csv r.csv
    refuses "r.csv:6: '1.0' .* '1' at l.csv:3;" csvmjoin --lookup -k id r.csv l.csv
    csvmjoin --lookup -k id:n l.csv r.csv | gives id,a,b 1,x,p 1,x,r
}

@test "lookup: what it cannot do names --sort" {
    numbered 100000 100000 >big.csv
    lines k,a 00007,x >small.csv
    refuses 'big.csv: .*too large.*--sort' csvmjoin --lookup -S 1M -k k small.csv big.csv
    csvmjoin --lookup -S 1M --type semi -k k big.csv small.csv | cut -d, -f1 | gives k 00007
    refuses --sort csvmjoin --lookup --type full -k k small.csv small.csv
    refuses --sort csvmjoin --lookup --asof backward -k k small.csv small.csv
}
