#include "csvload/migrate.h"

#include "csvload/destination.h"
#include "csvload/ledger.h"

#include <stdlib.h>

/* The rows of format 1, in one ledger, that may be the destination's. */
struct migration {
    const struct load *load;
    struct connection *connection;
    const char *ledger, *condition; /* SQL */
    bool first_claim;               /* the rows have our exact name, and are in our schema */
};

enum overlap { NONE_LOADED, SOME_LOADED, ALL_LOADED };

static enum overlap overlap_of(const struct piece *piece, const struct buffer *others)
{
    bool loaded = false, missing = false;

    for (size_t i = 0; i < BUFFER_COUNT(others, struct piece); i++) {
        const struct piece *other = &BUFFER_ITEMS(others, struct piece)[i];
        if (other->start < piece->end && piece->start < other->end)
            *(other->loaded ? &loaded : &missing) = true;
    }
    return !loaded ? NONE_LOADED : missing ? SOME_LOADED : ALL_LOADED;
}

/* One file was loaded under two spellings, or through two ledgers: what either loaded is in. */
static void merge_pieces(const struct migration *migration, const char *digest,
                         const struct buffer *own, const struct buffer *old)
{
    const struct ledger *ledger = &migration->load->ledger;

    for (size_t i = 0; i < BUFFER_COUNT(own, struct piece); i++) {
        const struct piece *piece = &BUFFER_ITEMS(own, struct piece)[i];
        enum overlap overlap = piece->loaded ? NONE_LOADED : overlap_of(piece, old);
        if (overlap == SOME_LOADED)
            die("two unfinished loads of one file, digest %s, are cut into different pieces; "
                "delete their rows from the table, and from %s and %s",
                digest, migration->ledger, ledger->table);
        if (overlap == ALL_LOADED)
            sql_must(migration->connection,
                     "UPDATE %s SET loaded = 1 WHERE table_name = %s AND digest = %s AND "
                     "piece = %zu AND loaded = 0",
                     ledger->table, ledger->key, digest, i + 1);
    }
}

static void copy_load(const struct migration *migration, const char *hex_digest,
                      const struct buffer *old)
{
    const struct ledger *ledger = &migration->load->ledger;
    struct connection *connection = migration->connection;
    char *digest = sql_string(connection->backend, hex_digest);
    struct buffer own = {0};

    ledger_read(ledger, connection, digest, &own);
    if (own.size == 0 && !ledger_write(ledger, connection, digest, old)) {
        ledger_read(ledger, connection, digest, &own);
        if (own.size == 0) /* else another run was quicker */
            die_of(connection);
    }
    merge_pieces(migration, digest, &own, old);
    buffer_free(&own);
    free(digest);
}

/* Copies those of the old rows that also meet a further condition. */
static void copy_loads(const struct migration *migration, const char *further)
{
    struct buffer pieces = {0};
    const char *last_digest = "";

    sql_must(migration->connection,
             "SELECT digest, piece, " PIECE_COLUMNS " FROM %s WHERE %s AND %s "
             "ORDER BY table_name, digest, piece",
             migration->ledger, migration->condition, further);
    struct cells cells = cells_take(migration->connection);
    while (cells_left(&cells)) {
        const char *digest = cells_next(&cells);
        bool begins_load = cells_next_number(&cells) == 1 || strcmp(digest, last_digest) != 0;
        if (begins_load && pieces.size) {
            copy_load(migration, last_digest, &pieces);
            pieces.size = 0;
        }
        *BUFFER_PUSH(&pieces, struct piece) = next_piece(&cells);
        last_digest = digest;
    }
    if (pieces.size)
        copy_load(migration, last_digest, &pieces);
    cells_free(&cells);
    buffer_free(&pieces);
}

