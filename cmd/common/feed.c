#include "common/feed.h"

#include "common/complain.h"
#include "key/order.h"

#include <stdlib.h>

enum { MAX_THREADS = 8 };

struct feed_slot {
    struct batch batch;
    size_t parsed;   /* how far into the block; short of its end if the rows are tiny */
    size_t in_order; /* rows */
    bool disordered; /* the row after those is out of order */
    bool filled, last;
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

/* Reads the next block into its slot once that is free, and parses it. False after the end. */
static bool fill_slot(struct feed *feed, struct parser *parser)
{
    pthread_mutex_lock(&feed->reading);
    if (feed->exhausted) {
        pthread_mutex_unlock(&feed->reading);
        return false;
    }
    pthread_mutex_lock(&feed->lock);
    while (feed->claimed - feed->consumed == feed->slot_count)
        pthread_cond_wait(&feed->freed, &feed->lock);
    struct feed_slot *slot = &feed->slots[feed->claimed++ % feed->slot_count];
    pthread_mutex_unlock(&feed->lock);

    buffer_reset(&slot->batch.data, feed->block_size);
    buffer_reset(&slot->batch.keys, feed->limits.key_bytes);
    slot->parsed = 0;
    slot->last = feed->exhausted =
        !stream_next(&feed->stream, &slot->batch.data, feed->block_size, &slot->batch.block);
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

    while (fill_slot(feed, &parser))
        continue;
    parser_free(&parser);
    return NULL;
}

static void start(struct feed *feed)
{
    const struct table *table = feed->stream.table;
    size_t memory = table->settings->memory, jobs = table->settings->jobs;

    feed->block_size = clamp_size(memory / 128, 16 * KIB, 256 * KIB);
    feed->limits = (struct batch_limits){
        max_size(2 * feed->block_size / (sizeof(struct row) + table->layout.extra_size), 1),
        feed->block_size};
    if (jobs > 1 && feed->stream.size > feed->block_size)
        feed->thread_count = min_size(jobs, clamp_size(memory / (32 * MIB), 2, MAX_THREADS));
    feed->slot_count = 2 * feed->thread_count + 1;
    feed->slots = allocate(feed->slot_count, sizeof *feed->slots);
    feed->threads = allocate(feed->thread_count, sizeof(pthread_t));
    feed->cursor.extra_size = table->layout.extra_size;
    for (size_t i = 0; i < feed->thread_count; i++)
        feed->threads[i] = thread_start(keep_filling, feed);
}

static struct feed_slot *await_slot(struct feed *feed)
{
    struct feed_slot *slot = &feed->slots[feed->consumed % feed->slot_count];

    pthread_mutex_lock(&feed->lock);
    bool filled = slot->filled;
    pthread_mutex_unlock(&feed->lock);
    if (!filled && feed->flushed && feed->stream.size == PROGRESS_UNKNOWN)
        sink_flush(feed->flushed);
    if (feed->thread_count == 0)
        fill_slot(feed, &feed->parser);
    pthread_mutex_lock(&feed->lock);
    while (!slot->filled)
        pthread_cond_wait(&feed->filled, &feed->lock);
    pthread_mutex_unlock(&feed->lock);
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
    buffer_free(&feed->last_key);
}
