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
