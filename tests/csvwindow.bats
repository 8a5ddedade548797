load helpers

teardown() {
    kill_job
}

# column FUNCTION VALUE...: the function's values over a column v, on one line.
column() {
    lines k,v "${@:2}" | sed '2,$s/^/a,/' | csvwindow --add "x=$1" | tail -n +2 | cut -d, -f3 | paste -sd ' '
}

@test "window: every function agrees with SQLite or a plain model on random series" {
    python3 "$ROOT/tests/models/windows.py" functions
}

@test "window: nothing reaches from one series into the next" {
    lines s,p A,1.0 A,3 A,8 B,5 | csvwindow -k s --add n=row,was=lag:p,next=lead:p --add d=delta:p,ma=mean:p:2,all=sum:p |
        gives s,p,n,was,next,d,ma,all A,1.0,1,,3,,1,1 A,3,2,1.0,8,2,2,4 A,8,3,3,,5,5.5,12 B,5,1,,,,5,5
}

@test "window: a value that has left the window leaves no trace" {
    column sum:v:2 0.1 1e300 0.2 0.3 inf 0.4 0.5 | gives '0.1 1e+300 1e+300 0.5 inf inf 0.9'
    column stddev:v:3 1e200 1 2 3 4 | grep ' 1 1$' >/dev/null
}

@test "window: empty values, zero divisors and ties" {
    column fill:v '' 1 NA '' 2 | gives ' 1 1 1 2'
    column lag:v 1 NA 2 | gives ' 1 NA'
    column ratio:v 0 2 3 '' 4 | gives '  1.5  '
    column min:v:2 1.0 1 1.00 '' '' | gives '1.0 1.0 1 1.00 '
    column ewma:v:0.5 '' 4 '' 8 | gives ' 4 4 6'
}

@test "window: times give seconds, and windows of time follow the calendar and the zone" {
    column delta:v 2024-01-01 2024-01-01T00:01:00.5 | gives ' 60.5'
    lines t 2024-01-29 2024-02-28 2024-02-29 2024-03-31 | csvwindow --time t --add n=count:t:1mo | cut -d, -f2 | gives n 1 2 2 1
    lines t 2024-10-27T02:{10,50,10,20} | csvwindow --time t --tz Europe/Berlin --add d=delta:t,n=count:t:25min | cut -d, -f2- |
        gives d,n ,1 2400,1 1200,2 600,2
    lines d,c 2024-01-01,23:59 2024-01-02,0:01 2024-01-02,9:00 | csvwindow --time d,c --add s=session:5min | cut -d, -f3 | gives s 1 1 2
    lines t 0 5 11 | csvwindow --time t --add s=session:5 | gives t,s 0,1 5,1 11,2
}

@test "window: with --epoch, the step from one time to the next is in seconds" {
    lines t,v 1700000000000,1000 1700000001500,3000 >in.csv
    csvwindow --epoch ms --time t --add dt=delta:t,dv=delta:v in.csv | cut -d, -f3- | gives dt,dv , 1.5,2000
    csvwindow --epoch ns --time t --add dt=delta:t in.csv | cut -d, -f3 | gives dt '' 0.0000015
    csvwindow --time t --add dt=delta:t in.csv | cut -d, -f3 | gives dt '' 1500
}

@test "window: records keep their bytes, and new columns stand under their names" {
    printf '"a";b:c\r\n"x\n;";1,5\r\ny;2;;\r\nz\r\n' | csvwindow --ragged --add '"p;q=lag:a",s=sum:b:c:2,n=lead:1' |
        cmp - <(printf '"a";b:c;"p;q";s;n\r\n"x\n;";1,5;;1,5;y\r\ny;2;"x\n;";3,5;z\r\nz;;y;2;\r\n')
    lines 1 2 | csvwindow -H --add s=sum:1:2 | gives 1,1 2,3
    lines a,b | csvwindow --add n=row | gives a,b,n
    refuses 'stdin:2' csvwindow --ragged --add n=row < <(lines a,b 1,2,3)
}

@test "window: a bad record that is set aside is no neighbour" {
    lines k,v a,1 a,x a,4 | csvwindow -q --rejects bad --add d=delta:v,n=row | gives k,v,d,n a,1,,1 a,4,3,2
    grep -q a,x bad
}

