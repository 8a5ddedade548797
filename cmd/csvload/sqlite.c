/* SQLite: prepared statements that insert many rows each. */
#include "csvload/database.h"

#ifdef WITH_SQLITE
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
    return connection_fail(&sqlite->connection, sqlite3_errmsg(sqlite->database));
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
        !sql_try(&sqlite->connection, "PRAGMA cache_size = -%" PRIu64, settings->memory / 4 / KIB))
        die("%s: %s", target, sqlite3_errmsg(sqlite->database));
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

static bool bind_row(sqlite3_stmt *statement, int *place, const struct shipment *shipment,
                     const struct row *row)
{
    struct fields fields = fields_split(shipment->splitter, &shipment->batch->block.dialect,
                                        row_record(shipment->batch, row));

    for (size_t column = 0; column < shipment->columns; column++) {
        if (is_null(&fields, column)) {
            sqlite3_bind_null(statement, ++*place);
            continue;
        }
        struct text value = field_value(&fields, column);
        bool lasts = value.data != shipment->splitter->value.data;
        if (sqlite3_bind_text(statement, ++*place, value.data, (int)value.size,
                              lasts ? SQLITE_STATIC : SQLITE_TRANSIENT) != SQLITE_OK)
            return false;
    }
    return true;
}

static bool send(struct connection *connection, const struct shipment *shipment)
{
    struct sqlite *sqlite = (struct sqlite *)connection;
    size_t many = max_size(VALUES_AT_ONCE / shipment->columns, 1);

    if (!sqlite->many && !(prepare(sqlite, shipment, 1, &sqlite->one) &&
                           prepare(sqlite, shipment, many, &sqlite->many)))
        return false;
    for (const struct row *row = shipment->first; row < shipment->end;) {
        size_t rows = (size_t)(shipment->end - row) >= many ? many : 1;
        sqlite3_stmt *statement = rows == many ? sqlite->many : sqlite->one;
        for (int place = 0; rows--; row++)
            if (!bind_row(statement, &place, shipment, row))
                return fail(sqlite);
        sqlite3_step(statement);
        if (sqlite3_reset(statement) != SQLITE_OK)
            return fail(sqlite);
    }
    return true;
}

const struct backend sqlite_backend = {
    connect,
    disconnect,
    execute,
    send,
    .one_writer = true,
    .ignores_case = true,
    .quote = '"',
    .begin = "BEGIN IMMEDIATE",
    .before_hex = "CAST(X'",
    .after_hex = "' AS TEXT)",
    .name_type = "TEXT",
    .text_type = "TEXT",
    .table_options = "",
};
#endif
