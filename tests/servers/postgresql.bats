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
    refuses ':3: .*invalid input syntax' csvload --table typed "$TARGET" <(lines n,s 1,a x,b)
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
