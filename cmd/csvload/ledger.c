#include "csvload/ledger.h"

#include "csvload/destination.h"
#include "csvload/migrate.h"
#include "csvload/unfinished.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

/* Those that format 1 lacks. They are NULL until a piece is loaded. */
static const struct {
    const char *name, *type;
} newer_columns[] = {
    {"row_count", "BIGINT"},
    {"visible", "SMALLINT"},
    {"file_name", "TEXT"},
    {"file_ends", "CHAR(32)"},
};

static bool has_column(struct connection *connection, const char *table, const char *column)
{
    return sql_try(connection, "SELECT %s FROM %s LIMIT 0", column, table);
}

/* The catalog's old_ledgers relies on this order: only in format 1 is loaded the seventh column. */
static void create_ledger(const struct load *load, struct connection *connection)
{
    struct buffer columns = {0};

    buffer_format(&columns,
                  "table_name %s NOT NULL, digest CHAR(32) NOT NULL, piece BIGINT NOT NULL, "
                  "first_byte BIGINT NOT NULL, end_byte BIGINT NOT NULL, "
                  "first_line BIGINT NOT NULL, ",
                  load->backend->name_type);
    for (size_t i = 0; i < COUNT_OF(newer_columns); i++)
        buffer_format(&columns, "%s %s, ", newer_columns[i].name, newer_columns[i].type);
    buffer_format(&columns, "loaded BIGINT NOT NULL, PRIMARY KEY (table_name, digest, piece)");
    if (!create_table(connection, load->ledger.table, columns.data) ||
        !has_column(connection, load->ledger.table, "loaded"))
        die("cannot use or create the ledger %s: %s; a user who may create it must load first, "
            "then GRANT USAGE on its schema and SELECT, INSERT, UPDATE on it to all who load",
            load->ledger.table, connection->error.data);
    buffer_free(&columns);
}

/* Another run may be adding the same columns. */
static void add_newer_columns(const char *table, struct connection *connection)
{
    for (size_t i = 0; i < COUNT_OF(newer_columns); i++) {
        const char *name = newer_columns[i].name;
        if (has_column(connection, table, name) ||
            sql_try(connection, "ALTER TABLE %s ADD COLUMN %s %s", table, name,
                    newer_columns[i].type))
            continue;
        char *error = format_string("%s", connection->error.data);
        if (!has_column(connection, table, name))
            die("cannot bring the ledger %s up to date: %s; run this command once as its owner",
                table, error);
        free(error);
    }
}

/* Its place follows from the table alone, so that all who load one table share one ledger. */
static void open_table(struct load *load, struct connection *connection)
{
    const struct destination *destination = &load->destination;
    char *spare = format_string("'" LEDGER "_%016" PRIx64 "'",
                                XXH3_64bits(destination->into, strlen(destination->into)));
    struct cells elsewhere = sql_ask(
        connection, load->backend->catalog.ledger_elsewhere,
        (struct sql_arguments){{destination->schema_string, destination->name_string, spare}});
    bool beside = !cells_left(&elsewhere);
    const char *schema = beside ? destination->schema : cells_next(&elsewhere);

    load->ledger.table = sql_table(load->backend, schema, beside ? LEDGER : cells_next(&elsewhere));
    /* Creating needs a right that using does not. */
    if (!has_column(connection, load->ledger.table, "loaded"))
        create_ledger(load, connection);
    if (beside)
        refuse_without_transactions(connection, destination->schema_string, "'" LEDGER "'");
    add_newer_columns(load->ledger.table, connection);
    cells_free(&elsewhere);
    free(spare);
}

struct piece next_piece(struct cells *cells)
{
    uint64_t values[4];

    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = cells_next_number(cells);
    return (struct piece){values[0], values[1], values[2], values[3]};
}

void ledger_read(const struct ledger *ledger, struct connection *connection, const char *digest,
                 struct buffer *pieces)
{
    sql_must(connection,
             "SELECT " PIECE_COLUMNS " FROM %s WHERE table_name = %s AND digest = %s "
             "ORDER BY piece",
             ledger->table, ledger->key, digest);
    struct cells cells = cells_take(connection);
    while (cells_left(&cells))
        *BUFFER_PUSH(pieces, struct piece) = next_piece(&cells);
    cells_free(&cells);
}

