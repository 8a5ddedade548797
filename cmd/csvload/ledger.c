/*
 * The ledger has a row for each piece of each load. This is a stored format: see csvload(1).
 *
 * The first run writes all of a load's rows in one transaction, so every later run, and every run
 * beside it, works on the same pieces whatever its -b. A piece is claimed by updating its row in
 * the transaction that loads it. A second claimant waits for that row's lock, then finds it taken.
 */
#include "csvload/load.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#define LEDGER "csvload_ledger"

static void create_ledger(struct connection *connection)
{
    char *columns = format_string(
        "table_name %s NOT NULL, digest CHAR(32) NOT NULL, piece BIGINT NOT NULL, "
        "first_byte BIGINT NOT NULL, end_byte BIGINT NOT NULL, first_line BIGINT NOT NULL, "
        "loaded BIGINT NOT NULL, PRIMARY KEY (table_name, digest, piece)",
        connection->backend->name_type);

    /* Creating needs a right that using does not. */
    if (!sql_try(connection, "SELECT 1 FROM " LEDGER " LIMIT 0"))
        create_table(connection, LEDGER, columns);
    refuse_without_transactions(connection, LEDGER);
    free(columns);
}

static bool read_pieces(struct load *load, struct connection *connection)
{
    sql_must(connection,
             "SELECT first_byte, end_byte, first_line, loaded FROM " LEDGER
             " WHERE %s ORDER BY piece",
             load->entries);
    if (connection->cells.size == 0)
        return false;
    uint64_t start = PIECES(load)->start, end = PIECES(load)[PIECE_COUNT(load) - 1].end;
    load->pieces.size = 0;
    for (char *cell = connection->cells.data;
         cell < connection->cells.data + connection->cells.size;) {
        uint64_t values[4];
        for (size_t i = 0; i < COUNT_OF(values); i++, cell++)
            values[i] = strtoull(cell, &cell, 10);
        *BUFFER_PUSH(&load->pieces, struct piece) =
            (struct piece){values[0], values[1], values[2], values[3]};
        start = start == values[0] ? values[1] : UINT64_MAX;
    }
    if (start != end)
        die("the ledger's pieces do not cover this file, digest %s; give the options of the first "
            "run, or delete all its rows from " LEDGER,
            load->digest);
    return true;
}

static bool write_pieces(const struct load *load, struct connection *connection)
{
    sql_must(connection, "%s", load->backend->begin);
    for (size_t i = 0; i < PIECE_COUNT(load); i++) {
        const struct piece *piece = &PIECES(load)[i];
        if (!sql_try(connection,
                     "INSERT INTO " LEDGER " VALUES (%s, '%s', %zu, %" PRIu64 ", %" PRIu64
                     ", %" PRIu64 ", 0)",
                     load->ledger_name, load->digest, i + 1, piece->start, piece->end,
                     piece->line)) {
            sql_quietly(connection, "ROLLBACK");
            return false;
        }
    }
    return sql_try(connection, "COMMIT");
}

/*
 * If the table is empty though pieces were loaded before we looked, it has been emptied or made
 * anew. Only the marks that we saw are cleared, since another run may be loading it again already.
 */
static void forget_if_emptied(const struct load *load, struct connection *connection)
{
    struct buffer marks = {0};

    sql_must(connection,
             "SELECT DISTINCT loaded FROM " LEDGER " WHERE table_name = %s AND loaded <> 0",
             load->ledger_name);
    for (size_t at = 0; at < connection->cells.size; at += strlen(connection->cells.data + at) + 1)
        buffer_format(&marks, "%s%llu", at ? ", " : "",
                      strtoull(connection->cells.data + at, NULL, 10));
    if (marks.size)
        sql_must(connection, "SELECT 1 FROM %s LIMIT 1", load->into.data);
    if (marks.size && connection->cells.size == 0)
        sql_must(connection,
                 "UPDATE " LEDGER " SET loaded = 0 WHERE table_name = %s AND loaded IN (%s)",
                 load->ledger_name, marks.data);
    buffer_free(&marks);
}

static uint64_t new_mark(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return XXH3_64bits_withSeed(&now, sizeof now, (uint64_t)getpid()) >> 2 | 1;
}

void ledger_open(struct load *load, struct connection *connection)
{
    char *name = format_string("%s", load->name);

    for (char *c = name; *c && load->backend->ignores_case; c++)
        *c = (char)(*c | (is_letter(*c) ? 0x20 : 0));
    load->ledger_name = sql_string(load->backend, name);
    free(name);
    load->entries =
        format_string("table_name = %s AND digest = '%s'", load->ledger_name, load->digest);
    load->mark = new_mark();
    create_ledger(connection);
    forget_if_emptied(load, connection);
    if (read_pieces(load, connection) || write_pieces(load, connection))
        return;
    if (!read_pieces(load, connection)) /* else another run was quicker */
        die_of(connection);
}

bool ledger_claim(const struct load *load, struct connection *connection, size_t piece)
{
    return sql_try(connection,
                   "UPDATE " LEDGER " SET loaded = %" PRIu64
                   " WHERE %s AND piece = %zu AND loaded = 0",
                   load->mark, load->entries, piece + 1);
}
