load helpers
load loading

export TARGET=data.db

teardown() {
    kill_job
}

sql() {
    sqlite3 data.db "$1"
}

hex() {
    echo "CASE WHEN $1 IS NOT NULL THEN hex($1) END"
}

@test "sqlite: awkward values and names stay data" {
    loads_awkward_values
}

@test "sqlite: a file loads once, and a new export or an emptied table anew" {
    loads_a_file_once
}

@test "sqlite: a refused row is named, and fails only its piece" {
    names_a_refused_row
}

@test "sqlite: the loader is killed and run again" {
    survives_a_killed_loader
}

@test "sqlite: two copies run at once" {
    survives_two_copies
}

@test "load: a malformed file loads nothing" {
    { numbered 5000 7 && lines 1,2,3; } >in.csv
    refuses 'in.csv:5002: .*holds a delimiter \(--rejects' csvload --table t --create -b 1K data.db in.csv
    [ -z "$(sql .tables)" ]
    csvload --table t --create -b 1K --rejects bad.csv data.db in.csv
    holds_each_once t 5000
    [ "$(wc -l <bad.csv)" = 1 ]
}

@test "load: columns match by name, or by place with -H" {
    sql 'CREATE TABLE t (a, b, c DEFAULT 9)'
    printf 'sep=;\r\nB;a\r\n1;2' >in.csv
    csvload --table t data.db in.csv
    lines 3,4,5 | csvload -H --table t data.db
    sql 'SELECT * FROM t' | gives '2|1|9' '3|4|5'
    refuses "no column 'z'; the columns are 'a', 'b', 'c'" csvload --table t data.db <(lines z 1)
    refuses '--create' csvload --table missing data.db in.csv
}

@test "load: a password in the target is refused, and not shown" {
    for target in 'postgresql://me:secret@/db' 'mysql://me:secret@/db' 'postgres:///db?user=me&password=secret' \
        'postgresql://me:secret@/db?application_name=a@b' 'postgresql://me:secret?@/db'; do
        run -2 csvload --table t "$target" /dev/null
        [[ $output == *'holds a password'* && $output != *secret* ]]
    done
}

@test "load: a ledger of format 1 still says what is missing" {
    lines k,n a,1 b,2 >in.csv
    sql "CREATE TABLE t (k, n); INSERT INTO t VALUES ('a', '1');
        CREATE TABLE csvload_ledger (table_name, digest, piece, first_byte, end_byte, first_line, loaded);
        INSERT INTO csvload_ledger VALUES ('t', '61baafbe1368e0854bea0d739204a9ad', 1, 4, 8, 2, 77),
            ('t', '61baafbe1368e0854bea0d739204a9ad', 2, 8, 12, 3, 0)"
    csvload --table t data.db in.csv
    sql 'SELECT * FROM t' | gives 'a|1' 'b|2'
}

@test "sqlite: loads by release 0.1 resume" {
    sqlite3 data.db <"$FIXTURES/sqlite.sql"
    resumes_a_ledger_of_format_1
}

@test "sqlite: loads by release 0.1 into a UTF-16 file resume" {
    sqlite3 data.db <"$FIXTURES/sqlite-utf16.sql"
    resumes_a_ledger_of_format_1
}

@test "sqlite: a UTF-16 file tells apart tables that release 0.1 took for one" {
    sqlite3 data.db <"$FIXTURES/sqlite-utf16.sql"
    for table in wholf whole wholf whole; do csvload --table $table --create data.db "$FIXTURES/in.csv"; done
    holds_each_once whole 30
    holds_each_once wholf 30
}

@test "sqlite: an old load that may have gone to either of two tables is settled by the user" {
    sqlite3 data.db <"$FIXTURES/sqlite-utf16.sql"
    sql "CREATE TABLE wholf (k, n); INSERT INTO wholf VALUES ('a', 0)"
    run -2 csvload --table whole data.db "$FIXTURES/in.csv"
    [[ $output == *'does not say which'* ]]
    sql "INSERT${output##*INSERT}"
    csvload --table whole data.db "$FIXTURES/in.csv"
    holds_each_once whole 30
}

@test "sqlite: a file mended after a failure is refused" {
    refuses_a_mended_file
}

@test "sqlite: --rejects takes each refused record once" {
    sets_refused_records_aside
}

