load ../helpers
load ../loading
load servers

setup_file() {
    make_server_directory
    start_postgresql
    export TARGET=$POSTGRESQL
}

teardown_file() {
    stop_servers
}

teardown() {
    kill_job
}

sql() {
    psql -XqAt -v ON_ERROR_STOP=1 -c "$1" "$TARGET"
}

hex() {
    echo "encode(convert_to($1, 'UTF8'), 'hex')"
}

@test "postgresql: a value of the wrong type or encoding is named" {
    sql 'CREATE TABLE typed (n INTEGER, s TEXT)'
    refuses ':3: .*is not a number' csvload --table typed "$TARGET" <(lines n,s 1,a x,b)
    printf 'n,s\n1,\xe9\n' >latin.csv
    refuses 'latin.csv:2: .*UTF8' csvload --table typed "$TARGET" latin.csv
    csvload --table typed --encoding latin1 "$TARGET" latin.csv
    sql 'SELECT s FROM typed' | gives é
}

@test "postgresql: a foreign table is refused" {
    sql 'CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w; CREATE FOREIGN TABLE far (n TEXT) SERVER s'
    refuses 'no transactions' csvload --table far "$TARGET" <(lines n 1)
}

@test "postgresql: awkward values and names stay data" {
    loads_awkward_values
}

@test "postgresql: a file loads once, and a new export or an emptied table anew" {
    loads_a_file_once
}

@test "postgresql: a refused row is named, and fails only its piece" {
    names_a_refused_row
}

@test "postgresql: the loader is killed and run again" {
    survives_a_killed_loader
}

@test "postgresql: two copies run at once" {
    survives_two_copies
}

@test "postgresql: the server is killed, and the command run again" {
    survives_a_killed_server postgresql
}

@test "postgresql: a file mended after a failure is refused" {
    refuses_a_mended_file
}

@test "postgresql: --rejects takes each refused record once" {
    sets_refused_records_aside
}

@test "postgresql: repeated names are numbered, and a dot is no schema" {
    numbers_repeated_names
}

