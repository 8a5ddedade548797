# What csvload must do on every database. The caller sets $TARGET and defines sql, which prints the
# cells of a query's rows with | between them.

# shellcheck disable=SC2016 # the backquotes are data
loads_awkward_values() {
    printf '%s\n' 'id,"a ""b"" `c`; --",' '1,"two' 'lines",9"' '2,back\slash\n,\N' '3,"x' '\.' 'y",' \
        '4,"",' "5,tab	here,é'" '6' >in.csv
    csvload --table "t \"1\"; DROP 'x'.y" --create "$TARGET" in.csv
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
        -e inject=pread64:signal=STOP:when=40 csvload --table "$1" --create -b 4K -j 2 "$TARGET" in.csv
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
