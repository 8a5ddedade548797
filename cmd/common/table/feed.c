#include "table/feed.h"

#include "key/order.h"
#include "table/diagnose.h"

#include <stdlib.h>

enum { MAX_THREADS = 8, USUAL_RECORD_SIZE = 36 };

struct feed_slot {
    struct batch batch;
    size_t parsed;   /* how far into the block; short of its end if the rows are tiny */
    size_t in_order; /* rows */
    bool disordered; /* the row after those is out of order */
    bool filled, last;
    struct held_report report; /* of reading its block */
    CACHE_GAP(before_next);
};

static void parse(const struct feed *feed, struct feed_slot *slot, struct parser *parser)
{
    struct batch *batch = &slot->batch;

    batch_clear(batch);
    parser->layout = &feed->stream.table->layout;
    parser->stopped = false;
    slot->parsed = batch_parse(batch, parser, slot->parsed, feed->limits);
    slot->in_order = feed->ordered ? order_within(batch) : batch->count;
}

static void read_slot(void *context)
{
    struct feed *feed = context;
    struct feed_slot *slot = &feed->slots[(feed->claimed - 1) % feed->slot_count];

    slot->last =
        !stream_next(&feed->stream, &slot->batch.data, feed->block_size, &slot->batch.block);
}

/*
 * Reads the next block into its slot, and parses it. False after the end; and, unless it may wait,
 * if the input is busy or no slot is free.
 */
static bool fill_slot(struct feed *feed, struct parser *parser, bool may_wait)
{
    if ((may_wait ? pthread_mutex_lock : pthread_mutex_trylock)(&feed->reading) != 0)
        return false;
    pthread_mutex_lock(&feed->lock);
    while (may_wait && !feed->exhausted && feed->claimed - feed->consumed == feed->slot_count)
        pthread_cond_wait(&feed->freed, &feed->lock);
    if (feed->exhausted || feed->claimed - feed->consumed == feed->slot_count) {
        pthread_mutex_unlock(&feed->lock);
        pthread_mutex_unlock(&feed->reading);
        return false;
    }
    struct feed_slot *slot = &feed->slots[feed->claimed++ % feed->slot_count];
    pthread_mutex_unlock(&feed->lock);

    buffer_reset(&slot->batch.data, feed->block_size);
    buffer_reset(&slot->batch.keys, feed->limits.key_bytes);
    slot->parsed = 0;
    slot->last = true;
    report_hold(&slot->report, read_slot, feed);
    feed->exhausted = slot->last;
    pthread_mutex_unlock(&feed->reading);

    if (!slot->last)
        parse(feed, slot, parser);
    pthread_mutex_lock(&feed->lock);
    slot->filled = true;
    pthread_mutex_unlock(&feed->lock);
    pthread_cond_signal(&feed->filled);
    return true;
}

static void *keep_filling(void *feed)
{
    struct parser parser = {0};

    while (fill_slot(feed, &parser, true))
        continue;
    parser_free(&parser);
    return NULL;
}

/* On a pipe it could be caught in a read while a batch is ready. */
static bool cursor_helps(const struct feed *feed)
{
    return feed->thread_count == 0 || feed->stream.size != PROGRESS_UNKNOWN;
}

static void start(struct feed *feed)
{
    const struct table *table = feed->stream.table;
    size_t memory = table->settings->memory,
           row_size = sizeof(struct row) + table->layout.extra_size;
    size_t jobs = min_size(table->settings->jobs, clamp_size(memory / (32 * MIB), 2, MAX_THREADS));
    size_t share = clamp_size(memory / 128, 16 * KIB, 256 * KIB);

    feed->limits = (struct batch_limits){max_size(2 * share / row_size, 1), share};
    feed->block_size = min_size(share, feed->limits.rows * USUAL_RECORD_SIZE);
    if (jobs > 1 && feed->stream.size > feed->block_size)
        feed->thread_count = feed->stream.size == PROGRESS_UNKNOWN ? jobs : jobs - 1;
    feed->slot_count = feed->thread_count ? 2 * jobs + 2 : 1;
    feed->slots = allocate(feed->slot_count, sizeof *feed->slots);
    feed->threads = allocate(feed->thread_count, sizeof(pthread_t));
    feed->cursor.extra_size = table->layout.extra_size;
    for (size_t i = 0; i < feed->thread_count; i++)
        feed->threads[i] = thread_start(keep_filling, feed);
}

