load ../helpers
load ../loading
load servers

setup_file() {
    make_server_directory
    start_mariadb
    export TARGET=$MARIADB
}

teardown_file() {
    stop_servers
}

teardown() {
    kill_job
}

sql() {
    mariadb_client -NBe "SET sql_mode = 'ANSI_QUOTES'; $1" | tr '\t' '|'
}

hex() {
    echo "hex($1)"
}

@test "mariadb: a value that the server would alter is named" {
    sql 'CREATE TABLE typed (n INTEGER NOT NULL, s VARCHAR(2))'
    for row in 3000000000,b 2,long ,b; do
        refuses ':3: the database refuses' csvload --table typed "$TARGET" <(lines n,s 1,a "$row")
    done
    sql 'SELECT count(*) FROM typed' | gives 0
}

@test "mariadb: a table without transactions is refused" {
    sql 'CREATE TABLE old (n TEXT) ENGINE = MyISAM'
    refuses 'no transactions' csvload --table old "$TARGET" <(lines n 1)
}

@test "mariadb: the password comes from the environment" {
    sql "CREATE USER loader@localhost IDENTIFIED BY 'word'; GRANT ALL ON test.* TO loader@localhost"
    refuses 'Access denied' csvload --table guarded --create "${TARGET/root/loader}" <(lines n 1)
    MYSQL_PWD=word csvload --table guarded --create "${TARGET/root/loader}" <(lines n 1)
    holds_each_once guarded 1
}

@test "mariadb: awkward values and names stay data" {
    loads_awkward_values
}

@test "mariadb: a file loads once, and a new export or an emptied table anew" {
    loads_a_file_once
}

@test "mariadb: a refused row is named, and fails only its piece" {
    names_a_refused_row
}

@test "mariadb: the loader is killed and run again" {
    survives_a_killed_loader
}

@test "mariadb: two copies run at once" {
    survives_two_copies
}

@test "mariadb: the server is killed, and the command run again" {
    survives_a_killed_server mariadb
}

@test "mariadb: a file mended after a failure is refused" {
    refuses_a_mended_file
}

@test "mariadb: --rejects takes each refused record once" {
    sets_refused_records_aside
}

@test "mariadb: repeated names are numbered, and a dot is no schema" {
    numbers_repeated_names
}

@test "mariadb: a name that is too long is refused" {
    refuses_long_names "é$(printf 'a%.0s' {1..63})"
}

@test "mariadb: tables of one name in two databases are two tables" {
    sql 'CREATE DATABASE other'
    tells_schemas_apart other
}

@test "mariadb: a value that would be rounded or cut is refused, and an id of 0 is kept" {
    sql 'CREATE TABLE exact (id INTEGER AUTO_INCREMENT PRIMARY KEY, price DECIMAL(5, 2), day DATE, s VARCHAR(2))'
    for row in '1,1.005,,' '1,,2024-01-01 10:00:00,' '1,,,ab  '; do
        refuses ':2: .*(would|truncated)' csvload --table exact "$TARGET" <(lines id,price,day,s "$row")
    done
    csvload --table exact "$TARGET" <(lines id,price 0,1.500 ,2)
    sql 'SELECT sign(id), price FROM exact ORDER BY id' | gives '0|1.50' '1|2.00'
}

@test "mariadb: a trigger that writes to a table without transactions is refused" {
    sql 'CREATE TABLE log (n TEXT) ENGINE = MyISAM; CREATE TABLE logged (n TEXT); CREATE TABLE log2 (n TEXT);
        CREATE TRIGGER fine AFTER INSERT ON logged FOR EACH ROW INSERT INTO log2 SELECT n FROM log'
    csvload --table logged "$TARGET" <(lines n 1)
    sql 'CREATE TRIGGER bad AFTER INSERT ON logged FOR EACH ROW insert into test.log values (new.n)'
    refuses "'log' has no transactions" csvload --table logged "$TARGET" <(lines n 2)
}

@test "mariadb: a slow pipe does not leave the connection idle" {
    sql 'SET GLOBAL wait_timeout = 1'
    waits_for_a_slow_pipe "$TARGET"
    sql 'SET GLOBAL wait_timeout = DEFAULT'
}

@test "mariadb: the server allows fewer connections than -j" {
    sql 'CREATE USER single@localhost WITH MAX_USER_CONNECTIONS 1; GRANT ALL ON test.* TO single@localhost'
    loads_over_fewer_connections "${TARGET/root/single}"
}

restore() {
    sql 'DROP TABLE IF EXISTS csvload_ledger, whole, partial'
    mariadb_client <"$FIXTURES/$1"
}

@test "mariadb: loads by release 0.1 resume" {
    restore mariadb.sql
    resumes_a_ledger_of_format_1
}

# The tests from here on restart the server with other options.

