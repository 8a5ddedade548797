# What csvload must do on every database. The caller sets $TARGET and defines sql, which prints the
# cells of a query's rows with | between them.

# shellcheck disable=SC2016 # the backquotes are data
loads_awkward_values() {
    printf '%s\n' 'id,"a ""b"" `c`; --",' '1,"two' 'lines",9"' '2,back\slash\n,\N' '3,"x' '\.' 'y",' \
        '4,"",' "5,tab	here,é'" '6' >in.csv
    csvload --ragged --table "\"t \"\"1\"\"; DROP 'x'.y\"" --create "$TARGET" in.csv
    csvload --ragged --table "t \"1\"; DROP 'x'.y" "$TARGET" in.csv
    sql "SELECT id, coalesce($(hex '"a ""b"" `c`; --"'), 'null'), coalesce($(hex column_3), 'null') FROM \"t \"\"1\"\"; DROP 'x'.y\" ORDER BY id" |
        tr A-F a-f | gives '1|74776f0a6c696e6573|3922' '2|6261636b5c736c6173685c6e|5c4e' '3|780a5c2e0a79|null' \
        '4||null' '5|7461620968657265|c3a927' '6|null|null'
}

holds_each_once() {
    sql "SELECT count(*), count(DISTINCT n) FROM $1" | gives "$2|$2"
}

loads_a_file_once() {
    numbered 3000 7 >in.csv
    csvload --table once --create -b 4K -j 3 "$TARGET" in.csv
    gzip -k in.csv
    csvload --table once -b 7K "$TARGET" in.csv.gz 2>&1 | grep 'loaded already'
    holds_each_once once 3000
    lines N,k new,1 >in.csv
    csvload --table once "$TARGET" - <in.csv
    holds_each_once once 3001
    sql 'DROP TABLE once'
    csvload --table once --create "$TARGET" in.csv.gz
    csvload --table once "$TARGET" in.csv
    holds_each_once once 3001
}

names_a_refused_row() {
    sql 'CREATE TABLE strict (k VARCHAR(20), n INTEGER PRIMARY KEY)'
    sql "INSERT INTO strict VALUES ('in the way', 700)"
    { lines k,n '"two' 'lines",0' && seq -f a,%.0f 999; } >in.csv
    refuses 'in.csv:703: the database refuses.*1 of [0-9]+ pieces' csvload --table strict -b 1K "$TARGET" in.csv
    sql 'SELECT k FROM strict WHERE n IN (699, 700)' | gives 'in the way'
    sql "DELETE FROM strict WHERE k = 'in the way'"
    csvload --table strict "$TARGET" in.csv
    holds_each_once strict 1000
}

# start_long_load TABLE: leaves a load stopped inside a transaction, with some pieces committed and
# most to come. strace sends the signal as a worker reads the file for the 40th time.
start_long_load() {
    numbered 60000 7 >in.csv
    start_job strace -D -f -o trace -P "$(realpath in.csv)" -e trace=pread64 \
        -e inject=pread64:signal=STOP:when=40 csvload --table "$1" --create --all-text -b 4K -j 2 "$TARGET" in.csv
    eventually grep -qs 'stopped by SIGSTOP' trace
}

holds_a_part() {
    local rows
    rows=$(sql "SELECT count(*) FROM $1")
    ((rows > 0 && rows < 60000))
}

survives_a_killed_loader() {
    start_long_load killed
    kill -KILL "${job:?}"
    job_ends 137
    holds_a_part killed
    csvload --table killed --create "$TARGET" in.csv
    holds_each_once killed 60000
}

survives_two_copies() {
    numbered 30000 7 >in.csv
    start_job csvload --table twice --create -b 5K "$TARGET" in.csv
    csvload --table twice --create -b 8K "$TARGET" in.csv
    job_ends 0
    holds_each_once twice 30000
}

FIXTURES=$ROOT/tests/fixtures/ledger-1

# Call it once a dump from $FIXTURES is restored.
resumes_a_ledger_of_format_1() {
    sed s/key15/mended/ "$FIXTURES/in.csv" >mended.csv
    refuses 'unfinished load, which has put 3 of 4 pieces' csvload --table partial "$TARGET" mended.csv
    csvload --table whole "$TARGET" "$FIXTURES/in.csv" 2>&1 | grep '4 of 4 pieces were loaded already'
    csvload --table partial "$TARGET" "$FIXTURES/in.csv" 2>&1 | grep '3 of 4 pieces were loaded already'
    csvload --table partial "$TARGET" "$FIXTURES/in.csv"
    holds_each_once whole 30
    holds_each_once partial 30
    sql 'DELETE FROM whole'
    lines k,n new,31 | csvload --table whole "$TARGET"
    csvload --table whole "$TARGET" "$FIXTURES/in.csv"
    holds_each_once whole 31
}

