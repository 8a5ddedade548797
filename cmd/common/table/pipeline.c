#include "table/pipeline.h"

#include "cli/budget.h"
#include "table/results.h"
#include "table/slot.h"
#include "table/stretch.h"

#include <assert.h>
#include <stdlib.h>

/* Smaller blocks cost more in locks and calls; larger ones no longer fit the processor's cache. */
#define SMALLEST_BLOCK (16 * KIB)
#define LARGEST_BLOCK (256 * KIB)

/* In blocks: three slots, each with three blocks' worth of rows, and the output. */
enum { BLOCKS_PER_THREAD = 4 * SLOTS_PER_THREAD + 4 };

int compare_keys(void *state, const struct cursor *a, const struct cursor *b)
{
    (void)state;
    return key_compare(cursor_key(a), cursor_key(b));
}

size_t pipeline_spare_memory(const struct settings *settings)
{
    size_t share = budget_share(settings->memory, SHARE_READING);

    return share - min_size(share, settings->jobs * BLOCKS_PER_THREAD * LARGEST_BLOCK);
}

static void divide_memory(struct pipeline *pipeline)
{
    const struct settings *settings = pipeline->feeds[0]->stream.table->settings;
    size_t blocks = budget_share(settings->memory, SHARE_READING) / BLOCKS_PER_THREAD, pipes = 0;
    size_t jobs = min_size(settings->jobs, max_size(blocks / (2 * SMALLEST_BLOCK), 2));
    size_t limit_again = pipeline->feeds[0]->block_limit_again;
    bool small = true;

    pipeline->block_limit =
        limit_again ? limit_again : clamp_size(blocks / jobs, SMALLEST_BLOCK, LARGEST_BLOCK);
    if (pipeline->feeds[0]->packed)
        pipeline->block_limit =
            max_size(2 * pipeline->feeds[0]->packed->block_size, SMALLEST_BLOCK);
    for (size_t i = 0; i < pipeline->feed_count; i++) {
        struct feed *feed = pipeline->feeds[i];
        feed->block_size = pipeline->block_limit / 8; /* until the records' length is known */
        pipes += feed->stream.size == PROGRESS_UNKNOWN;
        small &= feed->stream.size <= pipeline->block_limit;
    }
    /* A thread that waits for a pipe takes no processor, so each pipe gets one more. */
    pipeline->worker_count = small || limit_again || jobs == 1 ? 1 : jobs + pipes;
    /* A stretch holds up to one slot for each piece and one for its bound, and needs the next. */
    pipeline->slot_limit = max_size(SLOTS_PER_THREAD * jobs, MAX_PIECES + 2);
}

static void prepare(struct pipeline *pipeline)
{
    if (pipeline->workers)
        return;
    pipeline->feed_count = pipeline->feeds[1] ? 2 : 1;
    divide_memory(pipeline);
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->changed, NULL);
    results_start(pipeline);
    pipeline->workers = allocate(pipeline->worker_count, sizeof(struct worker *));
    for (size_t number = 0; number < pipeline->worker_count; number++) {
        struct worker *worker = pipeline->workers[number] = allocate(1, sizeof *worker);
        worker->pipeline = pipeline;
        worker->stretch.threads = has_many_stretches(pipeline) ? pipeline->worker_count : 1;
        for (size_t i = 0; i < pipeline->feed_count; i++)
            stretch_attach(worker, i, &worker->stretch.cursors[i]);
    }
}

/* Reads for the feed with the shortest queue. False if none can be read now. */
static bool read_ahead(struct worker *worker)
{
    const struct pipeline *pipeline = worker->pipeline;
    size_t chosen = MAX_FEEDS;

    for (size_t i = 0; i < pipeline->feed_count; i++)
        if (slot_is_available(pipeline, pipeline->feeds[i]) &&
            (chosen == MAX_FEEDS || pipeline->feeds[i]->queued < pipeline->feeds[chosen]->queued))
            chosen = i;
    if (chosen < MAX_FEEDS)
        slot_fill(worker, chosen);
    return chosen < MAX_FEEDS;
}

/* Whether the next stretch is likely to find its end at once, and so hold up no other. */
static bool has_rows_at_hand(const struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->feed_count; i++) {
        const struct feed *feed = pipeline->feeds[i];
        const struct slot *slot = feed->head;
        if (slot && slot->state >= SLOT_PARSED && feed->taken)
            slot = slot->next;
        if (!feed->ended && (!slot || slot->state < SLOT_PARSED))
            return false;
    }
    return true;
}