bool ledger_write(const struct ledger *ledger, struct connection *connection, const char *digest,
                  const struct buffer *pieces)
{
    sql_must(connection, "%s", connection->backend->begin);
    for (size_t i = 0; i < BUFFER_COUNT(pieces, struct piece); i++) {
        const struct piece *piece = &BUFFER_ITEMS(pieces, struct piece)[i];
        if (!sql_try(connection,
                     "INSERT INTO %s (" LEDGER_COLUMNS ") VALUES (%s, %s, %zu, %" PRIu64
                     ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
                     ledger->table, ledger->key, digest, i + 1, piece->start, piece->end,
                     piece->line, piece->loaded)) {
            sql_quietly(connection, "ROLLBACK");
            return false;
        }
    }
    return sql_try(connection, "COMMIT");
}

/* Returns whether the ledger knows the file. */
static bool take_pieces(struct load *load, struct connection *connection)
{
    uint64_t start = PIECES(load)->start, end = PIECES(load)[PIECE_COUNT(load) - 1].end;
    struct buffer pieces = {0};

    ledger_read(&load->ledger, connection, load->ledger.digest, &pieces);
    if (pieces.size == 0)
        return false;
    buffer_free(&load->pieces);
    load->pieces = pieces;
    for (size_t i = 0; i < PIECE_COUNT(load); i++)
        start = start == PIECES(load)[i].start ? PIECES(load)[i].end : UINT64_MAX;
    if (start != end)
        die("the ledger's pieces do not cover this file, digest %s; give the options of the first "
            "run, or delete all its rows from %s",
            load->digest, load->ledger.table);
    return true;
}

/*
 * If the table is empty though it showed rows when pieces were loaded, it has been emptied or made
 * anew. Only the marks that we saw are cleared, since another run may be loading it again already.
 */
static void forget_if_emptied(const struct load *load, struct connection *connection)
{
    const struct ledger *ledger = &load->ledger;
    struct buffer marks = {0};
    bool showed_rows = false;

    sql_must(connection,
             "SELECT DISTINCT loaded, COALESCE(visible, 1) FROM %s "
             "WHERE table_name = %s AND loaded <> 0",
             ledger->table, ledger->key);
    struct cells cells = cells_take(connection);
    while (cells_left(&cells)) {
        buffer_format(&marks, "%s%" PRIu64, marks.size ? ", " : "", cells_next_number(&cells));
        showed_rows |= cells_next_number(&cells) != 0;
    }
    if (showed_rows && destination_is_empty(&load->destination, connection))
        sql_must(connection, "UPDATE %s SET loaded = 0 WHERE table_name = %s AND loaded IN (%s)",
                 ledger->table, ledger->key, marks.data);
    cells_free(&cells);
    buffer_free(&marks);
}

static uint64_t new_mark(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return XXH3_64bits_withSeed(&now, sizeof now, (uint64_t)getpid()) >> 2 | 1;
}

static bool any_loaded(const struct load *load)
{
    for (size_t i = 0; i < PIECE_COUNT(load); i++)
        if (PIECES(load)[i].loaded)
            return true;
    return false;
}

void ledger_open(struct load *load, struct connection *connection)
{
    const struct backend *backend = load->backend;
    struct ledger *ledger = &load->ledger;

    ledger->key = sql_string(backend, backend->key_has_schema ? load->destination.into
                                                              : load->destination.name);
    ledger->digest = sql_string(backend, load->digest);
    ledger->mark = new_mark();
    identify_file(load);
    open_table(load, connection);
    migrate_old_rows(load, connection);
    forget_if_emptied(load, connection);

    bool known = take_pieces(load, connection);
    if (!any_loaded(load))
        refuse_changed_file(load, connection);
    if (!known && !ledger_write(ledger, connection, ledger->digest, &load->pieces) &&
        !take_pieces(load, connection)) /* else another run was quicker */
        die_of(connection);
}

bool ledger_claim(const struct load *load, struct connection *connection, size_t piece)
{
    const struct ledger *ledger = &load->ledger;

    return sql_try(connection,
                   "UPDATE %s SET loaded = %" PRIu64
                   " WHERE table_name = %s AND digest = %s AND piece = %zu AND loaded = 0",
                   ledger->table, ledger->mark, ledger->key, ledger->digest, piece + 1);
}

bool ledger_record(const struct load *load, struct connection *connection, size_t piece,
                   uint64_t rows, bool visible)
{
    const struct ledger *ledger = &load->ledger;

    return sql_try(connection,
                   "UPDATE %s SET row_count = %" PRIu64 ", visible = %d, file_name = '%s', "
                   "file_ends = '%s' WHERE table_name = %s AND digest = %s AND piece = %zu",
                   ledger->table, rows, visible, ledger->file_name, ledger->file_ends, ledger->key,
                   ledger->digest, piece + 1);
}
