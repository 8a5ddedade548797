#include "table/stretch.h"

#include "table/lookahead.h"
#include "table/results.h"
#include "table/slot.h"

#include <assert.h>

static struct cursor cursor_at(const struct slot *slot, size_t row)
{
    return (struct cursor){.extra_size = slot->feed->stream.table->layout.extra_size,
                           .batch = &slot->batch,
                           .row = batch_rows(&slot->batch) + row};
}

static int compare_units(const struct worker *worker, struct cursor a, struct cursor b)
{
    return worker->pipeline->tool.compare_units(worker->state, &a, &b);
}

/* A live input's answers so far must not wait in a buffer for its next records. */
static void flush_output(struct share *share)
{
    pipeline_unlock(share->worker->pipeline);
    results_write_now(share->worker);
    sink_flush(share->feed->flushed);
    pipeline_lock(share->worker->pipeline);
}

/* Waits until the head of the queue is parsed. Meanwhile it reads, that block or later ones. */
static void await_head(struct share *share)
{
    struct pipeline *pipeline = share->worker->pipeline;
    struct feed *feed = share->feed;
    bool piped = feed->stream.size == PROGRESS_UNKNOWN, flushed = !piped || !feed->flushed;

    while (!slot_admit(feed->head)) {
        if (!flushed && (!feed->head || feed->head->state == SLOT_READING)) {
            flush_output(share);
            flushed = true;
        } else if (slot_is_available(pipeline, feed) && !(piped && feed->head)) {
            slot_fill(share->worker, (size_t)(share - share->worker->shares));
        } else {
            pipeline_wait(pipeline);
        }
    }
}

/* The caller takes over the queue's use of the slot. */
static struct slot *pop_head(struct feed *feed)
{
    struct slot *slot = feed->head;

    feed->head = slot->next;
    feed->queued--;
    feed->taken = 0;
    feed->ended = slot->last;
    return slot;
}

/* What is reported here is in input order already, so it is not held back. */
static void report_in_turn(struct worker *worker, struct slot *slot, size_t end)
{
    results_await_turn(worker);
    struct held_report *held = report_switch(NULL);
    slot_report(slot, end);
    report_switch(held);
}

static void leave_slot(struct worker *worker, struct slot *slot, bool at_end)
{
    struct table *table = slot->feed->stream.table;

    if (at_end && table->layout.keep_fields && lookahead_has_pipes(table)) {
        pipeline_unlock(worker->pipeline);
        lookahead_block_parsed(table, &slot->batch.data);
        pipeline_lock(worker->pipeline);
    }
    if (at_end && (slot->has_report || slot->batch.amended)) {
        pipeline_unlock(worker->pipeline);
        report_in_turn(worker, slot, SIZE_MAX);
        pipeline_lock(worker->pipeline);
    }
    slot_release(slot);
    pipeline_signal(worker->pipeline);
}

struct slot *stretch_await_rows(struct share *share)
{
    while (!share->feed->ended) {
        await_head(share);
        if (share->feed->head->batch.count)
            return share->feed->head;
        leave_slot(share->worker, pop_head(share->feed), true);
    }
    return NULL;
}

/*
 * The last row of the queue's head. If the rest of the head is all one unit, it is the last row of
 * the next slot, so that a unit across two blocks need not be a stretch of its own.
 */
static struct bound farthest_row(const struct worker *worker, const struct feed *feed)
{
    struct slot *slot = feed->head;
    struct cursor first = cursor_at(slot, feed->taken);

    if (compare_units(worker, first, cursor_at(slot, slot->batch.count - 1)) == 0 &&
        slot_admit(slot->next) && slot->next->batch.count)
        slot = slot->next;
    struct cursor last = cursor_at(slot, slot->batch.count - 1);
    /* Units run backwards here. The tool will report that, so give it a stretch that goes on. */
    if (compare_units(worker, first, last) > 0)
        return (struct bound){feed->head, first};
    return (struct bound){slot, last};
}

/*
 * The least of the inputs' farthest rows. All units before its own are known to be complete in
 * every input. If there are none, the stretch is that unit alone, however long it proves.
 */
static struct bound choose_bound(const struct worker *worker)
{
    const struct pipeline *pipeline = worker->pipeline;
    struct bound bound = {0};

    for (size_t i = 0; i < pipeline->feed_count; i++) {
        if (pipeline->feeds[i]->ended)
            continue;
        struct bound other = farthest_row(worker, pipeline->feeds[i]);
        if (!bound.slot || compare_units(worker, other.row, bound.row) < 0)
            bound = other;
    }
    bound.inclusive = true;
    for (size_t i = 0; i < pipeline->feed_count; i++) {
        const struct feed *feed = pipeline->feeds[i];
        if (!feed->ended &&
            compare_units(worker, cursor_at(feed->head, feed->taken), bound.row) < 0)
            bound.inclusive = false;
    }
    if (bound.slot)
        bound.slot->users++;
    return bound;
}