# with_options LINE... -- COMMAND...: runs it with these lines in ~/.my.cnf, and no usable socket.
with_options() {
    lines '[client]' "socket = $PWD/no.socket" >.my.cnf
    while [ "$1" != -- ]; do
        lines "$1" >>.my.cnf
        shift
    done
    HOME=$PWD "${@:2}"
}

@test "mariadb: localhost with a port means that port, and TLS that is asked for is required" {
    restart_mariadb_on_loopback
    lines n 1 >in.csv
    local load=(csvload --table ported --create "mysql://root@localhost:$MARIADB_PORT/test" in.csv)
    refuses 'cannot connect' csvload --table ported --create "mysql://root@localhost:$(free_port)/test" in.csv
    lines '[mysql]' loose_ssl=1 >included.cnf
    for option in ssl 'ssl-mode = "REQUIRED" # why' ssl-verify-server-cert "!include $PWD/included.cnf"; do
        refuses 'TLS|SSL' with_options "$option" -- "${load[@]}"
    done
    refuses 'protocol option' with_options "socket = $MYSQL_UNIX_PORT" protocol=socket -- "${load[@]}"
    [ -z "$(sql "SHOW TABLES LIKE 'ported'")" ]
    with_options ssl skip-ssl '[mysqld]' ssl -- "${load[@]}"
    with_options -- "${load[@]}"
    holds_each_once ported 1
}

@test "mariadb: TLS is used where the server offers it, and its certificate checked on request" {
    for name in server stranger; do
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost \
            -keyout $name.key -out $name.pem 2>/dev/null
    done
    restart_mariadb_on_loopback --ssl-cert="$PWD/server.pem" --ssl-key="$PWD/server.key"
    sql 'CREATE USER secure@localhost REQUIRE SSL; GRANT ALL ON test.* TO secure@localhost'
    numbered 3000 7 >in.csv
    local load=(csvload --table private --create -b 4K -j 2 "mysql://secure@localhost:$MARIADB_PORT/test" in.csv)
    refuses 'Access denied' with_options skip-ssl -- "${load[@]}"
    refuses 'certificate' with_options '[mysql]' "ssl-ca=$PWD/stranger.pem" ssl-verify-server-cert -- "${load[@]}"
    refuses 'certificate' with_options "ssl-ca=$PWD/stranger.pem" ssl-mode=VERIFY_CA -- "${load[@]}"
    with_options -- "${load[@]}"
    with_options ssl -- "${load[@]}"
    with_options "ssl-ca=$PWD/server.pem" ssl-verify-server-cert -- "${load[@]}"
    holds_each_once private 3000
}

@test "mariadb: names in any case are one table under lower_case_table_names, and lax defaults lose nothing" {
    stop_server mariadb TERM
    start_mariadb --lower-case-table-names=1 --log-bin=binary --binlog-format=statement --max-error-count=0
    sql 'SET GLOBAL unique_checks = 0, foreign_key_checks = 0, sql_mode = EMPTY_STRING_IS_NULL'
    restore mariadb-lower-case.sql
    resumes_a_ledger_of_format_1
    for table in Cased CASED; do csvload --table $table --create "$TARGET" <(lines n '""'); done
    holds_each_once cased 1
    sql 'CREATE TABLE Uniq (n INTEGER UNIQUE); CREATE TABLE Plain (n TEXT) ENGINE = MyISAM'
    refuses ':4: .*Duplicate' csvload --table UNIQ "$TARGET" <(lines n 1 2 1)
    refuses 'no transactions' csvload --table PLAIN "$TARGET" <(lines n 1)
}

@test "mariadb: --create gives the surveyed kinds" {
    creates_typed_columns
    sql "SELECT column_type FROM information_schema.columns WHERE table_name = 'kinds' AND column_name = 'amount'" |
        gives 'decimal(20,2)'
}

@test "mariadb: values are read by csvtape, and never rounded" {
    refuses_to_round DATETIME
    sql "CREATE TABLE fine (f FLOAT, g DOUBLE(5, 1), at DATETIME, t TIME(1), stamp TIMESTAMP NULL, e ENUM('print'))"
    for row in '16777217,,,' ',1.25,,' ',,2024-01-31 10:00:00.5,' ',,,9:30:00.25'; do
        refuses ':2: .* would ' csvload --table fine "$TARGET" <(lines f,g,at,t "$row")
    done
    sql "SET GLOBAL time_zone = '+09:00'"
    csvload --table fine "$TARGET" <(lines f,t,stamp,e '0.1,100:30:00.5,1970-01-01T01:01+01:00,print')
    sql 'SET GLOBAL time_zone = SYSTEM; SELECT f, t, unix_timestamp(stamp), e FROM fine' | gives '0.1|100:30:00.5|60|print'
}