static bool is_filled(struct feed *feed, const struct feed_slot *slot)
{
    pthread_mutex_lock(&feed->lock);
    bool filled = slot->filled;
    pthread_mutex_unlock(&feed->lock);
    return filled;
}

static struct feed_slot *await_slot(struct feed *feed)
{
    struct feed_slot *slot = &feed->slots[feed->consumed % feed->slot_count];

    if (feed->flushed && feed->stream.size == PROGRESS_UNKNOWN && !is_filled(feed, slot))
        sink_flush(feed->flushed);
    while (cursor_helps(feed) && !is_filled(feed, slot) && fill_slot(feed, &feed->helper, false))
        continue;
    pthread_mutex_lock(&feed->lock);
    while (!slot->filled)
        pthread_cond_wait(&feed->filled, &feed->lock);
    pthread_mutex_unlock(&feed->lock);
    report_release(&slot->report);
    return slot;
}

static void free_slot(struct feed *feed, struct feed_slot *slot)
{
    pthread_mutex_lock(&feed->lock);
    slot->filled = false;
    feed->consumed++;
    pthread_mutex_unlock(&feed->lock);
    pthread_cond_signal(&feed->freed);
}

/* The cursor has been through the slot's rows: reports what was found among and after them. */
static void settle(struct feed *feed, struct feed_slot *slot)
{
    struct batch *batch = &slot->batch;
    const struct row *stray = slot->disordered ? batch_rows(batch) + slot->in_order : NULL;

    settle_findings(feed->stream.table, batch, stray ? stray->start + 1 : SIZE_MAX);
    if (stray)
        complain_of_disorder(feed->stream.table, batch, stray,
                             feed->disorder_is_no ? STATUS_NO : STATUS_TROUBLE);
}

static void advance(struct feed *feed)
{
    struct feed_slot *slot = feed->current;

    if (slot) {
        settle(feed, slot);
        if (slot->parsed < slot->batch.block.end) {
            parse(feed, slot, &feed->parser);
            return;
        }
        free_slot(feed, slot);
    }
    feed->current = await_slot(feed);
}

static const struct batch *supply(void *context)
{
    struct feed *feed = context;

    if (!feed->slots)
        start(feed);
    while (!feed->current || !feed->current->last) {
        advance(feed);
        struct feed_slot *slot = feed->current;
        if (slot->last)
            break;
        if (feed->ordered && !order_across(&feed->last_key, &slot->batch))
            slot->in_order = 0;
        slot->disordered = slot->in_order < slot->batch.count;
        slot->batch.count = slot->in_order;
        feed->rows += slot->in_order;
        if (slot->in_order)
            return &slot->batch;
    }
    return NULL;
}

bool feed_open(struct feed *feed)
{
    pthread_mutex_init(&feed->reading, NULL);
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->filled, NULL);
    pthread_cond_init(&feed->freed, NULL);
    feed->cursor = (struct cursor){.supply = supply, .context = feed};
    feed->stream.live = feed->flushed != NULL;
    return stream_start(&feed->stream);
}

void feed_abandon(struct feed *feed)
{
    if (feed->cursor.row)
        settle_findings(feed->stream.table, &feed->current->batch, feed->cursor.row->start + 1);
}

void feed_close(struct feed *feed)
{
    for (size_t i = 0; i < feed->thread_count; i++)
        pthread_join(feed->threads[i], NULL);
    for (size_t i = 0; i < feed->slot_count; i++)
        batch_free(&feed->slots[i].batch);
    free(feed->slots);
    free(feed->threads);
    parser_free(&feed->parser);
    parser_free(&feed->helper);
    buffer_free(&feed->last_key);
}
