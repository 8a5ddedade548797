load helpers

# column_of VALUE...: the profile of a column with these values, without its name. Options go in $with.
column_of() {
    # shellcheck disable=SC2086 # the options are words
    { echo x,y && printf '"%s",1\n' "$@"; } | csvprofile -q ${with-} | sed -n 's/^x,//p'
}

@test "profile: each kind, with its range by value and as first spelled" {
    column_of 9 10 '' -3 | gives 'integer,3,1,-3,10,2,,'
    column_of 1.50 1.5 2 '1,200.25' 1e4 | gives 'number,5,0,1.50,1e4,8,ascending,'
    column_of 9223372036854775809 9223372036854775808 5 | gives 'integer,3,0,5,9223372036854775809,19,descending,'
    column_of '1 Feb 2024' 2024-01-31 | gives 'date,2,0,2024-01-31,1 Feb 2024,10,descending,'
    column_of 2024-01-31T12:00:00Z 2024-01-31T13:00:00+01:00 |
        gives 'time,2,0,2024-01-31T12:00:00Z,2024-01-31T12:00:00Z,25,constant,'
    column_of 2024-01-31 '2024-01-31 00:00:00.5' | gives 'time,2,0,2024-01-31,2024-01-31 00:00:00.5,21,ascending,'
    column_of 9:30 '1:00 PM' 25:10:00 | gives 'clock,3,0,9:30,25:10:00,8,ascending,'
    column_of 'a ""b""' ééééééé 'a ""a""' | gives 'text,3,0,"a ""a""",ééééééé,7,,'
    column_of '' '  ' | gives 'empty,0,2,,,0,,'
}

# shellcheck disable=SC2016 # dollars
@test "profile: codes and mixtures are text" {
    for value in 007 +4930123456 '12 kg' 10.0.0.1 2024-01-31 9:30 1,5 €5 "1$(printf %039d 1)"; do
        column_of '$1.5' "$value" | cut -d, -f1 | gives text
    done
    column_of 13/01/2024 01/13/2024 | cut -d, -f1 | gives text
    column_of 9 10 x | gives 'text,3,0,10,x,2,,'
}

@test "profile: NA is empty unless the column is text, or --na decides" {
    column_of N/A 5 null | gives 'integer,1,2,5,5,1,constant,'
    column_of NA DE | gives 'text,2,0,DE,NA,2,descending,'
    with='--na NA' column_of NA DE | gives 'text,1,1,DE,DE,2,constant,'
    with='--na -9999' column_of -9999.0 5 | gives 'integer,1,1,5,5,1,constant,'
}

@test "profile: a column settles its own reading, or says what it needs" {
    column_of 4,000 5 1,234,567 | gives 'integer,3,0,5,"1,234,567",9,,'
    column_of 4,000 5 6,5 | gives 'number,3,0,"4,000","6,5",5,ascending,'
    column_of 03/04/2024 04/03/2024 04/13/2024 | gives 'date,3,0,03/04/2024,04/13/2024,10,ascending,'
    column_of 03/04/2024 04/03/2024 13/04/2024 | gives 'date,3,0,04/03/2024,13/04/2024,10,,'
    column_of 17/06/09 99/01/02 | gives 'date,2,0,99/01/02,17/06/09,8,descending,'
    column_of 4,000 5 | gives 'number,2,0,,,5,,--decimal'
    column_of 03/04/2024 | gives 'date,1,0,,,10,,--dates'
    column_of 2024-01-31T12:00+01:00 2024-01-31T12:00 | gives 'time,2,0,,,22,,--tz'
    column_of '2024-01-31 12:00 IST' | gives 'time,1,0,,,20,,--tz'
    with='--dates mdy' column_of 03/04/2024 04/03/2024 | gives 'date,2,0,03/04/2024,04/03/2024,10,ascending,'
}

@test "profile: --time-format leaves other numbers alone" {
    lines day,n 20240131,20240131 20240201,5 | csvprofile -q --time-format %Y%m%d | cut -d, -f2,5 |
        gives kind,min date,20240131 integer,5
}

@test "profile: order, range and late clues hold across batches" {
    awk 'BEGIN { print "up,step,late,word"; for (n = 1; n <= 40000; n++) printf "%d,%d,\"%s\",%s\n", n,
        (n > 20000 ? n - 2 : n), (n == 15000 ? "1,234" : n < 40000 ? 7 : "0,5"), (n < 39999 ? n : "x") }' >in.csv
    for jobs in 1 4; do
        csvprofile -q -S 1M -j $jobs <in.csv | sed 1d | gives up,integer,40000,0,1,40000,5,ascending, \
            step,integer,40000,0,1,39998,5,, 'late,number,40000,0,"0,5",7,5,,' word,text,40000,0,1,x,5,,
    done
}

@test "profile: malformed records are listed and passed over, and the status is 1" {
    { lines a,b 1,2 3,4,5 6 '"7"x,8' '"9,10' 11,12 '"13",14' && seq -f %.0f,b,c 30 && lines '15,"16' 17,18; } >in.csv
    status=0
    csvprofile --rejects bad.csv in.csv >out 2>errors || status=$?
    [ $status = 1 ]
    sed 1d out | gives a,integer,4,0,1,17,2,ascending, b,integer,4,0,2,18,2,ascending,
    sed -n 's/^csvprofile: in.csv:\([0-9]*\): .*/\1/p' errors | gives 3 4 5 6 $(seq 9 24)
    grep '35 malformed records' errors
    cut -d, -f2 bad.csv | gives 3 4 5 6 $(seq 9 39)
}

@test "profile: a quote that is never closed spoils one line, even beyond the limit for a record" {
    run -1 csvprofile -q < <(lines a,b '1,"x' && yes "2,$(printf %0998d 0)" | head -n 70000)
    [[ $output == *'stdin:2: a quoted field'* && $output == *a,integer,70000,* ]]
}

@test "profile: the rows and the dialect go to standard error" {
    printf '\xef\xbb\xbfa\tb\r\n1\t2\r\n' | csvprofile 2>&1 >/dev/null |
        gives 'csvprofile: 1 row, 2 columns; delimiter tab, CRLF line ends, a byte order mark'
    lines 1,x | csvprofile -qH | cut -d, -f1,2 | gives column,kind 1,integer 2,text
    lines a | csvprofile -q | sed 1d | gives a,empty,0,0,,,0,,
    csvprofile -q /dev/null | gives column,kind,values,empty,min,max,longest,order,needs
}

@test "profile: a failure up the pipe is an error, not a malformed record" {
    refuses failed csvprofile < <(lines a 1 '"csvtape failed here, so this output is incomplete')
}