@test "window: mistakes are named" {
    lines k,t,v a,2,1 a,1,1 >in.csv
    refuses 'with --add' csvwindow in.csv
    refuses 'needs a name' csvwindow --add lag:v in.csv
    refuses 'unknown function .*median.*ewma' csvwindow --add x=median:v in.csv
    refuses 'needs a column' csvwindow --add x=sum in.csv
    refuses nothing csvwindow --add x=sum:nothing:3 in.csv
    refuses 'records from 1' csvwindow --add x=lag:v:0 in.csv
    for window in 0 0s 1.5 -1 soon ''; do
        refuses 'for its window' csvwindow --time t --add "x=sum:v:$window" in.csv
    done
    refuses 'with --time' csvwindow --add x=sum:v:5min in.csv
    refuses 'up to 1' csvwindow --add x=ewma:v:2 in.csv
    refuses 'nothing more' csvwindow --add x=delta:v:2 in.csv
    refuses 'two columns called .*v' csvwindow --add v=fill:v,v=row in.csv
    refuses 'two columns called .*n' csvwindow --add n=row,n=row in.csv
    refuses 'several columns are called .v' csvwindow --add v=row < <(lines v,v 1,2)
    refuses 'follows a colon' csvwindow --add 'x=lag(v)' in.csv
    refuses "did you mean 'delta'" csvwindow --add x=detla:v in.csv
    refuses 'in.csv:3: .*csvxsort -k k,t:t ' csvwindow --by k --time t --add n=row in.csv
    refuses 'stdin:3: .*csvxsort -k k' csvwindow --by k --add n=row < <(lines k b a)
    refuses 'stdin:3: .*no common measure' csvwindow --add s=sum:v < <(lines v £1 €2)
}

@test "window: what outgrows -S spills, and gives the same bytes on any number of threads" {
    local add=a=lead:v:60000,b=lag:v:50000,c=min:v:70000,d=max:v:70000,e=mean:w:20h,f=stddev:w:40000,g=lead:note:2
    awk 'BEGIN { print "k,t,v,w,note"; long = sprintf("%8000s", "x")
        for (n = 0; n < 200000; n++)
            print (n < 180000 ? 0 : n) "," 1700000000 + n "," n % 90000 "," (n == 99 ? "1e90" : n % 977) "," (n % 9000 ? "" : long) }' >in.csv
    csvwindow -j 1 --by k --time t --add $add in.csv >wanted
    sed -n 100001p wanted | cut -d, -f 6-9 | gives 69999,49999,0,89999
    csvwindow -j 3 -S 1M --by k --time t --add $add in.csv | cmp - wanted
    no_temporary_files
    run -2 limited -f 100 bash -c "csvwindow -S 1M --by k --time t --add $add in.csv >/dev/null"
    [[ $output == *"$TMPDIR"* ]]
}

@test "window: --sort gives the bytes that sorting first would" {
    local add=n=row,a=lag:lat,b=lead:lon:3,c=mean:speed:20,d=max:speed:1h,s=session:5min
    generate events 60000 >in.csv
    csvxsort -k id,timestamp in.csv | csvwindow --by id --time timestamp --add $add >wanted
    csvwindow --sort --by id --time timestamp --add $add in.csv | cmp - wanted
    csvwindow --sort -S 1M --by id --time timestamp --add $add <(cat in.csv) | cmp - wanted
    lines k,v b,1 a,3 b,2 | csvwindow --sort --by k --add s=sum:v | gives k,v,s a,3,3 b,1,1 b,2,3
    lines t 2 1 | csvwindow --sort --time t --add d=delta:t | gives t,d 1, 2,1
    refuses 'give --sort' csvwindow --by id --add n=row in.csv
    refuses 'give --by or --time' csvwindow --sort --add n=row in.csv
}

@test "window: a live input's records come out at once" {
    local held
    hold_open live
    start_job csvwindow --by k --add s=sum:v live >out
    lines k,v a,1 a,2 >&"$held"
    eventually grep -qx a,2,3 out
}

@test "window: a name that the input has replaces that column, and functions read the old one" {
    lines k,v,w a,1,x 'a,,"y,z"' a,3, b,,u >in.csv
    csvwindow --by k --add v=fill:v in.csv | gives k,v,w a,1,x 'a,1,"y,z"' a,3, b,,u
    for sort in '' --sort; do
        csvwindow $sort --by k --add was=lag:v,w=lead:w,k=row,v=sum:v in.csv |
            gives k,v,w,was '1,1,"y,z",' 2,1,,1 3,4,, 1,,,
    done
    lines k,v,w a,1,x b c,2 | csvwindow --ragged --add w=fill:w,n=row | gives k,v,w,n a,1,x,1 b,,x,2 c,2,x,3
    lines k,v,w a,1,x b | csvwindow --ragged --add v=fill:v | gives k,v,w a,1,x b,1,
    lines a,1 b, | csvwindow -H --add 2=fill:2,n=row | gives a,1,1 b,1,2
}