/* The first namesake that may hold the rows of these loads, or NULL. */
static const char *find_rival(const struct migration *migration, struct cells *namesakes)
{
    struct connection *connection = migration->connection;

    while (cells_left(namesakes)) {
        const char *table = cells_next(namesakes), *ledger = cells_next(namesakes);
        char *key = sql_string(connection->backend, cells_next(namesakes));
        bool empty =
            sql_try(connection, "SELECT 1 FROM %s LIMIT 1", table) && connection->cells.size == 0;
        /* It was empty when it took its own copy of the old rows, if it has loaded since. */
        bool was_empty = sql_try(connection,
                                 "SELECT 1 FROM %s WHERE table_name = %s AND digest IN "
                                 "(SELECT digest FROM %s WHERE %s AND loaded <> 0) AND "
                                 "loaded NOT IN (SELECT loaded FROM %s WHERE %s AND loaded <> 0)",
                                 ledger, key, migration->ledger, migration->condition,
                                 migration->ledger, migration->condition) &&
                         connection->cells.size != 0;
        free(key);
        if (!empty && !was_empty)
            return table;
    }
    return NULL;
}

static void refuse_if_in_doubt(const struct migration *migration, const char *not_copied,
                               const char *rival)
{
    const struct load *load = migration->load;
    char *rows = format_string("FROM %s WHERE %s AND digest = %s", migration->ledger,
                               migration->condition, load->ledger.digest);

    sql_must(migration->connection, "SELECT 1 %s AND loaded <> 0 AND %s", rows, not_copied);
    if (migration->connection->cells.size)
        die("%s: csvload 0.1 loaded this file into %s or into %s, and its ledger does not say "
            "which. If it was the first, run this, and if not, run it with 0 for the second "
            "'loaded': INSERT INTO %s (" LEDGER_COLUMNS ") SELECT %s, digest, piece, " PIECE_COLUMNS
            " %s",
            source_name(load->path), load->destination.into, rival, load->ledger.table,
            load->ledger.key, rows);
    free(rows);
}

/* An empty table takes its copy too, which is then cleared: those loads were not its own. */
static void migrate_shared(const struct migration *migration, struct cells *namesakes)
{
    const struct load *load = migration->load;
    char *not_copied = format_string("digest NOT IN (SELECT digest FROM %s WHERE table_name = %s)",
                                     load->ledger.table, load->ledger.key);
    const char *rival =
        migration->first_claim || destination_is_empty(&load->destination, migration->connection)
            ? NULL
            : find_rival(migration, namesakes);

    if (rival)
        refuse_if_in_doubt(migration, not_copied, rival);
    else
        copy_loads(migration, not_copied);
    free(not_copied);
}

static void migrate(const struct migration *migration, struct sql_arguments arguments)
{
    struct connection *connection = migration->connection;

    /* Another user's ledger may be closed to us. */
    if (!sql_try(connection, "SELECT 1 FROM %s WHERE %s LIMIT 1", migration->ledger,
                 migration->condition) ||
        connection->cells.size == 0)
        return;
    struct cells namesakes = sql_ask(connection, connection->backend->catalog.namesakes, arguments);
    if (cells_left(&namesakes)) {
        migrate_shared(migration, &namesakes);
    } else {
        copy_loads(migration, "1 = 1");
        /* Format 1 needed no right to delete. Rows that stay must not mark a piece again. */
        if (!sql_try(connection, "DELETE FROM %s WHERE %s", migration->ledger,
                     migration->condition))
            sql_try(connection, "UPDATE %s SET loaded = 0 WHERE %s AND loaded <> 0",
                    migration->ledger, migration->condition);
    }
    cells_free(&namesakes);
}

void migrate_old_rows(const struct load *load, struct connection *connection)
{
    const struct catalog *catalog = &load->backend->catalog;
    const struct destination *destination = &load->destination;
    char *hex = hex_of(destination->name);
    struct sql_arguments arguments = {{destination->schema_string, destination->name_string, hex}};
    char *condition = sql_fill(catalog->old_rows, arguments);
    struct cells ledgers = sql_ask(connection, catalog->old_ledgers, arguments);

    while (cells_left(&ledgers)) {
        const char *schema = cells_next(&ledgers);
        char *ledger = sql_table(load->backend, schema, LEDGER);
        char *schema_string = sql_string(load->backend, schema);
        arguments.items[3] = schema_string;
        bool first_claim =
            load->backend->key_has_schema && strcmp(schema, destination->schema) == 0;
        migrate(&(struct migration){load, connection, ledger, condition, first_claim}, arguments);
        free(ledger);
        free(schema_string);
    }
    cells_free(&ledgers);
    free(condition);
    free(hex);
}
