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
    for row in x,b 2,long ,b; do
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