static bool is_within(const struct worker *worker, const struct slot *slot, size_t row)
{
    return !worker->bound.slot || compare_units(worker, cursor_at(slot, row), worker->bound.row) <
                                      (int)worker->bound.inclusive;
}

/*
 * Where the stretch's rows end in the slot. Even among rows in disorder, which the tool has yet to
 * notice, the row before the end is within the bound and the row at the end is not.
 */
static size_t end_in(const struct worker *worker, const struct slot *slot, size_t first)
{
    size_t beyond = slot->batch.count;

    if (first == beyond || !is_within(worker, slot, first))
        return first;
    if (is_within(worker, slot, --beyond))
        return slot->batch.count;
    for (size_t within = first; beyond - within > 1;) {
        size_t middle = within + (beyond - within) / 2;
        *(is_within(worker, slot, middle) ? &within : &beyond) = middle;
    }
    return beyond;
}

static void take_piece(struct share *share)
{
    struct feed *feed = share->feed;
    struct slot *slot = feed->head;
    size_t end = end_in(share->worker, slot, feed->taken);
    bool ends_slot = end == slot->batch.count;

    share->pieces[share->count++ % MAX_PIECES] =
        (struct piece_of_batch){slot, feed->taken, end, ends_slot};
    if (ends_slot) {
        pop_head(feed);
    } else {
        slot->users++;
        feed->taken = end;
    }
    share->closed = !ends_slot || feed->ended || share->worker->pipeline->tool.independent_rows;
}

/* Takes what is parsed already, since the sooner this stretch ends, the sooner the next begins. */
static void take_pieces(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    bool closed = true, ended = true;

    assert(pipeline->cutting);
    for (struct share *share = worker->shares; share < worker->shares + pipeline->feed_count;
         share++) {
        while (!share->closed && share->count - share->supplied < MAX_PIECES - 1 &&
               slot_admit(share->feed->head))
            take_piece(share);
        closed &= share->closed;
        ended &= share->feed->ended;
    }
    if (!closed)
        return;
    if (worker->bound.slot)
        slot_release(worker->bound.slot);
    pipeline->cutting = false;
    pipeline->finished = ended;
    pipeline_signal(pipeline);
}

static struct piece_of_batch *current_piece(struct share *share)
{
    return &share->pieces[(share->supplied - 1) % MAX_PIECES];
}

/* Leaves the current piece for the next, which may have no rows. NULL at the stretch's end. */
static struct piece_of_batch *next_piece(struct share *share)
{
    struct piece_of_batch *piece = current_piece(share);

    share->cursor->row = NULL;
    if (piece->slot)
        leave_slot(share->worker, piece->slot, piece->ends_slot);
    piece->slot = NULL;
    if (!share->closed && share->supplied == share->count)
        await_head(share);
    if (!share->closed)
        take_pieces(share->worker);
    if (share->supplied == share->count)
        return NULL;
    share->supplied++;
    return current_piece(share);
}

static bool supply(struct cursor *cursor)
{
    struct share *share = cursor->context;
    const struct piece_of_batch *piece;

    pipeline_lock(share->worker->pipeline);
    while ((piece = next_piece(share)) && piece->first == piece->end)
        continue;
    pipeline_unlock(share->worker->pipeline);
    if (!piece)
        return false;
    cursor->batch = &piece->slot->batch;
    cursor->row = batch_rows(cursor->batch) + piece->first;
    cursor->end = batch_rows(cursor->batch) + piece->end;
    return true;
}

struct batch *stretch_batch(const struct stretch *stretch)
{
    assert(stretch->cursors[0].row);
    return &current_piece(stretch->cursors[0].context)->slot->batch;
}

void stretch_attach(struct worker *worker, size_t feed_number, struct cursor *cursor)
{
    struct share *share = &worker->shares[feed_number];

    *share = (struct share){worker, worker->pipeline->feeds[feed_number], cursor};
    *cursor = (struct cursor){supply, share, share->feed->stream.table->layout.extra_size};
}

void stretch_begin(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;

    assert(!pipeline->cutting);
    pipeline->cutting = true;
    worker->turn = pipeline->begun++;
    for (size_t i = 0; i < pipeline->feed_count; i++) {
        struct share *share = &worker->shares[i];
        assert(share->supplied == share->count && !current_piece(share)->slot);
        share->closed = !stretch_await_rows(share);
    }
    worker->bound = pipeline->tool.compare_units ? choose_bound(worker) : (struct bound){0};
    take_pieces(worker);
}

void stretch_report_so_far(struct worker *worker)
{
    results_await_turn(worker);
    for (size_t i = 0; i < worker->pipeline->feed_count; i++) {
        struct share *share = &worker->shares[i];
        if (share->cursor->row)
            report_in_turn(worker, current_piece(share)->slot, share->cursor->row->start + 1);
    }
}