/* A lone thread must not read a pipe unless it has to: it could wait there with output unwritten.
 */
static bool may_read_ahead(const struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->feed_count && pipeline->worker_count == 1; i++)
        if (pipeline->feeds[i]->stream.size == PROGRESS_UNKNOWN)
            return false;
    return true;
}

/* Whether the tool's function came back with rows left. */
static bool has_stopped_early(const struct worker *worker)
{
    return worker->stretch.cursors[0].row || worker->stretch.cursors[1].row;
}

static void do_stretch(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;

    stretch_begin(worker);
    pipeline_unlock(pipeline);
    if (!report_hold(&worker->report, pipeline->tool.work, worker->state) ||
        worker->report.notices.size || has_stopped_early(worker)) {
        stretch_report_so_far(worker);
        report_release(&worker->report);
    }
    assert(!has_many_stretches(pipeline) || !has_stopped_early(worker));
    pipeline_lock(pipeline);
    results_hand_in(worker);
    if (pipeline->tool.between) {
        pipeline_unlock(pipeline);
        pipeline->tool.between(worker->state);
        pipeline_lock(pipeline);
    }
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct pipeline *pipeline = worker->pipeline;

    pipeline_lock(pipeline);
    while (!pipeline->finished) {
        bool may_begin = worker->state && !pipeline->cutting && results_have_room(pipeline);
        if (!(may_begin && has_rows_at_hand(pipeline)) && may_read_ahead(pipeline) &&
            read_ahead(worker))
            continue;
        if (may_begin)
            do_stretch(worker);
        else
            pipeline_wait(pipeline);
    }
    pipeline_unlock(pipeline);
    return NULL;
}

static void start_threads(struct pipeline *pipeline)
{
    for (size_t number = 1; number < pipeline->worker_count; number++)
        pipeline->workers[number]->thread = thread_start(work, pipeline->workers[number]);
}

bool pipeline_peek(struct pipeline *pipeline, struct cursor *first)
{
    prepare(pipeline);
    struct share *share = pipeline->workers[0]->shares;
    pipeline_lock(pipeline);
    const struct slot *slot = stretch_await_rows(share);
    pipeline_unlock(pipeline);
    *first = *share->cursor;
    first->batch = slot ? &slot->batch : NULL;
    first->row = slot ? batch_rows(&slot->batch) : NULL;
    return slot != NULL;
}

void pipeline_run(struct pipeline *pipeline)
{
    prepare(pipeline);
    struct worker *caller = pipeline->workers[0];
    for (size_t number = 0; number < caller->stretch.threads; number++) {
        struct worker *worker = pipeline->workers[number];
        results_attach(worker);
        worker->state = pipeline->tool.begin(pipeline->context, &worker->stretch);
    }
    start_threads(pipeline);
    if (has_many_stretches(pipeline)) {
        work(caller);
    } else {
        pipeline_lock(pipeline);
        do_stretch(caller);
        pipeline_unlock(pipeline);
    }
    if (!has_stopped_early(caller)) /* else other threads may be waiting in a read for good */
        pipeline_finish(pipeline);
}

void pipeline_pull(struct pipeline *pipeline, struct cursor *cursor)
{
    prepare(pipeline);
    stretch_attach(pipeline->workers[0], 0, cursor);
    start_threads(pipeline);
    pipeline_lock(pipeline);
    stretch_begin(pipeline->workers[0]);
    pipeline_unlock(pipeline);
}

void pipeline_finish(struct pipeline *pipeline)
{
    for (size_t number = 1; number < pipeline->worker_count; number++)
        pthread_join(pipeline->workers[number]->thread, NULL);
    for (size_t number = 0; number < pipeline->worker_count; number++) {
        struct worker *worker = pipeline->workers[number];
        if (worker->state && pipeline->tool.end)
            pipeline->tool.end(worker->state);
        for (size_t i = 0; i < pipeline->feed_count; i++)
            parser_free(&worker->parsers[i]);
        buffer_free(&worker->output.pending);
        free(worker);
    }
    for (size_t i = 0; i < pipeline->feed_count; i++)
        slots_free(pipeline->feeds[i]);
    results_free(pipeline);
    free(pipeline->workers);
}
