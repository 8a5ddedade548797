#include "csvload/pieces.h"

#include "cli/budget.h"
#include "csvload/convert.h"
#include "csvload/ledger.h"
#include "csvload/ship.h"
#include "sys/threads.h"
#include "table/feed.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TRIES = 3, MOST_REPORTED = 20 };

struct crew {
    struct load *load;
    struct connection *first;
    size_t block_size;
    atomic_size_t next_worker, next_piece, turned_away, outcomes[RETRY];
    _Atomic uint64_t rows;
};

struct worker {
    struct crew *crew;
    struct shipper shipper;
    struct splitter splitter;
    struct converter converter;
    uint64_t rows;
    bool table_shows_rows;
};

static enum outcome ship_batch(struct worker *worker, const struct cursor *rows)
{
    const struct load *load = worker->crew->load;
    const struct destination *destination = &load->destination;
    struct shipment shipment = {rows->batch,
                                rows->row,
                                rows->end,
                                load->table.header.columns,
                                &worker->splitter,
                                destination->into,
                                destination->listing.data,
                                destination->columns,
                                load->settings->missing_words.data ? &load->settings->rules : NULL};

    if (destination->columns && !convert(&worker->converter, load, &worker->shipper, &shipment))
        return REJECTED;
    return shipment.first < shipment.end ? ship(&worker->shipper, shipment) : LOADED;
}

static enum outcome ship_piece(struct worker *worker, const struct piece *piece)
{
    struct load *load = worker->crew->load;
    struct feed feed;
    enum outcome outcome = LOADED;

    open_piece(&feed, load, piece, worker->crew->block_size);
    while (outcome == LOADED && cursor_next_batch(&feed.cursor))
        outcome = ship_batch(worker, &feed.cursor);
    worker->rows = feed.rows;
    feed_close(&feed);
    check_unchanged(load);
    return outcome;
}

/*
 * A table may show no row even after a load, as when triggers pass the rows on. A later run must
 * not take it for emptied. Returns false on failure.
 */
static bool look_for_rows(struct worker *worker)
{
    struct connection *connection = worker->shipper.connection;

    if (worker->table_shows_rows)
        return true;
    if (!sql_try(connection, "SELECT 1 FROM %s LIMIT 1", worker->crew->load->destination.into))
        return false;
    worker->table_shows_rows = connection->cells.size != 0;
    return true;
}

static bool commit_piece(struct worker *worker, size_t number)
{
    struct shipper *shipper = &worker->shipper;
    const struct load *load = worker->crew->load;

    if (!deferred_constraints_hold(shipper->connection)) {
        shipper->checks_at_once = true; /* so that the next try finds the record */
        return false;
    }
    worker->rows -= refusals_count(&shipper->refusals);
    if (!look_for_rows(worker) ||
        !ledger_record(load, shipper->connection, number, worker->rows, worker->table_shows_rows))
        return false;
    refusals_write(&shipper->refusals, load->settings);
    return sql_try(shipper->connection, "COMMIT");
}

static enum outcome try_piece(struct worker *worker, size_t number)
{
    struct connection *connection = worker->shipper.connection;
    const struct load *load = worker->crew->load;
    enum outcome outcome = RETRY;

    sql_must(connection, "%s", load->backend->begin);
    if (ledger_claim(load, connection, number))
        outcome = connection->changed ? ship_piece(worker, &PIECES(load)[number]) : SKIPPED;
    if (outcome == LOADED && !commit_piece(worker, number))
        outcome = RETRY;
    if (outcome != LOADED)
        sql_quietly(connection, "ROLLBACK");
    refusals_free(&worker->shipper.refusals);
    return outcome;
}

static void take_pieces(struct crew *crew, struct connection *connection)
{
    const struct load *load = crew->load;
    struct worker worker = {crew, {connection, .sets_aside = load->settings->rejects != NULL}};

    for (size_t number; (number = crew->next_piece++) < PIECE_COUNT(load) &&
                        crew->outcomes[REJECTED] < MOST_REPORTED;) {
        enum outcome outcome = PIECES(load)[number].loaded ? SKIPPED : RETRY;
        worker.shipper.checks_at_once = false;
        for (int tries = 0; outcome == RETRY; tries++) {
            if (tries == TRIES || (tries && !sql_quietly(connection, "SELECT 1"))) {
                warn("%s:%" PRIu64 ": the piece that begins here could not be loaded",
                     load->table.first_name, PIECES(load)[number].line);
                die_of(connection);
            }
            outcome = try_piece(&worker, number);
        }
        crew->outcomes[outcome]++;
        crew->rows += outcome == LOADED ? worker.rows : 0;
    }
    splitter_free(&worker.splitter);
    converter_free(&worker.converter);
}

/* A worker that the server turns away leaves its share to the others. */
static void *work(void *context)
{
    struct crew *crew = context;
    const struct load *load = crew->load;

    if (crew->next_worker++ == 0) {
        take_pieces(crew, crew->first);
        return NULL;
    }
    struct connection *connection = load->backend->connect(load->target, load->settings);
    if (connection->error.size == 0)
        take_pieces(crew, connection);
    else if (crew->turned_away++ == 0)
        notice("going on with fewer connections than -j: %s", connection->error.data);
    load->backend->disconnect(connection);
    return NULL;
}

bool load_pieces(struct load *load, struct connection *first)
{
    const struct settings *settings = load->settings;
    size_t missing = 0;

    for (const struct piece *piece = PIECES(load); piece < PIECES(load) + PIECE_COUNT(load);
         piece++) {
        missing += !piece->loaded;
        progress_expect(piece->loaded ? 0 : piece->end - piece->start);
    }
    size_t jobs = load->backend->one_writer
                      ? 1
                      : clamp_size(min_size(missing, spare_descriptors()), 1, settings->jobs);
    struct crew crew = {load, first,
                        .block_size =
                            clamp_size(budget_share(settings->memory, SHARE_LOAD_BLOCKS) / jobs,
                                       64 * KIB, 8 * MIB)};
    threads_run(jobs, work, &crew);

    if (crew.outcomes[SKIPPED])
        notice("%zu of %zu pieces were loaded already", crew.outcomes[SKIPPED], PIECE_COUNT(load));
    statistic("%" PRIu64 " rows, %zu pieces", crew.rows, crew.outcomes[LOADED]);
    if (crew.outcomes[REJECTED])
        warn("%zu of %zu pieces are not loaded; run the same command again once the table is "
             "mended, or "
             "with --rejects FILE to set the refused records aside",
             PIECE_COUNT(load) - crew.outcomes[LOADED] - crew.outcomes[SKIPPED], PIECE_COUNT(load));
    return crew.outcomes[REJECTED] == 0;
}
