/* MariaDB and MySQL: LOAD DATA LOCAL, fed from memory. */
#include "csvload/database.h"

#ifdef WITH_MARIADB
#include "csvload/mariadb_connect.h"

#include <mysqld_error.h>
#include <stdio.h>
#include <stdlib.h>

struct mariadb {
    struct connection connection;
    MYSQL *server;
    struct shipment rest;
    struct buffer text;
    size_t sent; /* of text */
    bool in_utc; /* the session is */
};

/* The server gives this note for LOAD DATA LOCAL if its binary log holds statements. */
enum { UNSAFE_FOR_BINARY_LOG = 1592 };

/* Bad data, a constraint, a warning made strict or a trigger's SIGNAL; some have no class. */
static bool is_of_a_row(MYSQL *server)
{
    const char class[] = {mysql_sqlstate(server)[0], mysql_sqlstate(server)[1], '\0'};
    unsigned code = mysql_errno(server);

    return find_choice("01|22|23|44|45", class) >= 0 || code == ER_SIGNAL_EXCEPTION ||
           code == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD || code == ER_NO_PARTITION_FOR_GIVEN_VALUE;
}

static bool execute(struct connection *connection, const char *sql)
{
    MYSQL *server = ((struct mariadb *)connection)->server;
    MYSQL_RES *result = mysql_query(server, sql) == 0 ? mysql_store_result(server) : NULL;

    if (mysql_errno(server)) {
        connection_fail(connection, mysql_error(server));
        connection->row_at_fault = is_of_a_row(server);
        return false;
    }
    connection->changed = mysql_affected_rows(server);
    if (!result)
        return true;
    for (const MYSQL_FIELD *field; (field = mysql_fetch_field(result));)
        connection_add(&connection->names, field->name);
    for (MYSQL_ROW row; (row = mysql_fetch_row(result));)
        for (unsigned column = 0; column < mysql_num_fields(result); column++)
            connection_add(&connection->cells, row[column]);
    mysql_free_result(result);
    return true;
}

/* Whatever file the server asks for, it gets the shipment, and so can read none of ours. */
static int open_infile(void **state, const char *name, void *mariadb)
{
    (void)name;
    *state = mariadb;
    return 0;
}

static int read_infile(void *state, char *to, unsigned room)
{
    struct mariadb *mariadb = state;

    if (mariadb->sent == mariadb->text.size) {
        shipment_to_text(&mariadb->rest, &mariadb->text, 64 * KIB);
        mariadb->sent = 0;
    }
    size_t size = min_size(room, mariadb->text.size - mariadb->sent);
    memcpy(to, buffer_text(&mariadb->text).data + mariadb->sent, size);
    mariadb->sent += size;
    return (int)size;
}

static void close_infile(void *state)
{
    (void)state;
}

static int infile_error(void *state, char *message, unsigned room)
{
    (void)state;
    return snprintf(message, room, "the rows could not be sent");
}

/*
 * Another copy of the command may hold a piece for long. The rest keep the server from changing or
 * dropping values in silence, whatever its defaults: rounding is only a note, and an id of 0 would
 * ask for a new one.
 */
static const char session_settings[] =
    "SET SESSION innodb_lock_wait_timeout = 86400, autocommit = 1, sql_notes = 1, "
    "max_error_count = 64, unique_checks = 1, foreign_key_checks = 1, "
    "sql_mode = CONCAT(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', ''), ',NO_AUTO_VALUE_ON_ZERO')";

static struct connection *connect(const char *target, const struct settings *settings)
{
    struct mariadb *mariadb = allocate(1, sizeof *mariadb);
    MYSQL *server = mariadb->server = mysql_init(NULL);

    (void)settings;
    if (!server)
        out_of_memory();
    mariadb->connection.backend = &mariadb_backend;
    mysql_options(server, MYSQL_OPT_LOCAL_INFILE, &(unsigned){1});
    mysql_set_local_infile_handler(server, open_infile, read_infile, close_infile, infile_error,
                                   mariadb);
    const char *error = mariadb_connect_to(server, target);
    if (error)
        connection_fail(&mariadb->connection, error);
    else
        sql_try(&mariadb->connection, "%s", session_settings);
    return &mariadb->connection;
}

