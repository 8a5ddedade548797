#include "sort/feed_sort.h"

#include "cli/budget.h"
#include "sort/merge_pass.h"
#include "sys/tuned.h"

#include <stdlib.h>

enum { SUMMARY_RANK = 0, SLICES_PER_THREAD = 16 };

#define CACHED_SLICE                                                                               \
    (512 * KIB) /* a larger one leaves the processor's cache while it is sorted                    \
                 */

struct chunk {
    struct buffer rows;
    uint64_t rank;
};

void packer_add_summary(struct packer *packer, const struct packed_row *row)
{
    struct packed_runs *runs = &packer->sort->runs;

    packed_add(&packer->maker.batch.data, &runs->packing, row);
    if (packer->maker.batch.data.size >= packer->sort->gathered.full)
        packed_runs_add(runs, &packer->maker, SUMMARY_RANK);
}

/* Called in input order, so ranks keep the sort stable. */
static void queue_chunk(void *context)
{
    struct feed_sort *sort = context;

    pthread_mutex_lock(&sort->runs.lock);
    *BUFFER_PUSH(&sort->chunks, struct chunk) =
        (struct chunk){sort->gathered.pending, ++sort->chunks_made};
    sort->gathered.pending = sort->spare;
    sort->spare = (struct buffer){0};
    pthread_mutex_unlock(&sort->runs.lock);
}

/* Gives the maker a queued chunk, and returns its rank; 0 if there is none. */
static uint64_t take_chunk(struct feed_sort *sort, struct run_maker *maker)
{
    struct chunk chunk = {0};

    pthread_mutex_lock(&sort->runs.lock);
    if (sort->chunks.size) {
        sort->chunks.size -= sizeof chunk;
        memcpy(&chunk, sort->chunks.data + sort->chunks.size, sizeof chunk);
        buffer_free(&sort->spare);
        sort->spare = maker->batch.data;
        maker->batch.data = chunk.rows;
    }
    pthread_mutex_unlock(&sort->runs.lock);
    return chunk.rank;
}

static void sort_chunks(void *state)
{
    struct packer *packer = state;

    for (uint64_t rank; (rank = take_chunk(packer->sort, &packer->maker));)
        packed_runs_add(&packer->sort->runs, &packer->maker, rank);
}

static void *begin(void *context, struct stretch *stretch)
{
    struct feed_sort *sort = context;
    struct packer *packer = allocate(1, sizeof *packer);

    *packer = (struct packer){sort, stretch->cursors, &stretch->out->pending, stretch->threads};
    if (sort->reducer.begin && sort->first_row.row)
        packer->state = sort->reducer.begin(sort->reducer.context, packer, &sort->first_row);
    return packer;
}

INLINE void pack_rows(struct packer *packer, const struct packing packing)
{
    for (struct cursor cursor = *packer->cursor; cursor.row < cursor.end; cursor.row++) {
        struct packed_row row = packed_row_at(&packing, &cursor);
        if (!packer->sort->anonymous)
            row.origin = packer_origin(packer, cursor.row);
        packed_add(packer->out, &packing, &row);
    }
}

DEFINE_TUNED(void, pack_all, (struct packer * packer), (packer),
             CALL_WITH_PACKING(pack_rows, &packer->sort->runs.packing, packer))

static void pack_batch(void *state)
{
    struct packer *packer = state;

    while (cursor_next_batch(packer->cursor)) {
        packer->lines = (struct line_counter){0};
        if (packer->state)
            packer->sort->reducer.take(packer->state);
        else
            pack_all(packer);
    }
}

static void end(void *state)
{
    struct packer *packer = state;

    queue_chunk(packer->sort);
    sort_chunks(packer);
    if (packer->state)
        packer->sort->reducer.end(packer->state);
    packed_runs_add(&packer->sort->runs, &packer->maker, SUMMARY_RANK);
    run_maker_free(&packer->maker);
    free(packer);
}

static void make_runs(struct feed_sort *sort)
{
    const struct settings *settings = sort->runs.settings;
    struct pipeline pipeline = {
        {sort->feed},
        &sort->gathered,
        {begin, pack_batch, end, .independent_rows = true, .between = sort_chunks},
        sort};
    size_t memory =
        budget_share(settings->memory, SHARE_UNSORTED_CHUNKS) + pipeline_spare_memory(settings) +
        (sort->reducer.begin ? 0 : budget_share(settings->memory, SHARE_UNSORTED_GROUPS));

    sort->gathered = sink_in_memory();
    sort->gathered.full = packed_chunk_size(memory, settings->jobs + 1);
    sort->gathered.drain = queue_chunk;
    sort->gathered.drain_context = sort;
    if (pipeline_peek(&pipeline, &sort->first_row))
        sort->runs.packing.usual_name = sort->first_row.batch->block.name;
    pipeline_run(&pipeline);
    buffer_free(&sort->gathered.pending);
    buffer_free(&sort->spare);
    buffer_free(&sort->chunks);
}

static void *claim(void *merger)
{
    return merger_cut(merger);
}

static void fill(void *slice, struct batch *batch)
{
    merger_unpack(slice, batch);
}

/*
 * Each slice becomes a batch of the feed. It can be twice the aim, and tiny rows grow most when
 * they are unpacked.
 */
static size_t largest_slice(const struct packed_runs *runs)
{
    size_t growth = 3 + runs->packing.extra_size / SORT_BUFFER_ROW_MEMORY;

    return clamp_size(budget_share(runs->settings->memory, SHARE_READING) /
                          (2 * growth * SLOTS_PER_THREAD * runs->settings->jobs),
                      16 * KIB, CACHED_SLICE);
}

void feed_sort(struct feed_sort *sort)
{
    struct feed *feed = sort->feed, wanted = *feed;
    struct table *table = feed->stream.table;

    sort->runs = (struct packed_runs){
        table->settings,
        {sort->timed ? TIME_SIZE + (sort->reducer.any_order ? POSITION_SIZE : 0U) : 0,
         table->layout.extra_size, table->header.dialect, sort->samples},
        PTHREAD_MUTEX_INITIALIZER};
    feed->ordered = false;
    feed->flushed = NULL;
    make_runs(sort);
    sort->rows = feed->rows;
    uint64_t input_size = max_size(packed_runs_size(&sort->runs), sort->rows); /* roughly */
    feed_close(feed);

    /* A few summaries can stand for much work, which the threads must be able to share. */
    size_t shared_out =
        packed_runs_size(&sort->runs) / (SLICES_PER_THREAD * table->settings->jobs) + 1;
    sort->sorted =
        (struct packed_source){claim, fill, NULL, min_size(largest_slice(&sort->runs), shared_out)};
    *feed = (struct feed){.stream = {table, .size = input_size},
                          .ordered = wanted.ordered,
                          .flushed = wanted.flushed};
    sort->sorted.context = packed_runs_merger(&sort->runs, &sort->sorted.block_size);
    feed_open_packed(feed, &sort->sorted);
}
