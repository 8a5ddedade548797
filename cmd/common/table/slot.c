#include "table/slot.h"

#include "key/batch_fields.h"
#include "key/order.h"
#include "table/diagnose.h"
#include "table/disorder.h"
#include "table/lookahead.h"

#include <assert.h>
#include <stdlib.h>

bool slot_is_available(const struct pipeline *pipeline, const struct feed *feed)
{
    return !feed->exhausted && !feed->reading && feed->slots_in_use < pipeline->slot_limit;
}

/* The slot that was released last is the likeliest to be still in the cache. */
static struct slot *queue_slot(struct feed *feed)
{
    struct slot *slot = feed->spare;

    if (!slot) {
        slot = allocate(1, sizeof *slot);
        slot->older = feed->newest;
        feed->newest = slot;
    }
    feed->spare = slot->next;
    *slot = (struct slot){slot->batch, SLOT_READING, .last = true,
                          .users = 1,  .feed = feed, .older = slot->older};
    *(feed->head ? &feed->tail->next : &feed->head) = slot;
    feed->tail = slot;
    feed->queued++;
    feed->slots_in_use++;
    return slot;
}

void slot_release(struct slot *slot)
{
    assert(slot->users > 0);
    if (--slot->users)
        return;
    slot->next = slot->feed->spare;
    slot->feed->spare = slot;
    slot->feed->slots_in_use--;
}

/* The reading of one block. */
struct block_read {
    struct slot *slot;
    uint64_t number;
    size_t size;
    bool claimed; /* part of a plain file, read beside other threads; else by stream_next */
    struct claim claim;
    void *packed; /* what a feed of packed rows has claimed */
};

static void read_in_turn(void *context)
{
    struct block_read *job = context;
    struct feed *feed = job->slot->feed;
    struct batch *batch = &job->slot->batch;

    if (job->claimed)
        claim_read(&job->claim, &batch->data);
    turn_wait(&feed->framing, job->number);
    if (feed->broken)
        return;
    if (job->claimed)
        stream_frame(&feed->stream, &job->claim, &batch->data, &batch->block);
    job->slot->last =
        !job->claimed && !stream_next(&feed->stream, &batch->data, job->size, &batch->block);
}

/* Holds any fault in the slot's report, and passes the turn to frame on even then. */
static void read_slot(struct block_read *job, size_t block_limit)
{
    struct slot *slot = job->slot;
    struct batch *batch = &slot->batch;

    buffer_reset(&batch->data, block_limit);
    buffer_reset(&batch->keys, 2 * block_limit);
    buffer_reset(&batch->rows, 2 * block_limit);
    buffer_reset(&batch->extras, 2 * block_limit);
    buffer_reset(&batch->marks, 2 * block_limit);
    buffer_reset(&batch->wordings, block_limit);
    batch_clear(batch);
    if (slot->feed->packed) {
        job->packed = slot->feed->packed->claim(slot->feed->packed->context);
        slot->last = !job->packed;
        return;
    }
    bool read = report_hold(&slot->report, read_in_turn, job);
    turn_wait(&slot->feed->framing, job->number);
    slot->feed->broken |= !read;
    turn_pass(&slot->feed->framing);
}

static void parse(struct slot *slot, struct parser *parser)
{
    struct batch *batch = &slot->batch;

    parser->layout = &slot->feed->stream.table->layout;
    parser->stopped = false;
    batch->tracer = slot->feed->stream.table->tracer;
    if (slot->feed->packed) {
        if (parser->layout->keep_fields)
            batch_split_fields(batch, &parser->splitter);
    } else {
        batch_parse(batch, parser, batch->block.start, (struct batch_limits){SIZE_MAX, SIZE_MAX});
        if (!parser->layout->keep_fields) /* else its values are yet to be read; see leave_slot */
            lookahead_block_parsed(slot->feed->stream.table, &batch->data);
    }
    if (slot->feed->block_limit_again && !parser->stopped)
        batch->findings.size = 0;
    size_t in_order = slot->feed->ordered ? order_within(batch) : batch->count;
    slot->disordered = in_order < batch->count;
    batch->count = in_order;
}

/* Short records make many rows, so their blocks must be smaller to take the same memory. */
static size_t next_block_size(const struct batch *batch, size_t size, size_t limit)
{
    size_t made = batch->rows.size + batch->keys.size + batch->extras.size + batch->findings.size +
                  batch->marks.size + batch->row_marks.size;
    size_t fitting = 3 * limit * (batch->block.end - batch->block.start + 1) / (made + 1);

    return clamp_size(min_size(fitting, 2 * size), KIB, limit);
}

void slot_fill(struct worker *worker, size_t feed_number)
{
    struct pipeline *pipeline = worker->pipeline;
    struct feed *feed = pipeline->feeds[feed_number];
    struct slot *slot = queue_slot(feed);
    struct block_read job = {slot, feed->blocks++, feed->block_size};

    assert(is_locked(&pipeline->lock));
    job.claimed = stream_claim(&feed->stream, job.size, &job.claim);
    feed->reading = !job.claimed;
    pipeline_unlock(pipeline);
    read_slot(&job, pipeline->block_limit);
    if (!job.claimed) {
        pipeline_lock(pipeline);
        slot->state = SLOT_PARSING;
        feed->exhausted |= slot->last;
        feed->reading = false;
        pipeline_signal(pipeline);
        pipeline_unlock(pipeline);
    }
    if (job.packed)
        feed->packed->fill(job.packed, &slot->batch);
    if (!slot->last)
        parse(slot, &worker->parsers[feed_number]);
    pipeline_lock(pipeline);
    feed->exhausted |= slot->last;
    if (slot->batch.count)
        feed->block_size = next_block_size(&slot->batch, job.size, pipeline->block_limit);
    slot->state = SLOT_PARSED;
    pipeline_signal(pipeline);
}

bool slot_admit(struct slot *slot)
{
    if (!slot || slot->state != SLOT_PARSED)
        return slot && slot->state == SLOT_ADMITTED;
    if (slot->feed->ordered && !order_across(&slot->feed->last_key, &slot->batch)) {
        slot->disordered = true;
        slot->batch.count = 0;
    }
    slot->has_report = slot->disordered || slot->batch.findings.size || slot->report.notices.size ||
                       slot->report.fault.size;
    slot->batch.rows_before = slot->feed->rows;
    slot->feed->rows += slot->batch.count;
    slot->state = SLOT_ADMITTED;
    return true;
}

void slot_report(struct slot *slot, size_t end)
{
    struct batch *batch = &slot->batch;
    const struct row *misplaced = slot->disordered ? batch_rows(batch) + batch->count : NULL;
    struct table *table = slot->feed->stream.table;

    report_release(&slot->report);
    if (slot->feed->block_limit_again && batch->findings.size)
        die("%s: the records are not where they were; the file has changed, or was first read with "
            "other options",
            batch->block.name);
    if (batch->amended)
        batch_sort_findings(batch);
    settle_findings(table, batch, misplaced ? min_size(misplaced->start + 1, end) : end);
    if (misplaced && misplaced->start < end)
        complain_of_disorder(table, batch, misplaced,
                             slot->feed->disorder_is_no ? STATUS_NO : STATUS_TROUBLE);
}

void slots_free(struct feed *feed)
{
    while (feed->newest) {
        struct slot *slot = feed->newest;
        feed->newest = slot->older;
        batch_free(&slot->batch);
        free(slot);
    }
    buffer_free(&feed->last_key);
}
