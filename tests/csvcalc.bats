#!/usr/bin/env bats
# shellcheck disable=SC2016 # $1 and $name are csvcalc's

load helpers

teardown() {
    kill_job
}

# computes EXPR RESULT [OPTION...]: on the one row of in.csv, or of a table that does not matter.
computes() {
    local got
    [ -e in.csv ] || lines a,b 1,2 >in.csv
    got=$(csvcalc --add "result=$1" --select result --to tsv "${@:3}" in.csv | tail -n +2)
    [ "$got" = "$2" ] || { echo "$1: wanted $2; got $got" >&2 && return 1; }
}

# keeps EXPR ID...: the first column of the rows of in.csv that pass.
keeps() {
    csvcalc --where "$1" --select 1 in.csv | tail -n +2 | paste -sd ' ' | gives "${*:2}"
}

@test "csvcalc: random expressions agree with a model on exact fractions" {
    python3 "$ROOT/tests/models/expressions.py" "${CSVTAPE_SEED:-1}" 120
}

@test "csvcalc: a filter keeps the bytes of records, and other options those of fields" {
    printf '\xef\xbb\xbf"id",v,place\r\n007,"12.0", "Quay, ""N""" \r\n8,250,x\r\n9,,y\r\n' >in.csv
    csvcalc --where 'v <= 200' in.csv | cmp - <(head -n 2 in.csv)
    csvcalc --where 'v <= 200' --add 'w=v * 2' --select place,w,id in.csv |
        cmp - <(printf '\xef\xbb\xbfplace,w,"id"\r\n "Quay, ""N""" ,24,007\r\n')
}

@test "csvcalc: steps apply in order, and --add replaces a column in place" {
    lines a,b 1,x 2,y 3,z >in.csv
    csvcalc --add 'a=a * 10' --where 'a > 10' --add '[c=d]=concat($1, b)' --add 'n=row()' in.csv |
        gives a,b,c=d,n 20,y,20y,2 30,z,30z,3
    refuses "no column 'c'" csvcalc --where 'c > 1' --add c=a in.csv
}

@test "csvcalc: select, drop and rename" {
    lines 'a,b,"c,d",e-f,g' 1,2,3,4,5 >in.csv
    csvcalc --select 'g,2-3,e-f,"c,d"' in.csv | gives 'g,b,"c,d",e-f,"c,d"' 5,2,3,4,3
    csvcalc --select 4- --select b-a in.csv | gives e-f,g,b,a 4,5,2,1
    csvcalc --drop 2-4 --rename a=g,g=a in.csv | gives g,a 1,5
    csvcalc --rename 'c,d=x;y' in.csv | gives 'a,b,"x;y",e-f,g' 1,2,3,4,5
    refuses 'no column' csvcalc --select 2-9 in.csv
    refuses 'leaves no column' csvcalc --drop 1-5 in.csv
    refuses 'not both' csvcalc --drop a --select b in.csv
    refuses 'OLD=NEW' csvcalc --rename a in.csv
}

@test "csvcalc: one column of a semicolon file reads back as one" {
    lines 'a;b' '1;9,50' | csvcalc --select b | csvcalc --to jsonl | gives '{"b":"9,50"}'
    lines ,1 x,2 | csvcalc -H --select 1 | gives '""' x
}

@test "csvcalc: with no header or uneven rows, no field is lost" {
    lines 1,2 3,4 | csvcalc -H --add 'x=$1 + $2' --add '1=$1 * 2' | gives 2,2,3 6,4,7
    lines a,b 1 2,3,4 | csvcalc --ragged --add c=a+1 | gives a,b,c 1,,2 2,3,3,4
    lines a,b 2,3,4 | csvcalc --ragged --to jsonl | gives '{"a":2,"b":3,"3":4}'
    lines 1 2,3,4 | csvcalc -H --ragged --select 3,1 | gives ,1 4,2
}

