/* Workers take pieces in turn. Each reads its own byte range, and has its own connection. */
#include "common/complain.h"
#include "common/workers.h"
#include "csvload/load.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TRIES = 3, MOST_REPORTED = 20 };

/* RETRY is for a failure that no row accounts for, such as a deadlock. */
enum outcome { LOADED, SKIPPED, REJECTED, RETRY };

struct crew {
    struct load *load;
    struct connection **connections;
    size_t block_size;
    atomic_size_t next_worker, next_piece, outcomes[RETRY];
    _Atomic uint64_t rows;
};

struct worker {
    struct crew *crew;
    struct connection *connection;
    struct batch batch;
    struct parser parser;
    struct splitter splitter;
    uint64_t offset, end, rows;
};

static size_t read_range(void *context, char *to, size_t room)
{
    struct worker *worker = context;
    size_t size = min_size(room, worker->end - worker->offset);

    read_exactly(worker->crew->load->fd, worker->crew->load->path, to, size, worker->offset);
    worker->offset += size;
    progress_add(size);
    return size;
}

/* Sends rows, and undoes just those if the database refuses any. */
static enum outcome send_or_undo(struct connection *connection, const struct shipment *shipment)
{
    if (!sql_try(connection, "SAVEPOINT shipment"))
        return RETRY;
    if (connection->backend->send(connection, shipment))
        return sql_try(connection, "RELEASE SAVEPOINT shipment") ? LOADED : RETRY;
    return sql_quietly(connection, "ROLLBACK TO SAVEPOINT shipment") &&
                   sql_quietly(connection, "RELEASE SAVEPOINT shipment")
               ? REJECTED
               : RETRY;
}

/* Databases do not say reliably which row they refused, so it is found by halving. */
static enum outcome ship(struct connection *connection, struct shipment shipment)
{
    enum outcome outcome = send_or_undo(connection, &shipment);
    struct shipment half = shipment;

    if (outcome != REJECTED)
        return outcome;
    half.end = half.first + (half.end - half.first) / 2;
    if (half.end > half.first) {
        shipment.first = half.end;
        return (outcome = ship(connection, half)) == LOADED ? ship(connection, shipment) : outcome;
    }
    if (send_or_undo(connection, &half) != LOADED) /* it fails with no row at all */
        return RETRY;
    warn("%s: the database refuses this record: %s",
         WHERE(place_in(shipment.batch, shipment.first->start)), connection->error.data);
    return REJECTED;
}

static enum outcome ship_block(struct worker *worker)
{
    const struct load *load = worker->crew->load;
    struct batch *batch = &worker->batch;
    enum outcome outcome = LOADED;

    for (size_t at = 0; at < batch->block.end && outcome == LOADED;) {
        batch_clear(batch);
        at = batch_parse(batch, &worker->parser, at,
                         (struct batch_limits){worker->crew->block_size / 32, SIZE_MAX});
        if (worker->parser.stopped) { /* the survey has dealt with every other finding */
            check_unchanged(load);
            die("%s: a piece in the ledger does not end at a record; give the options of the first "
                "run",
                load->path);
        }
        if (batch->count)
            outcome =
                ship(worker->connection,
                     (struct shipment){batch, batch_rows(batch), batch_rows(batch) + batch->count,
                                       load->table.header.columns, &worker->splitter,
                                       load->into.data, load->listing.data});
        worker->rows += batch->count;
    }
    return outcome;
}

static enum outcome ship_piece(struct worker *worker, const struct piece *piece)
{
    const struct load *load = worker->crew->load;
    struct reader reader = {read_range,
                            NULL,
                            worker,
                            load->table.first_name,
                            load->table.header.dialect,
                            piece->line,
                            .offset = piece->start};
    enum outcome outcome = LOADED;

    worker->offset = piece->start;
    worker->end = piece->end;
    worker->rows = 0;
    do
        buffer_reset(&worker->batch.data, worker->crew->block_size);
    while (read_block(&reader, &worker->splitter.scan, &worker->batch.data,
                      worker->crew->block_size, &worker->batch.block) &&
           (outcome = ship_block(worker)) == LOADED);
    reader_free(&reader);
    check_unchanged(load);
    return outcome;
}

static enum outcome try_piece(struct worker *worker, size_t number)
{
    struct connection *connection = worker->connection;
    const struct load *load = worker->crew->load;
    enum outcome outcome = RETRY;

    sql_must(connection, "%s", load->backend->begin);
    if (ledger_claim(load, connection, number))
        outcome = connection->changed ? ship_piece(worker, &PIECES(load)[number]) : SKIPPED;
    if (outcome == LOADED && sql_try(connection, "COMMIT"))
        return LOADED;
    sql_quietly(connection, "ROLLBACK");
    return outcome == LOADED ? RETRY : outcome;
}

static void *work(void *context)
{
    struct crew *crew = context;
    const struct load *load = crew->load;
    struct worker worker = {crew, crew->connections[crew->next_worker++],
                            .parser.layout = &load->table.layout};

    for (size_t number; (number = crew->next_piece++) < PIECE_COUNT(load) &&
                        crew->outcomes[REJECTED] < MOST_REPORTED;) {
        enum outcome outcome = PIECES(load)[number].loaded ? SKIPPED : RETRY;
        for (int tries = 0; outcome == RETRY; tries++) {
            if (tries == TRIES || (tries && !sql_quietly(worker.connection, "SELECT 1"))) {
                warn("%s:%" PRIu64 ": the piece that begins here could not be loaded",
                     load->table.first_name, PIECES(load)[number].line);
                die_of(worker.connection);
            }
            outcome = try_piece(&worker, number);
        }
        crew->outcomes[outcome]++;
        crew->rows += outcome == LOADED ? worker.rows : 0;
    }
    batch_free(&worker.batch);
    parser_free(&worker.parser);
    splitter_free(&worker.splitter);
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
    struct crew crew = {load, allocate(jobs, sizeof(void *)),
                        .block_size = clamp_size(settings->memory / jobs / 8, 64 * KIB, 8 * MIB)};
    for (size_t i = 0; i < jobs; i++)
        crew.connections[i] = i ? load->backend->connect(load->target, settings) : first;
    workers_run(jobs, work, &crew);
    for (size_t i = 1; i < jobs; i++)
        load->backend->disconnect(crew.connections[i]);
    free(crew.connections);

    if (crew.outcomes[SKIPPED])
        notice("%zu of %zu pieces were loaded already", crew.outcomes[SKIPPED], PIECE_COUNT(load));
    statistic("%" PRIu64 " rows, %zu pieces", crew.rows, crew.outcomes[LOADED]);
    if (crew.outcomes[REJECTED])
        warn("%zu of %zu pieces are not loaded; mend the table and run the same command again. A "
             "corrected file is a new load, so first delete the rows that this one put in",
             PIECE_COUNT(load) - crew.outcomes[LOADED] - crew.outcomes[SKIPPED], PIECE_COUNT(load));
    return crew.outcomes[REJECTED] == 0;
}