static void disconnect(struct connection *connection)
{
    mysql_close(((struct mariadb *)connection)->server);
    buffer_free(&((struct mariadb *)connection)->text);
    connection_free(connection);
}

/* With LOCAL, the server drops or alters a bad row and only warns, so a warning is a failure. */
static bool check_warnings(struct connection *connection)
{
    uint64_t stored = connection->changed;
    bool good = true;

    if (!sql_try(connection, "SHOW WARNINGS"))
        return false;
    struct cells warnings = cells_take(connection);
    while (good && cells_left(&warnings)) {
        cells_next(&warnings); /* its level */
        uint64_t code = cells_next_number(&warnings);
        const char *message = cells_next(&warnings);
        good = code == UNSAFE_FOR_BINARY_LOG || connection_fail(connection, message);
    }
    cells_free(&warnings);
    connection->row_at_fault = !good;
    connection->changed = stored;
    return good;
}

/* A TIMESTAMP takes no offset. The zone is left alone otherwise, since NOW() follows it too. */
static bool choose_zone(struct mariadb *mariadb, const struct shipment *shipment)
{
    for (size_t column = 0; shipment->filled && column < shipment->columns; column++) {
        if (mariadb->in_utc || !shipment->filled[column].type.zoned)
            continue;
        mariadb->in_utc = sql_try(&mariadb->connection, "SET time_zone = '+00:00'");
        return mariadb->in_utc;
    }
    return true;
}

static bool send(struct connection *connection, const struct shipment *shipment)
{
    struct mariadb *mariadb = (struct mariadb *)connection;

    mariadb->rest = *shipment;
    mariadb->sent = mariadb->text.size = 0;
    if (!choose_zone(mariadb, shipment) ||
        !sql_try(connection,
                 "LOAD DATA LOCAL INFILE 'csvload' INTO TABLE %s CHARACTER SET utf8mb4 "
                 "FIELDS TERMINATED BY X'09' ESCAPED BY X'5c' LINES TERMINATED BY X'0a' %s",
                 shipment->into, shipment->listing))
        return false;
    return mysql_warning_count(mariadb->server) == 0 || check_warnings(connection);
}

static const struct type_name types[] = {
    {"enum*", {KIND_TEXT}},
    {"set*", {KIND_TEXT}},
    {"*point*", {KIND_TEXT}},
    {"*int*", {KIND_NUMBER, 0}},
    {"year*", {KIND_NUMBER, 0}},
    {"decimal*", {KIND_NUMBER, 0}, SCALE_IS_SECOND},
    {"float*", {KIND_NUMBER, ANY_SCALE, STORED_AS_FLOAT}, SCALE_IS_SECOND},
    {"double*", {KIND_NUMBER, ANY_SCALE, STORED_AS_DOUBLE}, SCALE_IS_SECOND},
    {"datetime*", {KIND_TIME, 0}, SCALE_IS_FIRST},
    {"date*", {KIND_DATE}},
    {"timestamp*", {KIND_TIME, 0, .zoned = true}, SCALE_IS_FIRST},
    {"time*", {KIND_CLOCK, 0}, SCALE_IS_FIRST},
    {0},
};