@test "csvcalc: what a field is compared with decides how it is read" {
    lines id,x,y a,7,7.0 b,007,10 c,,3 d,NA,3 e,, >in.csv
    keeps 'x = 7' a b
    keeps 'x = "007"' b
    keeps 'x != 7' ''
    keeps 'x = ""' c e
    keeps 'x < y' b
    keeps 'x = y' a e
    keeps 'x in (1, 7, 3)' a b
    keeps 'x in ("NA", y)' a d e
    keeps 'not x > 100 or y = 3' a b c d
    lines id,x,y 'a,31 Jan 2024,2024-02-01' b,2024-02-01T01:00Z,2024-02-01T00:00Z c,pear,10 >in.csv
    keeps 'x < y' a
    keeps 'id != "c" and x between "2024-02-01" and "2 Feb 2024"' b
    refuses "in.csv:4: 'pear' in column 'x' is not a time" csvcalc --where 'x < "2024-02-01"' in.csv
}

@test "csvcalc: NA is empty in a column of numbers, and a value in one of text" {
    lines id,n,land a,NA,NA b,3,DE c,, >in.csv
    keeps 'n is empty' a c
    keeps 'land is not empty' a b
    csvcalc --add 'n=coalesce(n, 0)' --add 'land=coalesce(land, "?")' < <(cat in.csv) |
        gives id,n,land a,0,NA b,3,DE 'c,0,?'
    csvcalc --na NA --where 'land is empty' --select id in.csv | gives id a c
}

@test "csvcalc: --let gives a value, never code" {
    lines k,n 'a,5' '" or 1=1 or ",12' >in.csv
    csvcalc --let 'x=a" or k != "' --where 'k = $x' in.csv | gives k,n
    lines k,n a,5 b,12 >in.csv
    csvcalc --let least=9 --let 'p=^[ab]$' --where 'n > $least and k ~ $p' in.csv | gives k,n b,12
    refuses "no --let gives a value to 'y'" csvcalc --let x=1 --where 'k = $y' in.csv
}

@test "csvcalc: numbers" {
    computes '0.1 + 0.2 - -1 * 2' 2.3
    computes '9223372036854775807 * 10 + 1' 92233720368547758071
    computes '2 / 3' 0.666666666666667
    computes '1 / 0' ''
    computes '-7 % 3' -1
    computes 'round(2.675, 2)' 2.68
    computes 'round(-2.5)' -3
    computes 'round(3, 2)' 3.00
    computes 'round(1250, -2)' 1300
    computes 'sqrt(2)' 1.4142135623731
    computes 'sqrt(-1)' ''
    computes 'ln(1.000001)' 0.000000999999500000333
    computes 'exp(1)' 2.71828182845905
    computes 'pow(2, 64)' 18446744073709551616
    computes 'pow(4, -0.5)' 0.5
    computes 'bucket(-12, 5)' -15
    computes 'round(distance(0, 0, 0, 90))' 10007557
    computes '11 / 8' 1,3750 --decimal ,
    lines a,b 1,2 | csvcalc --decimal , --add c=a/b | gives a,b,c '1,2,"0,5"'
    refuses 'too large' csvcalc --add 'x=exp(1e6)' in.csv
}

@test "csvcalc: text and patterns" {
    computes 'length("Åsa")' 3
    computes 'substr("Åsa-1", 2, 2)' sa
    computes 'substr("Åsa-1", -2)' -1
    computes 'upper(trim(" éa "))' ÉA
    computes 'split_part("a::b::c", "::", -1)' c
    computes 'split_part("a", "/", 2)' ''
    computes "concat('it''s ', 1 / 4, a > b)" "it's 0.25false"
    computes 'extract("id=12&x", "id=(\d+)")' 12
    computes 'extract("é12", ".\d", 0)' é1
    computes 'extract("ab", "(x)?b")' ''
    computes '"ÉA" ~ "(?i)^éa$" and "p" !~ "q"' true
    printf 'a\nx\xffy\n' | csvcalc --where 'a ~ "y"' | wc -l | gives 2
    lines a "$(printf 'a%.0s' {1..60})!b" | refuses ':2: the pattern takes too many steps' csvcalc --where 'a ~ "^(a+)+b"'
}