# Points $TARGET at a new database, which holds the dump of release 0.1 if $1 is "old".
new_database() {
    sql "CREATE DATABASE test$BATS_TEST_NUMBER"
    TARGET=${TARGET/\/postgres\?//test$BATS_TEST_NUMBER?}
    [ "${1-}" != old ] || psql -Xq -v ON_ERROR_STOP=1 -f "$FIXTURES/postgresql.sql" "$TARGET"
}

# load_as ROLE ARGUMENT...: loads in.csv.
load_as() {
    csvload "${@:2}" "${TARGET/tester/$1}" in.csv
}

@test "postgresql: a name that would be cut is refused" {
    refuses_long_names "$(printf 'é%.0s' {1..31})a"
}

@test "postgresql: tables of one name in two schemas are two tables" {
    sql 'CREATE SCHEMA other'
    tells_schemas_apart other
    PGOPTIONS='-c search_path=other,public' csvload --table same "$TARGET" in.csv
    holds_each_once other.same 10
}

@test "postgresql: --create takes a table on the search path, or in another case" {
    sql 'CREATE SCHEMA early; CREATE TABLE found (n TEXT); CREATE TABLE "MiXed" (n TEXT)'
    lines n 1 >in.csv
    for table in found Found mixed MIXED; do
        PGOPTIONS='-c search_path=early,public' csvload --table $table --create "$TARGET" in.csv
    done
    sql "SELECT count(*) FROM pg_tables WHERE schemaname = 'early' OR tablename ~* '^(found|mixed)$'" | gives 2
    holds_each_once found 1
    holds_each_once '"MiXed"' 1
    csvload --table '"Mixed"' --create "$TARGET" in.csv
    holds_each_once '"Mixed"' 1
    refuses 'several tables' csvload --table mixed --create "$TARGET" in.csv
}

@test "postgresql: roles share a table's ledger, and need no right to create" {
    new_database
    sql 'CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN; CREATE ROLE cy LOGIN;
        CREATE SCHEMA AUTHORIZATION ann; CREATE SCHEMA AUTHORIZATION bob;
        CREATE TABLE t (n TEXT); CREATE TABLE u (n TEXT); GRANT SELECT, INSERT ON t, u TO ann, bob, cy'
    lines n 1 >in.csv
    load_as ann --table t --create
    refuses 'ledger "ann".*GRANT' load_as bob --table t
    load_as tester --table t
    load_as tester --table u
    refuses 'ledger "public".*GRANT' load_as bob --table u
    sql 'GRANT SELECT, INSERT, UPDATE ON csvload_ledger TO bob, cy'
    load_as bob --table u --create
    holds_each_once t 1
    holds_each_once u 1
    lines n 2 >in.csv
    load_as cy --table u --create
    holds_each_once u 2
}

@test "postgresql: loads by release 0.1 resume" {
    new_database old
    resumes_a_ledger_of_format_1
}

@test "postgresql: loads by release 0.1 resume from a ledger in a role's own schema" {
    new_database old
    sql 'CREATE ROLE di LOGIN; CREATE SCHEMA AUTHORIZATION di; GRANT ALL ON whole, partial TO di;
        ALTER TABLE csvload_ledger SET SCHEMA di; ALTER TABLE di.csvload_ledger OWNER TO di'
    cp "$FIXTURES/in.csv" .
    load_as di --table partial
    load_as tester --table whole
    load_as tester --table partial
    holds_each_once whole 30
    holds_each_once partial 30
}

@test "postgresql: a ledger of release 0.1 that two schemas shared serves each rightly" {
    new_database old
    sql 'CREATE SCHEMA a; CREATE SCHEMA b; ALTER TABLE whole SET SCHEMA a;
        CREATE TABLE b.whole (LIKE a.whole); CREATE TABLE b.partial (LIKE partial)'
    for schema in b a b a; do csvload --schema $schema --table whole "$TARGET" "$FIXTURES/in.csv"; done
    for schema in b public; do csvload --schema $schema --table partial "$TARGET" "$FIXTURES/in.csv"; done
    for table in a.whole b.whole b.partial partial; do holds_each_once $table 30; done
}

@test "postgresql: loads by release 0.1 under two long names of one table are merged" {
    local name
    name=$(printf 'x%.0s' {1..63})
    new_database old
    sql "ALTER TABLE whole RENAME TO $name; UPDATE csvload_ledger SET table_name = '$name' || table_name"
    csvload --table "$name" "$TARGET" "$FIXTURES/in.csv"
    holds_each_once "$name" 30
}

@test "postgresql: a deferred constraint names its record" {
    names_a_deferred_refusal
}

@test "postgresql: a row that the table drops is refused, and one that it passes on loads once" {
    sql "CREATE TABLE router (n INTEGER); CREATE TABLE routed (n INTEGER);
        CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN INSERT INTO routed SELECT new.n WHERE new.n <> 2; RETURN NULL; END';
        CREATE TRIGGER route BEFORE INSERT ON router FOR EACH ROW EXECUTE FUNCTION route()"
    follows_rows_through_triggers
}

@test "postgresql: a failure of the server is not blamed on a record" {
    sql "CREATE TABLE unlucky (n INTEGER);
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER fail BEFORE INSERT ON unlucky FOR EACH ROW EXECUTE FUNCTION fail()"
    refuses disk_full csvload --table unlucky --rejects bad.csv "$TARGET" <(lines n 1 2)
    [ ! -s bad.csv ]
}

@test "postgresql: a table whose rows are hidden is not taken for emptied" {
    lines n 1 >in.csv
    csvload --table hidden --create "$TARGET" in.csv
    sql 'CREATE ROLE blind LOGIN; GRANT ALL ON hidden, csvload_ledger TO blind;
        ALTER TABLE hidden ENABLE ROW LEVEL SECURITY'
    load_as blind --table hidden
    load_as tester --table hidden
    holds_each_once hidden 1
}

@test "postgresql: a foreign partition is refused" {
    sql 'CREATE FOREIGN DATA WRAPPER w2; CREATE SERVER s2 FOREIGN DATA WRAPPER w2;
        CREATE TABLE parted (n TEXT) PARTITION BY LIST (n);
        CREATE FOREIGN TABLE far_part PARTITION OF parted DEFAULT SERVER s2'
    refuses "'far_part' has no transactions" csvload --table parted "$TARGET" <(lines n 1)
}

@test "postgresql: a slow pipe does not leave the connection idle" {
    waits_for_a_slow_pipe "$TARGET&options=-cidle_session_timeout%3D1000"
}

@test "postgresql: the server allows fewer connections than -j" {
    sql 'CREATE ROLE single LOGIN CONNECTION LIMIT 1 IN ROLE tester'
    loads_over_fewer_connections "${TARGET/tester/single}"
}

@test "postgresql: --create gives the surveyed kinds" {
    PGTZ=UTC creates_typed_columns
    sql 'SELECT pg_typeof(n), pg_typeof(amount), pg_typeof(at) FROM kinds LIMIT 1' |
        gives 'bigint|numeric|timestamp with time zone'
    csvload --table elapsed --create "$TARGET" <(lines t 25:10 '1:00 PM' -0:00:01.25)
    csvload --table elapsed "$TARGET" <(lines t '2 days')
    sql 'SELECT sum(t) FROM elapsed' | gives '2 days 38:09:58.75'
}

@test "postgresql: values are read by csvtape, and never rounded" {
    refuses_to_round TIMESTAMP
    sql 'CREATE DOMAIN cents AS NUMERIC(5, 2); CREATE TABLE fine (c cents, m MONEY, r REAL, at TIMESTAMPTZ(1), a NUMERIC[])'
    for row in '1.005,,,' ',1.005,,' ',,16777217,' ',,,2024-01-31 10:00:00.25'; do
        refuses ':2: .* would ' csvload --table fine "$TARGET" <(lines c,m,r,at "$row")
    done
    PGTZ=Asia/Tokyo csvload --table fine "$TARGET" <(lines r,at,a '0.1,1970-01-01 00:01:00.5,{1}')
    sql 'SELECT r, extract(epoch FROM at)::float, a FROM fine' | gives '0.1|60.5|{1}'
}
