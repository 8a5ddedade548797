#include "csvresample/overflow.h"

#include "cli/budget.h"
#include "key/order.h"
#include "sort/merge_pass.h"

#define BLOCK_SIZE (64 * KIB)

static void store_start(struct row_store *store, const struct settings *settings,
                        struct packing packing)
{
    *store = (struct row_store){{settings, packing, PTHREAD_MUTEX_INITIALIZER}};
}

static void store_add(struct row_store *store, const struct packed_row *row)
{
    packed_add(&store->maker.batch.data, &store->runs.packing, row);
    if (store->maker.batch.data.size >=
        packed_chunk_size(budget_share(store->runs.settings->memory, SHARE_UNSORTED_CHUNKS), 1))
        packed_runs_add(&store->runs, &store->maker, store->runs_made++);
}

static bool supply(struct cursor *cursor)
{
    struct row_store *store = cursor->context;
    struct batch *batch = &store->batch;
    struct merge_worker *slice = merger_cut(store->merger);

    if (!slice)
        return false;
    batch->data.size = 0;
    batch_clear(batch);
    merger_unpack(slice, batch);
    order_across(&store->last_key, batch); /* these two let the cursor tell groups apart */
    order_within(batch);
    cursor->batch = batch;
    cursor->row = batch_rows(batch);
    cursor->end = cursor->row + batch->count;
    return true;
}

static struct cursor *store_read(struct row_store *store)
{
    packed_runs_add(&store->runs, &store->maker, store->runs_made);
    run_maker_free(&store->maker);
    store->merger = packed_runs_merger(&store->runs, &(size_t){BLOCK_SIZE});
    store->cursor = (struct cursor){supply, store, store->runs.packing.extra_size};
    return &store->cursor;
}

static void store_free(struct row_store *store)
{
    merger_free(store->merger);
    packed_runs_free(&store->runs);
    batch_free(&store->batch);
    buffer_free(&store->last_key);
}

static void begin(struct overflow *overflow, const struct table *table)
{
    *overflow = (struct overflow){true, *table->settings};
    overflow->settings.memory = budget_share(table->settings->memory, SHARE_RESAMPLE_OVERFLOW);
    store_start(&overflow->by_id, &overflow->settings,
                (struct packing){0, table->layout.extra_size, table->header.dialect});
    store_start(&overflow->kept, &overflow->settings,
                (struct packing){TIME_SIZE, 0, table->header.dialect});
}

void overflow_add(struct overflow *overflow, const struct series *series)
{
    const struct cursor *cursor = series->cursor;

    if (!overflow->begun)
        begin(overflow, series->table);
    if (cursor->row == batch_rows(cursor->batch))
        overflow->lines = (struct line_counter){0};
    buffer_set(&overflow->point, (struct text){cursor_extra(cursor), cursor->extra_size});
    BUFFER_ITEMS(&overflow->point, struct point)->stamp.ticks = series->last;
    store_add(&overflow->by_id,
              &(struct packed_row){cursor_record(cursor),
                                   cursor_key(cursor),
                                   {overflow->rows++,
                                    line_counter_at(&overflow->lines, cursor->batch, cursor->row),
                                    cursor->batch->block.name},
                                   .extra = overflow->point.data});
}

struct cursor *overflow_by_id(struct overflow *overflow)
{
    return store_read(&overflow->by_id);
}

/* With no key, and its position for a time, a row sorts back into input order. */
void overflow_keep(struct overflow *overflow, struct text record, uint64_t position)
{
    store_add(&overflow->kept,
              &(struct packed_row){
                  record, {record.data, 0}, .time = position * UNIT_TICKS, .extra = record.data});
}

void overflow_finish(struct overflow *overflow, struct sink *out)
{
    for (struct cursor *kept = store_read(&overflow->kept); cursor_next(kept);)
        sink_record(out, cursor_record(kept));
    store_free(&overflow->by_id);
    store_free(&overflow->kept);
    buffer_free(&overflow->point);
    overflow->begun = false;
}