@test "csvcalc: times" {
    lines d,t,e,clock 2024-01-31,2024-03-30T12:00:00.25,1700000000123,9:30 >in.csv
    computes 't - d' 5140800.25
    computes '(t - d) / 1d > 59 and t - d < 60d' true
    computes 'd + 1mo' 2024-02-29
    computes '90min + d' 2024-01-31T01:30:00
    computes 'd - 2 * 1w' 2024-01-17
    computes 't + 1d' 2024-03-31T12:00:00.250+02:00 --tz Europe/Berlin
    computes 'time(t) + 86400' 2024-03-31T13:00:00.250+02:00 --tz Europe/Berlin
    computes 'time(d, clock)' 2024-01-31T09:30:00
    computes 'time(e)' 2023-11-14T22:13:20.123Z
    computes 'bucket(e, 1h)' 1699999200000
    computes 'bucket(t, 3mo)' 2024-01-01T00:00:00
    computes 'bucket(d, 1w)' 2024-01-29
    computes 'bucket(t, 100ms)' 2024-03-30T12:00:00.200
    computes 'epoch(d)' 1706659200
    computes 'time(86400)' 1970-01-02T00:00:00Z --epoch s
    TZ=Asia/Tokyo computes 'strftime(t, "%a %e %b %G-W%V %j %T.%f%z %s %%")' \
        'Sat 30 Mar 2024-W13 090 12:00:00.250000-0400 1711814400 %' --tz America/New_York
    computes 'strftime(time("1969-12-31T23:59:58.000042Z"), "%s %f %z")' '-2 000042 +0530' \
        --tz Asia/Kolkata
    lines n 12 | refuses 'no clear unit.*--epoch' csvcalc --add 'x=n + 1h'
    lines t 2024-01-01T00:30+02:00 | refuses 'give --tz' csvcalc --add 'x=bucket(t, 1d)'
    refuses 'outside the years' csvcalc --add 'x=d + 9000y' in.csv
}

@test "csvcalc: times of day, and values that have no common measure" {
    lines from,to,d,t,usd,eur '9:30,1:15 PM,2024-01-31,2024-01-31T10:00+02:00,$5,€4' >in.csv
    computes 'to - from' 13500
    computes 'from < "10:00" and from < to' true
    computes 'bucket(from + 45min, 1h)' 10:00:00 --tz Asia/Kolkata
    computes 'time(d, "25:10")' 2024-02-01T01:10:00
    computes 't > "2024-01-31T07:59" and usd * eur = 20 and usd + 1 > usd' true
    computes 't - d' 32400 --tz Europe/Berlin
    refuses 'offset.*--tz' csvcalc --add 'x=t - d' in.csv
    refuses 'offset.*--tz' csvcalc --where 'd < t' in.csv
    refuses 'time of day' csvcalc --where 'd < "9:30"' in.csv
    refuses 'different signs' csvcalc --add 'x=usd + 1 + eur' in.csv
    refuses 'different signs' csvcalc --where 'usd < eur' in.csv
    lines e 1700000000 1700000000000 | refuses ':3:.*--epoch' csvcalc --add 'x=time(e)'
}

@test "csvcalc: buckets are those of csvresample, across a change of the clocks" {
    { echo t && seq 1729980000 1234 1730100000 | sed 's/^/@/' | date -u -f - +%FT%TZ; } >in.csv
    for width in 20min 6h 7h 1d; do
        csvcalc --tz Europe/Berlin --add "t=bucket(t, $width)" in.csv | uniq |
            diff - <(csvresample --tz Europe/Berlin --time t --every $width --agg count in.csv | cut -d, -f1)
    done
}

@test "csvcalc: a fault in an expression has a caret under it, and nothing is written" {
    lines é,speed 1,2 >in.csv
    run -2 csvcalc --where 'é > 1 and sped > 1' in.csv
    [[ $output == *"no column 'sped'"*"did you mean 'speed'?"$'\n  é > 1 and sped > 1\n            ^' ]]
    run -2 csvcalc --add 'x=1 + * 2' </dev/null
    [[ $output == *$'\n  x=1 + * 2\n        ^' ]]
    refuses 'never closed' csvcalc --where 'speed = "a' in.csv
    refuses 'expected a test' csvcalc --where 'speed + 1' in.csv
    refuses 'no function' csvcalc --where 'f(speed)' in.csv
    refuses 'too few arguments; write pow\(x, y\)' csvcalc --add 'x=pow(1)' in.csv
    refuses "'fast' is not a number" csvcalc --where 'speed * 2 > "fast"' in.csv
    refuses 'expected a number, not a time' csvcalc --add 'x=time(speed) * 2' in.csv
    refuses 'bad pattern' csvcalc --where 'speed ~ "("' in.csv
    refuses 'no such conversion' csvcalc --add 'x=strftime(speed, "%Q")' in.csv
    refuses 'NAME=EXPR' csvcalc --add 'speed * 2' in.csv
}