/* The limits are MySQL's, which MariaDB's include. A DECIMAL leaves room for larger numbers. */
static bool add_type(struct buffer *sql, const struct verdict *verdict)
{
    enum { MOST_DIGITS = 65, MOST_FRACTION = 30, ROOMY_WHOLE = 18, MOST_HOURS = 838 };
    const struct shape *shape = &verdict->shape;
    uint32_t digits = most_of(shape->whole, ROOMY_WHOLE) + shape->fraction;
    bool is_number = verdict->kind == KIND_INTEGER || verdict->kind == KIND_NUMBER;

    if (verdict->kind == KIND_INTEGER && !shape->beyond_int64)
        buffer_format(sql, "BIGINT");
    else if (is_number && digits <= MOST_DIGITS && shape->fraction <= MOST_FRACTION)
        buffer_format(sql, "DECIMAL(%" PRIu32 ", %" PRIu32 ")", digits, shape->fraction);
    else if (is_number && !shape->beyond_double)
        buffer_format(sql, "DOUBLE");
    else if (is_number || shape->fraction > 6 || shape->hours > MOST_HOURS)
        return false;
    else if (verdict->kind == KIND_DATE)
        buffer_format(sql, "DATE");
    else
        buffer_format(sql, "%s(%" PRIu32 ")", verdict->kind == KIND_TIME ? "DATETIME" : "TIME",
                      shape->fraction);
    return true;
}

/* The form in which the server compares the names of schemas and tables. */
#define FOLDED(name) "BINARY IF(@@lower_case_table_names, LOWER(" name "), " name ")"
/* The plain comparison lets the server look up one name, and not open every table. */
#define IS(column, name) column " = " name " AND " FOLDED(column) " = " FOLDED(name)

/* clang-format off */
static const char find_table[] =
    "SELECT " FOLDED("table_schema") ", " FOLDED("table_name") " FROM information_schema.tables "
    "WHERE " IS("table_schema", "COALESCE($1, DATABASE())") " AND " IS("table_name", "$2");

static const char column_types[] =
    "SELECT column_name, LOWER(column_type) FROM information_schema.columns "
    "WHERE " IS("table_schema", "$1") " AND " IS("table_name", "$2");

#define WITHOUT_TRANSACTIONS \
    "SELECT table_name FROM information_schema.tables t " \
    "LEFT JOIN information_schema.engines e USING (engine) " \
    "WHERE COALESCE(e.transactions, 'NO') <> 'YES' AND " IS("table_schema", "$1")
#define BACKSLASH "_utf8mb4 X'5c'"

/* The catalog does not list what a trigger writes to, so its text is searched for INTO NAME. */
static const char without_transactions[] =
    WITHOUT_TRANSACTIONS " AND " IS("table_name", "$2") " UNION "
    WITHOUT_TRANSACTIONS " AND table_type = 'BASE TABLE' AND EXISTS ("
    "SELECT 1 FROM information_schema.triggers WHERE event_manipulation = 'INSERT' "
    "AND " IS("event_object_schema", "$1") " AND " IS("event_object_table", "$2") " "
    "AND CONCAT(REPLACE(action_statement, '`', ''), ' ') REGEXP "
    "CONCAT('(INTO|UPDATE)[[:space:]]+([^[:space:]]+[.])?', "
    BACKSLASH ", 'Q', t.table_name, " BACKSLASH ", 'E[[:space:](]'))";
/* clang-format on */

const struct backend mariadb_backend = {
    connect,
    disconnect,
    execute,
    send,
    .column_folding = FOLDS_UNICODE,
    .name_characters = 64,
    .quote = '`',
    .begin = "START TRANSACTION",
    .before_hex = "CONVERT(X'",
    .after_hex = "' USING utf8mb4)",
    .name_type = "VARBINARY(255)",
    .text_type = "LONGTEXT",
    .table_options = "ENGINE = InnoDB CHARACTER SET utf8mb4",
    .exactly = "HEX",
    .types = types,
    .add_type = add_type,
    .catalog.column_types = column_types,
    .catalog.find_schema =
        "SELECT schema_name FROM information_schema.schemata WHERE " IS("schema_name", "$1"),
    .catalog.find_table = find_table,
    .catalog.without_transactions = without_transactions,
    .catalog.old_ledgers = "SELECT $1 FROM DUAL WHERE @@lower_case_table_names",
    .catalog.old_rows =
        "table_name <> X'$3' AND BINARY LOWER(CONVERT(table_name USING utf8mb4)) = X'$3'",
};
#endif
