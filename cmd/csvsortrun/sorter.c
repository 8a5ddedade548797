#include "csvsortrun/sorter.h"

#include "cli/budget.h"
#include "sort/sort_buffer.h"
#include "sys/threads.h"
#include "table/diagnose.h"
#include "table/held_pipe.h"
#include "table/lookahead.h"
#include "table/origin_log.h"

/* A chunk of this size sorts within the processor's cache; larger ones only make fewer runs. */
#define FAST_CHUNK (8 * MIB)
#define LEAST_SHARE (8 * MIB) /* of memory, for each thread */
enum { RUNS_WANTED = 128 };   /* chunks grow beyond FAST_CHUNK to keep to about this many */

/* Under a --limit of up to FEW_KEPT, runs are tiny, so chunks can be small enough to start soon. */
#define LIMITED_CHUNK (512 * KIB)
enum { FEW_KEPT = 1000 };

struct sorter {
    struct stream *stream;
    struct run_store *store;
    uint64_t most_bytes;
    size_t largest_chunk;
    struct batch_limits limits;

    pthread_mutex_t reading; /* over the stream and the next two */
    uint64_t chunks, bytes;

    struct turns turns;
    _Atomic uint64_t rows;
};

struct worker {
    struct sorter *sorter;
    struct batch batch;
    struct parser parser;
    struct sort_buffer sort_buffer;
    struct buffer blocks;   /* of the chunk: several if the files are small */
    struct buffer runs;     /* made of the chunk: several if its rows are tiny */
    struct buffer spare;    /* lent to the store, as each run's output buffer */
    struct sink origin_log; /* it has a name only under --origins */
    uint64_t turn;
    /* Under --limit: the last key of a full run. No later row at or above it can be printed. */
    struct buffer cutoff;
};

static size_t chunk_size(const struct sorter *sorter)
{
    uint64_t known = sorter->stream->size == PROGRESS_UNKNOWN ? 0 : sorter->stream->size;
    uint64_t likely = max_size(known, 2 * sorter->bytes);
    bool keeps_few = sorter->stream->table->settings->limit <= FEW_KEPT && !sorter->store->for_user;

    return min_size(max_size(likely / RUNS_WANTED, keeps_few ? LIMITED_CHUNK : FAST_CHUNK),
                    sorter->largest_chunk);
}

static bool read_chunk(struct worker *worker)
{
    struct sorter *sorter = worker->sorter;
    struct buffer *data = &worker->batch.data;
    struct block block;

    buffer_reset(data, sorter->largest_chunk);
    buffer_reset(&worker->batch.keys, sorter->limits.key_bytes);
    worker->blocks.size = 0;
    pthread_mutex_lock(&sorter->reading);
    size_t size = chunk_size(sorter);
    while (sorter->bytes < sorter->most_bytes && data->size + worker->blocks.size < size / 2 &&
           stream_next(sorter->stream, data, size - data->size, &block)) {
        *BUFFER_PUSH(&worker->blocks, struct block) = block;
        if (held_pipe_of(&sorter->stream->input.reader)) /* its block must not move */
            break;
    }
    sorter->bytes += data->size;
    worker->turn = sorter->chunks;
    sorter->chunks += data->size > 0;
    pthread_mutex_unlock(&sorter->reading);
    return data->size > 0;
}

static size_t output_size(const struct batch *batch, const struct table *table)
{
    const struct row *rows = batch_rows(batch), *last = rows + batch->count - 1;

    if (table->settings->unique || table->settings->limit < batch->count)
        return 0;
    return last->start + last->size - rows->start + table->line_end.size;
}

/* Leaves in the sort buffer, in order, those of the batch's rows that can reach the output. */
static void sort_batch(struct worker *worker)
{
    const struct settings *settings = worker->sorter->stream->table->settings;
    struct sort_buffer *buffer = &worker->sort_buffer;

    sort_buffer_clear(buffer);
    sort_buffer_add(buffer, &worker->batch, 0, worker->batch.count);
    if (worker->cutoff.size)
        sort_buffer_keep_below(buffer, buffer_text(&worker->cutoff));
    sort_buffer_sort(buffer);
    if (settings->unique)
        sort_buffer_drop_repeats(buffer, buffer_text(&(struct buffer){0}));
    buffer->count = min_size(buffer->count, settings->limit);
    if (buffer->count && buffer->count == settings->limit && !worker->sorter->store->for_user)
        buffer_set(&worker->cutoff, sort_buffer_key(buffer, buffer->count - 1));
}

static void write_run(struct worker *worker)
{
    struct run_store *store = worker->sorter->store;
    struct run *run = BUFFER_PUSH(&worker->runs, struct run);

    run->spare = &worker->spare;
    store->begin(store, run, output_size(&worker->batch, worker->sorter->stream->table));
    sort_buffer_write(&worker->sort_buffer, &run->sink);
    run->rows = worker->sort_buffer.count;
    store->end(store, run);
}