@test "csvcalc: nesting has a limit, but lists and chains do not" {
    lines n 4999 5001 >in.csv
    refuses 'nested more than 200 deep' csvcalc --where "$(printf '(%.0s' {1..5000})" in.csv
    refuses 'nested more than 200 deep' csvcalc --add "x=$(seq -s + 5000)" in.csv
    keeps "n in ($(seq -s , 5000))" 4999
    keeps "$(seq -f 'n = %g' -s ' or ' 4000 5000)" 4999
    numbered 100000 7 | csvcalc -j 3 --where "$(printf 'abs(%.0s' {1..195})n$(printf ')%.0s' {1..195}) = 99999" | wc -l | gives 2
}

@test "csvcalc: the first bad value stops it, whichever step or thread meets it" {
    numbered 200000 7 | sed '150001s/,.*/,late/; 150002s/^[0-9]*/x/; 190000s/$/,wide/' >in.csv
    for jobs in 1 4; do
        refuses "in.csv:150001: 'late' in column 'n' is not a number, in --add 'x=n \+ 1'.*--rejects" \
            csvcalc -j $jobs --where 'k >= 0' --add 'x=n + 1' in.csv
    done
    csvcalc -q -j 4 --where 'k >= 0' --add 'x=n + k' --rejects bad in.csv | wc -l | gives 199998
    cut -d, -f2 bad | gives 150001 150002 190000
    lines n 1.5 '"2,5"' | refuses ':3:.*both decimal marks' csvcalc --where 'n > 1'
}

@test "csvcalc: a column settles its own reading, even by rows that are dropped" {
    local place
    for place in 2 '$'; do
        { echo k,d,n && seq 60000 | sed 's|$|,03/04/2024,"4,000"|'; } | sed "${place}s|.*|0,12/31/2023,5.62|" >in.csv
        set -- --where 'k > 50000' --add 'd=strftime(d, "%F")' --add 'n=n + 1' --drop k
        csvcalc -j 3 "$@" in.csv | uniq | gives d,n 2024-03-04,4001
        csvcalc -j 3 -S 1M "$@" < <(cat in.csv) | uniq | gives d,n 2024-03-04,4001
    done
    lines a,b '"4,000",5' '"1,5",1' | csvcalc --where 'a < b' | gives a,b '"4,000",5'
    lines d 03/04/2024 | refuses 'reads two ways.*--dates' csvcalc --rejects bad --add 'x=d + 1d'
}

@test "csvcalc: a result has the decimal mark of its columns, and reads one way" {
    lines 'n;price' '2;0,6875' | csvcalc --add 'x=n * price' --add 'y=round(price, 1)' --add 'z=n / 8' |
        gives 'n;price;x;y;z' '2;0,6875;1,3750;0,7;0.25'
    lines 'n;price' '2;0,6875' | csvcalc --add 'x=n * price' --select x --to jsonl | gives '{"x":1.375}'
}

@test "csvcalc: a value that no step needs is not read" {
    lines kind,v text,many n,3 >in.csv
    keeps 'kind = "n" and v > 1' n
    keeps 'if(kind = "n", v * 2, 0) = 0' text
}

@test "csvcalc: --limit stops reading, even a pipe that stays open" {
    lines n 1 2 3 many >in.csv
    csvcalc --where 'n > 1' --limit 2 in.csv | gives n 2 3
    csvcalc --limit 0 in.csv | gives n
    refuses many csvcalc --where 'n > 1' --limit 3 in.csv
    hold_open live
    lines n,k 1,a 2,b 3,c >&"${held:?}"
    timeout 20 csvcalc -j 4 --where 'n > 1' --limit 2 live | gives n,k 2,b 3,c
}