refuses_a_mended_file() {
    local name="it's é\\.csv" message rows
    sql 'CREATE TABLE mended (n INTEGER CHECK (n <> 2000))'
    { echo n && seq 3000; } >"$name"
    refuses ':2001: the database refuses' csvload --table mended -b 1K "$TARGET" "$name"
    rows=$(sql 'SELECT count(*) FROM mended')
    sed -i 's/^2000$/-1/' "$name"
    refuses "has changed since an unfinished load, which has put $rows rows" csvload --table mended "$TARGET" "$PWD/$name"
    refuses 'may be a changed copy' csvload --table mended "$TARGET" <"$name"
    lines n 5000 | csvload --table mended "$TARGET"
    lines n 5001 >other.csv
    csvload --table mended "$TARGET" other.csv
    holds_each_once mended $((rows + 2))

    message=$(csvload --table mended "$TARGET" "$name" 2>&1) || true
    sql 'DELETE FROM mended WHERE n <= 3000'
    sql "$(tr '`' '"' <<<"${message##*run: }")"
    csvload --table mended "$TARGET" "$name"
    holds_each_once mended 3002
}

sets_refused_records_aside() {
    sql 'CREATE TABLE picky (n INTEGER PRIMARY KEY, k VARCHAR(20) NOT NULL)'
    { lines n,k && seq -f %.0f,a 500 && lines 501, '500," two' 'lines"' 502,a,b 503,a; } >in.csv
    refuses 'in.csv:505' csvload --table picky -b 1K "$TARGET" in.csv
    csvload --table picky -b 1K -j 2 --rejects bad.csv "$TARGET" in.csv
    holds_each_once picky 501
    grep -o '^in.csv,[0-9]*' bad.csv | sort | gives in.csv,502 in.csv,503 in.csv,505
    grep -F '"500,"" two' bad.csv
    # As a crash leaves it between writing the records and committing their piece.
    sql 'DELETE FROM picky'
    csvload --table picky --rejects bad.csv "$TARGET" in.csv
    holds_each_once picky 501
    [ "$(grep -c 'the database refuses' bad.csv)" = 2 ]
}

numbers_repeated_names() {
    csvload --table repeats --create "$TARGET" <(lines a,a,a_2,,column_4,a 1,2,3,4,5,6)
    csvload --table repeats "$TARGET" <(lines a,a_2,a 7,9,8)
    sql 'SELECT a, a_3, a_2 FROM repeats ORDER BY a' | gives '1|2|3' '7|8|9'
    sql "SELECT column_4, column_4_2, a_4 FROM repeats WHERE a = '1'" | gives '4|5|6'
    refuses "no table 'x.y'.*--schema" csvload --table x.y --create "$TARGET" <(lines n 1)
    refuses "no schema 'x'" csvload --schema x --table y --create "$TARGET" <(lines n 1)
}

# Takes the longest name allowed.
refuses_long_names() {
    refuses 'table name .* too long' csvload --table "${1}x" --create "$TARGET" <(lines n 1)
    refuses 'column name .* too long' csvload --table "$1" --create "$TARGET" <(lines "n,${1}x" 1,2)
    refuses 'no table' csvload --table "$1" "$TARGET" <(lines n 1)
    csvload --table "$1" --create "$TARGET" <(lines "n,$1" 1,2)
    holds_each_once "\"$1\"" 1
}

# Takes the name of a second schema, which exists.
tells_schemas_apart() {
    numbered 10 7 >in.csv
    for _ in 1 2; do
        csvload --table same --create "$TARGET" in.csv
        csvload --schema "$1" --table same --create "$TARGET" in.csv
    done
    holds_each_once same 10
    holds_each_once "$1.same" 10
}

names_a_deferred_refusal() {
    sql 'CREATE TABLE parent (n INTEGER PRIMARY KEY); INSERT INTO parent VALUES (1), (3)'
    sql 'CREATE TABLE child (n INTEGER REFERENCES parent DEFERRABLE INITIALLY DEFERRED)'
    lines n 1 2 3 >in.csv
    refuses 'in.csv:3: the database refuses' csvload --table child "$TARGET" in.csv
    csvload --table child --rejects bad.csv "$TARGET" in.csv
    sql 'SELECT n FROM child ORDER BY n' | gives 1 3
    cut -d, -f2 bad.csv | gives 3
}