static void finish_batch(struct worker *worker)
{
    if (worker->batch.count) {
        sort_batch(worker);
        if (worker->sort_buffer.count)
            write_run(worker);
        worker->sorter->rows += worker->batch.count;
    }
    batch_clear(&worker->batch);
}

/* Buffers that start at their full size lie on huge pages and are never copied. */
static void reserve_for_large_chunk(struct worker *worker)
{
    struct batch_limits limits = worker->sorter->limits;

    if (worker->batch.data.size < MIB)
        return;
    buffer_reserve(&worker->batch.keys, limits.key_bytes + 64 * KIB);
    buffer_reserve(&worker->batch.rows, (limits.rows + 2) * sizeof(struct row));
    buffer_reserve(&worker->sort_buffer.entries, (limits.rows + 1) * sizeof(uint64_t));
    buffer_reserve(&worker->sort_buffer.spare, (limits.rows + 1) * sizeof(uint64_t));
}

static void sort_chunk(struct worker *worker)
{
    struct sorter *sorter = worker->sorter;
    struct batch *batch = &worker->batch;

    reserve_for_large_chunk(worker);
    for (size_t i = 0; i < BUFFER_COUNT(&worker->blocks, struct block); i++) {
        batch->block = BUFFER_ITEMS(&worker->blocks, struct block)[i];
        for (size_t at = batch->block.start; at < batch->block.end;) {
            size_t known = batch->count;
            at = batch_parse(batch, &worker->parser, at, sorter->limits);
            if (worker->origin_log.name)
                origin_log_add_rows(&worker->origin_log, batch, known);
            if (batch->findings.size) {
                turn_wait(&sorter->turns, worker->turn);
                settle_findings(sorter->stream->table, batch, SIZE_MAX);
            }
            if (batch->count == sorter->limits.rows || batch->keys.size >= sorter->limits.key_bytes)
                finish_batch(worker);
        }
    }
    lookahead_block_parsed(sorter->stream->table, &batch->data);
    finish_batch(worker);
}

static void *work(void *context)
{
    struct sorter *sorter = context;
    struct worker worker = {.sorter = sorter, .parser.layout = &sorter->stream->table->layout};
    const char *origins = sorter->stream->table->settings->origins;

    if (origins)
        worker.origin_log = origin_log_open(origins);
    while (read_chunk(&worker)) {
        sort_chunk(&worker);
        turn_wait(&sorter->turns, worker.turn);
        for (size_t i = 0; i < BUFFER_COUNT(&worker.runs, struct run); i++)
            sorter->store->collect(sorter->store, BUFFER_ITEMS(&worker.runs, struct run) + i);
        worker.runs.size = 0;
        turn_pass(&sorter->turns);
    }
    if (origins)
        sink_close(&worker.origin_log);
    batch_free(&worker.batch);
    parser_free(&worker.parser);
    sort_buffer_free(&worker.sort_buffer);
    buffer_free(&worker.blocks);
    buffer_free(&worker.runs);
    buffer_free(&worker.spare);
    buffer_free(&worker.cutoff);
    return NULL;
}

static size_t threads_in(const struct settings *settings, size_t memory)
{
    return clamp_size(memory / LEAST_SHARE, 1, settings->jobs);
}

static size_t memory_of_each(const struct settings *settings, size_t memory)
{
    return max_size(memory / threads_in(settings, memory), 16 * KIB);
}

size_t largest_chunk(const struct settings *settings, size_t memory)
{
    return min_size(budget_share(memory_of_each(settings, memory), SHARE_RUN_RECORDS),
                    MAX_RECORD_SIZE);
}

uint64_t form_runs(struct stream *stream, struct run_store *store, size_t memory,
                   uint64_t most_bytes)
{
    const struct settings *settings = stream->table->settings;
    size_t each = memory_of_each(settings, memory);
    size_t rows =
        min_size(budget_share(each, SHARE_RUN_ROWS) / (sizeof(struct row) + SORT_BUFFER_ROW_MEMORY),
                 SORT_BUFFER_PLACES);
    struct sorter sorter = {
        .stream = stream,
        .store = store,
        .most_bytes = most_bytes,
        .largest_chunk = largest_chunk(settings, memory),
        .limits = {min_size(rows, settings->run_rows),
                   min_size(budget_share(each, SHARE_RUN_KEYS), 2 * MAX_RECORD_SIZE)},
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .turns = TURNS_INITIALIZER,
    };

    threads_run(threads_in(settings, memory), work, &sorter);
    return sorter.rows;
}
