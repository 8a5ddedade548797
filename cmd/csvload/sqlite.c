/* SQLite: prepared statements that insert many rows each. */
#include "cli/budget.h"
#include "csvload/database.h"
#include "sys/utf8.h"

#ifdef WITH_SQLITE
#include <errno.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>

enum { VALUES_AT_ONCE = 512 };

struct sqlite {
    struct connection connection;
    sqlite3 *database;
    sqlite3_stmt *many, *one;
};

static bool fail(struct sqlite *sqlite)
{
    int code = sqlite3_errcode(sqlite->database);

    connection_fail(&sqlite->connection, sqlite3_errmsg(sqlite->database));
    /* SQLITE_ERROR comes from a function in a constraint or trigger, such as json(). */
    sqlite->connection.row_at_fault = code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH ||
                                      code == SQLITE_TOOBIG || code == SQLITE_ERROR;
    return false;
}

static bool blame_row(struct connection *connection, const char *message)
{
    connection_fail(connection, message);
    connection->row_at_fault = true;
    return false;
}

static bool execute(struct connection *connection, const char *sql)
{
    struct sqlite *sqlite = (struct sqlite *)connection;
    sqlite3_stmt *statement;

    if (sqlite3_prepare_v2(sqlite->database, sql, -1, &statement, NULL) != SQLITE_OK)
        return fail(sqlite);
    for (int column = 0; column < sqlite3_column_count(statement); column++)
        connection_add(&connection->names, sqlite3_column_name(statement, column));
    while (sqlite3_step(statement) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(statement); column++)
            connection_add(&connection->cells,
                           (const char *)sqlite3_column_text(statement, column));
    connection->changed = (uint64_t)sqlite3_changes(sqlite->database);
    return sqlite3_finalize(statement) == SQLITE_OK || fail(sqlite);
}

static struct connection *connect(const char *target, const struct settings *settings)
{
    struct sqlite *sqlite = allocate(1, sizeof *sqlite);
    /* SQLite gives ":memory:" and "file:..." other meanings. */
    char *path = format_string("%s%s", target[0] == '/' ? "" : "./", target);