@test "sqlite: --rejects takes each too-wide row once, however often the load is run" {
    { echo n && seq 30000 | sed '1!s/$/,extra/'; } >in.csv
    csvload -S 1K --table t --create --rejects bad.csv data.db in.csv
    cut -d, -f2 bad.csv | cmp - <(seq 3 30001)
    sed -i '100d' bad.csv
    csvload -S 1K --table t --rejects bad.csv data.db in.csv
    csvload --table t --rejects bad.csv data.db in.csv
    cut -d, -f2 bad.csv | sort -n | cmp - <(seq 3 30001)
    holds_each_once t 1
}

@test "sqlite: a loader killed as it commits neither loses nor repeats a refused record" {
    sql 'CREATE TABLE t (n CHECK (n + 0 <> 2))'
    lines n 1 2 3 >in.csv
    : >bad.csv
    run -137 strace -f -o trace -P "$(realpath bad.csv)" -e trace=fsync -e inject=fsync:signal=KILL \
        csvload --table t --rejects bad.csv data.db in.csv
    holds_each_once t 0
    cut -d, -f2 bad.csv | gives 3
    csvload --table t --rejects bad.csv data.db in.csv
    holds_each_once t 2
    cut -d, -f2 bad.csv | gives 3
}

@test "sqlite: repeated names are numbered, and a dot is no schema" {
    numbers_repeated_names
    csvload --schema main --table cases --create data.db <(lines a,A,é,É 1,2,3,4)
    sql 'SELECT A_2, É FROM cases' | gives '2|4'
}

@test "sqlite: foreign keys hold, deferred or not" {
    names_a_deferred_refusal
    sql 'CREATE TABLE prompt (n INTEGER REFERENCES parent)'
    refuses 'in.csv:3: .*FOREIGN KEY' csvload --table prompt data.db in.csv
}

@test "sqlite: bad UTF-8 is refused" {
    for bad in '\xe9' '\xc3' '\xed\xa0\x80' '\xc0\x80'; do
        refuses ':3: .*not UTF-8.*--encoding' csvload --table t --create data.db \
            <(printf 'n,s\n1,a long enough é😀\n2,%b\n' "$bad")
    done
    refuses 'is not UTF-8; rename' csvload --table u --create data.db <(printf '\xe9\n1\n')
    csvload --table t --encoding latin1 data.db <(printf 'n,s\n1,\xe9\n')
    sql 'SELECT s FROM t' | gives é
}

@test "sqlite: a row that the table drops is refused, and one that it passes on loads once" {
    sql "CREATE TABLE router (n); CREATE TABLE routed (n); CREATE TRIGGER route BEFORE INSERT ON router
        BEGIN INSERT INTO routed SELECT new.n WHERE new.n <> '2'; SELECT RAISE(IGNORE); END"
    follows_rows_through_triggers
    sql 'CREATE TABLE quiet (n UNIQUE ON CONFLICT IGNORE)'
    refuses ':4: .*would not be stored' csvload --table quiet data.db <(lines n 1 2 1)
}

@test "sqlite: --create gives the surveyed kinds" {
    creates_typed_columns
    sql "SELECT group_concat(type, ' ') FROM pragma_table_info('kinds')" | gives 'TEXT INTEGER REAL DATE DATETIME TIME TEXT'
}

@test "sqlite: values are read by csvtape, and never rounded" {
    refuses_to_round DATETIME
    refuses 'out of range' csvload --table narrow data.db <(lines n 9223372036854775808)
    csvload --table narrow --epoch ms data.db <(lines n,at 7,-1500)
    sql 'SELECT at FROM narrow WHERE n = 7' | gives '1969-12-31 23:59:58.5'
}

@test "sqlite: a value in a later piece settles the column, from a pipe too" {
    { echo day && seq 3000 | sed 's|.*|03/04/2024|' && echo 12/31/2023; } >in.csv
    csvload --table t --create -b 1K -j 3 data.db < <(cat in.csv)
    sql 'SELECT day, count(*) FROM t GROUP BY day' | gives '2023-12-31|1' '2024-03-04|3000'
}

@test "sqlite: refusals by csvtape and by the database are each set aside once" {
    sql 'CREATE TABLE t (n INTEGER CHECK (n <> 2))'
    lines n 1 2 x 2 3.5 4 >in.csv
    csvload --table t --rejects bad.csv data.db in.csv
    sql 'DELETE FROM t'
    csvload --table t --rejects bad.csv data.db in.csv
    cut -d, -f2 bad.csv | gives 3 4 5 6
    sql 'SELECT sum(n), (SELECT sum(row_count) FROM csvload_ledger) FROM t' | gives '5|2'
}