# The table router drops rows whose n is 2, and passes the others on to the table routed.
follows_rows_through_triggers() {
    lines n 1 2 3 4 >in.csv
    refuses 'in.csv:3: .*would not be stored' csvload --table router "$TARGET" in.csv
    for _ in 1 2; do csvload --table router --rejects bad.csv "$TARGET" in.csv; done
    holds_each_once routed 3
    cut -d, -f2 bad.csv | gives 3
}

# The server closes a connection that is idle for a second.
waits_for_a_slow_pipe() {
    { lines n 1 && sleep 1.5 && lines 2; } | csvload --table slow --create "$1"
    holds_each_once slow 2
}

# Takes a target that allows one connection.
loads_over_fewer_connections() {
    numbered 3000 7 >in.csv
    csvload --table few --create -b 4K -j 4 "$1" in.csv 2>&1 | grep 'fewer connections'
    holds_each_once few 3000
}

# shellcheck disable=SC2016 # a dollar
creates_typed_columns() {
    lines 'zip;n;amount;day;at;clock;none' '02134;1.000;1.250,50;03/04/2024;2024-01-31T12:00:00+01:00;9:30;' \
        '10001;-2.000.000;$9,25;04/13/2024;1 Feb 2024 00:00 UTC;1:00 PM;' 'NA;NA;;"";null;;' >in.csv
    csvload --table kinds --create "$TARGET" in.csv
    sql "SELECT zip FROM kinds WHERE n > 999 AND amount > 1000 AND day = '2024-03-04' AND clock < '10:00:00'" | gives 02134
    sql 'SELECT count(zip), sum(n), sum(amount), max(day), max(clock), count(at) FROM kinds' |
        gives '3|-1999000|1259.75|2024-04-13|13:00:00|2'
    sql 'SELECT min(at) FROM kinds' | cut -c -19 | gives '2024-01-31 11:00:00'
    csvload --table words --create --all-text --na NA "$TARGET" in.csv
    sql 'SELECT count(zip), min(amount), max(at) FROM words' | gives '2|$9,25|null'

    lines big,fine,at 18446744073709551617,0.12345678901234567891,2024-01-31T12:00:00.123456789 >in.csv
    csvload --table digits --create "$TARGET" in.csv
    sql 'SELECT * FROM digits' | tr T ' ' | gives '18446744073709551617|0.12345678901234567891|2024-01-31 12:00:00.123456789'
    refuses "column 'day' .* give --dates" csvload --table doubt --create "$TARGET" <(lines day 03/04/2024)
    refuses 'no table' csvload --table doubt "$TARGET" <(lines day 2024-01-31)
}

# Takes the database's name for a time with no zone.
refuses_to_round() {
    local row
    sql "CREATE TABLE narrow (n INTEGER, price DECIMAL(7, 2), x DOUBLE PRECISION, day DATE, at $1)"
    for row in '1.5,,,,' ',1.005,,,' ',,9007199254740993,,' ',,1e-400,,' ',,,2024-01-31 10:00,' 'x,,,,' ',,,5,' ',,,9:30,'; do
        refuses ":3: '.*' in column .* (would|is not)" csvload --table narrow "$TARGET" <(lines n,price,x,day,at 1,,,, "$row")
    done
    refuses ':2: .*reads two ways.*--dates' csvload --table narrow --rejects bad.csv "$TARGET" <(lines day 03/04/2024)
    refuses 'both decimal marks' csvload --table narrow "$TARGET" <(lines price 1.5 '"1,5"')
    sql 'SELECT count(*) FROM narrow' | gives 0

    lines n,price,x,day,at '1e3,(1.250),0.1,03.04.2024,2024-07-01 12:00' 1.5,,,, '2.0,-,.5e-1,2024-01-31 00:00,-' >in.csv
    for row in 1 2; do csvload --table narrow --na - --tz Europe/Berlin --rejects bad.csv "$TARGET" in.csv; done
    sql 'SELECT sum(n), sum(price), min(x), min(day), max(day), max(at) FROM narrow' |
        gives '1002|-1.25|0.05|2024-01-31|2024-04-03|2024-07-01 10:00:00'
    cut -d, -f2 bad.csv | gives 3
}