    sqlite->connection.backend = &sqlite_backend;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* which takes a lock for each allocation */
    if (sqlite3_open_v2(path, &sqlite->database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(sqlite->database, INT_MAX) != SQLITE_OK ||
        !sql_try(&sqlite->connection, "PRAGMA foreign_keys = ON") ||
        !sql_try(&sqlite->connection, "PRAGMA cache_size = -%" PRIu64,
                 budget_share(settings->memory, SHARE_LOAD_CACHE) / KIB)) {
        sqlite->connection.error.size = 0;
        buffer_format(&sqlite->connection.error, "%s: %s", target,
                      sqlite3_errmsg(sqlite->database));
    }
    free(path);
    return &sqlite->connection;
}

static void disconnect(struct connection *connection)
{
    struct sqlite *sqlite = (struct sqlite *)connection;

    sqlite3_finalize(sqlite->many);
    sqlite3_finalize(sqlite->one);
    sqlite3_close(sqlite->database);
    connection_free(connection);
}

static bool prepare(struct sqlite *sqlite, const struct shipment *shipment, size_t rows,
                    sqlite3_stmt **statement)
{
    struct buffer sql = {0};

    buffer_format(&sql, "INSERT INTO %s %s VALUES ", shipment->into, shipment->listing);
    for (size_t value = 0; value < rows * shipment->columns; value++)
        buffer_format(&sql, "%s", value == 0 ? "(?" : value % shipment->columns ? ",?" : "),(?");
    buffer_format(&sql, ")");
    bool prepared =
        sqlite3_prepare_v2(sqlite->database, sql.data, -1, statement, NULL) == SQLITE_OK;
    buffer_free(&sql);
    return prepared || fail(sqlite);
}

/* SQLite's own reading of a fraction may be off in the last bit. Takes a string. */
static int bind_number(sqlite3_stmt *statement, int place, const char *plain)
{
    char *end;

    errno = 0;
    long long whole = strtoll(plain, &end, 10);
    return *end || errno ? sqlite3_bind_double(statement, place, strtod(plain, NULL))
                         : sqlite3_bind_int64(statement, place, whole);
}

static bool bind_row(sqlite3_stmt *statement, int *place, const struct shipment *shipment,
                     const struct row *row)
{
    struct fields fields = fields_split(shipment->splitter, &shipment->batch->block.dialect,
                                        row_record(shipment->batch, row));
    const char *plain = shipment_plain(shipment, row);
    int status = SQLITE_OK;

    for (size_t column = 0; column < shipment->columns && status == SQLITE_OK; column++) {
        struct text value;
        if (!shipment_value(shipment, &fields, column, &plain, &value))
            status = sqlite3_bind_null(statement, ++*place);
        else if (plain && shipment->filled[column].type.kind == KIND_NUMBER)
            status = bind_number(statement, ++*place, value.data);
        else
            status = sqlite3_bind_text(
                statement, ++*place, value.data, (int)value.size,
                value.data == shipment->splitter->value.data ? SQLITE_TRANSIENT : SQLITE_STATIC);
    }
    return status == SQLITE_OK;
}

/* SQLite would store any bytes as text. One look at the whole span nearly always settles it. */
static bool is_all_utf8(const struct shipment *shipment)
{
    if (shipment->first == shipment->end)
        return true;
    struct text first = row_record(shipment->batch, shipment->first);
    struct text last = row_record(shipment->batch, shipment->end - 1);
    if (is_utf8((struct text){first.data, (size_t)(last.data - first.data) + last.size}))
        return true;
    /* The span also holds delimiters, and records that were set aside. */
    for (const struct row *row = shipment->first; row < shipment->end; row++) {
        struct fields fields = fields_split(shipment->splitter, &shipment->batch->block.dialect,
                                            row_record(shipment->batch, row));
        for (size_t column = 0; column < shipment->columns; column++)
            if (!is_typed(shipment, column) && !is_utf8(field_raw(&fields, column)))
                return false;
    }
    return true;
}

static bool send(struct connection *connection, const struct shipment *shipment)
{
    struct sqlite *sqlite = (struct sqlite *)connection;
    size_t many = max_size(VALUES_AT_ONCE / shipment->columns, 1);

    if ((!sqlite->one && !prepare(sqlite, shipment, 1, &sqlite->one)) ||
        (!sqlite->many && !prepare(sqlite, shipment, many, &sqlite->many)))
        return false;
    if (!is_all_utf8(shipment))
        return blame_row(connection, "it is not UTF-8; give the file's --encoding");
    connection->changed = 0;
    for (const struct row *row = shipment->first; row < shipment->end;) {
        size_t rows = (size_t)(shipment->end - row) >= many ? many : 1;
        sqlite3_stmt *statement = rows == many ? sqlite->many : sqlite->one;
        for (int place = 0; rows--; row++)
            if (!bind_row(statement, &place, shipment, row))
                return fail(sqlite);
        sqlite3_step(statement);
        if (sqlite3_reset(statement) != SQLITE_OK)
            return fail(sqlite);
        connection->changed += (uint64_t)sqlite3_changes(sqlite->database);
    }
    return true;
}

static bool check_deferred(struct connection *connection)
{
    int unresolved = 0, unused;

    sqlite3_db_status(((struct sqlite *)connection)->database, SQLITE_DBSTATUS_DEFERRED_FKS,
                      &unresolved, &unused, 0);
    return !unresolved || blame_row(connection, "FOREIGN KEY constraint failed");
}

/* SQLite stores anything anywhere, so the declared type is taken at its word. */
static const struct type_name types[] = {
    {"*char*", {KIND_TEXT}},
    {"*clob*", {KIND_TEXT}},
    {"*text*", {KIND_TEXT}},
    {"*point*", {KIND_TEXT}},
    {"interval*", {KIND_TEXT}},
    {"*int*", {KIND_NUMBER, 0, STORED_AS_INT64}},
    {"real*", {KIND_NUMBER, ANY_SCALE, STORED_AS_DOUBLE}},
    {"floa*", {KIND_NUMBER, ANY_SCALE, STORED_AS_DOUBLE}},
    {"doub*", {KIND_NUMBER, ANY_SCALE, STORED_AS_DOUBLE}},
    {"num*", {KIND_NUMBER, ANY_SCALE, STORED_AS_INT64_OR_DOUBLE}, SCALE_IS_SECOND},
    {"dec*", {KIND_NUMBER, ANY_SCALE, STORED_AS_INT64_OR_DOUBLE}, SCALE_IS_SECOND},
    {"date", {KIND_DATE}},
    {"datetime*", {KIND_TIME, ANY_SCALE}},
    {"timestamp*", {KIND_TIME, ANY_SCALE}},
    {"time", {KIND_CLOCK, ANY_SCALE}},
    {0},
};

static bool add_type(struct buffer *sql, const struct verdict *verdict)
{
    static const char *const names[] = {[KIND_INTEGER] = "INTEGER",
                                        [KIND_NUMBER] = "REAL",
                                        [KIND_DATE] = "DATE",
                                        [KIND_TIME] = "DATETIME",
                                        [KIND_CLOCK] = "TIME"};

    if (verdict->kind == KIND_INTEGER ? verdict->shape.beyond_int64 : verdict->shape.beyond_double)
        return false;
    buffer_add(sql, text_of(names[verdict->kind]));
    return true;
}

#define TABLES "FROM sqlite_master WHERE type IN ('table', 'view')"

const struct backend sqlite_backend = {
    connect,
    disconnect,
    execute,
    send,
    check_deferred,
    .one_writer = true,
    .column_folding = FOLDS_ASCII,
    .quote = '"',
    .begin = "BEGIN IMMEDIATE",
    .name_type = "TEXT",
    .text_type = "TEXT",
    .table_options = "",
    .exactly = "",
    .count_writes = "SELECT total_changes()",
    .types = types,
    .add_type = add_type,
    .catalog.column_types = "SELECT name, lower(type) FROM pragma_table_xinfo($2)",
    .catalog.find_schema = "SELECT 'main' WHERE lower($1) = 'main'",
    .catalog.find_table = "SELECT 'main', lower(name) " TABLES " AND name = $2 COLLATE NOCASE",
    /* In a UTF-16 file, format 1 took the name's bytes for UTF-16, and lost an odd last one. */
    .catalog.old_ledgers = "SELECT 'main' WHERE CAST(X'$3' AS TEXT) <> $2",
    .catalog.old_rows = "table_name = CAST(X'$3' AS TEXT)",
    .catalog.namesakes =
        "SELECT '\"' || replace(name, '\"', '\"\"') || '\"', 'csvload_ledger', lower(name) " TABLES
        " AND lower(name) <> $2 AND substr($2, 1, length($2) - length('$3') / 2 % 2) "
        "IN (lower(name), lower(substr(name, 1, length(name) - 1)))",
};
#endif