@test "csvcalc: rows from a live pipe come out without waiting for more" {
    hold_open live
    start_job csvcalc -j 4 --where 'n > 1' live >out
    lines n,k 1,a 2,b >&"${held:?}"
    eventually grep -qx 2,b out
}

@test "csvcalc: JSON Lines" {
    lines v 0 -1.50 1e5 123456789012345 0.000123456789012345 1234567890123456 007 1. .5 +1 - 1e999 1.2.3 >in.csv
    csvcalc --to jsonl in.csv | sed 's/^{"v"://; s/}$//' | paste -sd ' ' |
        gives '0 -1.50 1e5 123456789012345 0.000123456789012345 "1234567890123456" "007" "1." ".5" "+1" "-" "1e999" "1.2.3"'
    printf '"a""",b\r\n"a line that is long,\n\\ \001\té ""€""",\r\n' | csvcalc --add 'c=b is empty' --add 'd=text(12)' -o out.jsonl.gz
    gzip -dc out.jsonl.gz | gives '{"a\"":"a line that is long,\n\\ \u0001\té \"€\"","b":null,"c":true,"d":"12"}'
    printf 'a\nx\nZ\xfcrich\ny\nz\n' >latin.csv
    refuses 'latin.csv:3:.*--encoding' csvcalc --to jsonl latin.csv
    csvcalc -q --to jsonl --rejects bad --limit 2 latin.csv | gives '{"a":"x"}' '{"a":"y"}'
    lines a,a 1,2 | refuses 'distinct keys' csvcalc --to jsonl
}

@test "csvcalc: TSV and CSV are quoted as they need" {
    printf 'a;"b"\n"x,y";"t\tab"\n' >in.csv
    csvcalc -o out.tsv in.csv
    gives $'a\tb' $'x,y\t"t\tab"' <out.tsv
    csvcalc --to csv out.tsv | gives a,b $'"x,y",t\tab'
}

@test "csvcalc: a table is aligned by its first thousand rows, and escapes control bytes" {
    printf 'name,n,note\n東京,5,"a\nb"\nÅs,1200,\033[31m\nx,,\n' | csvcalc --to table |
        gives 'name     n  note' '東京     5  a\nb' 'Ås    1200  \x1b[31m' x
    { echo a,b && seq 1000 | sed 's/.*/x,y/' && echo longer,y; } | csvcalc --to table | tail -n 2 | gives 'x  y' 'longer  y'
}

@test "csvcalc: a time of day is never compared with a date" {
    local test
    lines a,b 9:30,2024-05-01 >in.csv
    for test in 'a < b' 'b = a' 'a in (b)' 'least(a, b)' 'b in ("9:30", "10:00")' \
        'a in ("2024-05-01", "2024-05-02")' 'a in ("10:00", "2024-05-02")'; do
        refuses 'in.csv:2: .*a time of day stands beside a date' csvcalc --add "x=$test" in.csv
    done
    csvcalc --add 'x=a in ("09:30:00", "10:00")' --add 'y=b in ("2024-05-01T00:00", "2024-05-02")' \
        --select x,y in.csv | gives x,y true,true
    lines t 2024-05-01T10:00+02:00 |
        csvcalc --where 't in ("2024-05-01T08:00", "2024-05-01T09:00")' | gives t 2024-05-01T10:00+02:00
}

@test "csvcalc: a column's name in quotes is refused in a test that reads no column" {
    local test
    lines 'Vehicle ID,n' V7,1 n,2 >in.csv
    for test in "\"Vehicle ID\" = 'V7'" "'V7' <> \"vehicle id\"" '"Vehicle ID" in (1, -2)' \
        '"Vehicle ID" between 1 and 2' '"Vehicle ID" !~ "V"' 'n > 0 and "Vehicle ID" is empty' \
        'contains(lower("Vehicle ID"), "v")' "\"Vehicle ID\" = \$v"; do
        refuses "write '\[[Vv]ehicle (ID|id)\]'" csvcalc --let v=V7 --where "$test" in.csv
    done
    csvcalc --where '[Vehicle ID] = "n" and "1" = "1"' in.csv | gives 'Vehicle ID,n' n,2
    csvcalc --let v=n --where "\$v = 'n' and n = 1" in.csv | gives 'Vehicle ID,n' V7,1
}
