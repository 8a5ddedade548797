#include "calc/summaries.h"

#include "calc/functions.h"
#include "cli/budget.h"
#include "sys/tuned.h"

#include <stdlib.h>

enum {
    STEP = 128,    /* rows whose slots and groups are prefetched together */
    RARE_HITS = 8, /* a full table that takes less than one row in this many is not worth asking */
    PAUSE = 15,    /* the batches that then go straight to the sort */

    /*
     * A group costs several times what a row does to sort. So that input of nearly all different
     * keys loses little, a table has to earn its groups, beyond the first few, by the rows read.
     */
    FREE_GROUPS = 8192,
    ROWS_PER_GROUP = 32,
    WORTHWHILE_HITS = 3, /* and earns none unless, when full, it may take one row in this many */
};

#define CACHED_SIZE (512 * KIB) /* groups that take less need no prefetching */

/* A group that keeps its values needs this much memory, or they would spill in tiny writes. */
#define KEEPING_GROUP_MEMORY (32 * KIB)

/* One thread's table. */
struct summarizer {
    struct summaries *summaries;
    struct packer *packer;
    struct row_reducer rows;
    struct aggregator aggregator;
    struct grid grid;
    bool timed, usable, full;
    bool was_full;        /* before this step was looked up */
    enum verdict verdict; /* on the batch in hand */
    unsigned pause;
    bool hopeless; /* going by the last batch that it was asked about */

    struct keymap groups; /* of struct group_summary, by the key and then the bucket's number */
    struct buffer store;
    size_t memory, most_groups;
    struct buffer bucket_keys; /* of one step */
    CACHE_GAP(before_next);
};

/* Up to STEP rows from the cursor on. */
struct step {
    size_t count;
    struct text keys[STEP]; /* for buckets; with no data if the row must go to the sort */
    uint64_t hashes[STEP];
    size_t numbers[STEP];
};

static bool keeps_values(const struct aggregation *aggregation)
{
    for (size_t i = 0; i < TALLY_COUNT(aggregation); i++)
        if (TALLIES(aggregation)[i].type->clear)
            return true;
    return false;
}

/* Buckets that follow a calendar or a zone's clocks cost more to find than rows do to sort. */
static bool settle_grid(struct summarizer *table, const struct cursor *first)
{
    struct grid *grid = &table->grid;

    *grid = *table->summaries->grid;
    timeline_admit(&grid->timeline, cursor_extra(first), first);
    grid_settle(grid);
    grid_admit(grid, cursor_extra(first), first);
    if (timeline_has_zone(&grid->timeline)) { /* a message on a repeated hour quotes the record */
        trimmer_keep(&table->rows.trimmer, grid->timeline.column);
        table->rows.plain_keys = false;
        return false;
    }
    return grid->stride;
}

/* Checks the rows' times now, while a message can still quote their records. */
static void send_to_sort(struct summarizer *table, const struct row *first, const struct row *end)
{
    struct cursor cursor = *table->packer->cursor;

    for (cursor.row = first; table->timed && cursor.row < end; cursor.row++) {
        timeline_admit(&table->grid.timeline, cursor_extra(&cursor), &cursor);
        grid_admit(&table->grid, cursor_extra(&cursor), &cursor);
    }
    pass_to_sort(&table->rows, first, end);
}

static void *begin(void *context, struct packer *packer, const struct cursor *first)
{
    struct summaries *summaries = context;
    const struct aggregation *aggregation = summaries->aggregation;
    struct summarizer *table = allocate(1, sizeof *table);
    size_t memory =
        budget_share(aggregation->table->settings->memory, SHARE_UNSORTED_GROUPS) / packer->threads;
    bool keeps = keeps_values(aggregation);

    *table = (struct summarizer){summaries,
                                 packer,
                                 .timed = summaries->grid != NULL,
                                 .groups.value_size =
                                     sizeof(struct group_summary) + group_size(aggregation),
                                 .memory = keeps ? memory / 8 : memory,
                                 .most_groups = keeps ? memory / KEEPING_GROUP_MEMORY : SIZE_MAX};
    row_reducer_start(&table->rows, packer, aggregation);
    aggregator_start(&table->aggregator, aggregation, aggregation->table, memory - table->memory);
    table->usable = (!table->timed || settle_grid(table, first)) && !summaries->only_trim;
    *BUFFER_PUSH(&summaries->tables, struct summarizer *) = table;
    return table;
}

static size_t memory_used(const struct summarizer *table)
{
    return keymap_memory(&table->groups) + 2 * table->store.size +
           table->aggregator.spelling_memory;
}

static bool is_full(const struct summarizer *table)
{
    uint64_t rows = table->packer->cursor->batch->rows_before / table->packer->threads;

    return table->groups.count >= FREE_GROUPS + (table->hopeless ? 0 : rows / ROWS_PER_GROUP) ||
           memory_used(table) > table->memory || table->groups.count >= table->most_groups;
}

/* For the cursor's row. NO_SUCH_KEY if there is no room. */
static size_t add_group(struct summarizer *table, struct text key)
{
    size_t known = table->groups.count;

    if (table->full)
        return keymap_find(&table->groups, key);
    size_t number = keymap_add(&table->groups, key);
    if (number < known)
        return number;
    struct packer *packer = table->packer;
    struct packed_row row = reduce_row(&table->rows);
    struct origin origin = packer_origin(packer, packer->cursor->row);
    const struct timestamp *stamp = cursor_extra(packer->cursor);
    *(struct group_summary *)keymap_value(&table->groups, number) =
        (struct group_summary){{origin.source, origin.line},
                               origin.position,
                               table->store.size,
                               (uint32_t)row.record.size,
                               table->timed ? stamp->kind : TIMESTAMP_EMPTY,
                               row.time};
    buffer_add(&table->store, row.record);
    table->full = is_full(table);
    return number;
}

INLINE void make_bucket_keys(struct summarizer *table, struct step *step, struct cursor cursor)
{
    const struct grid grid = table->grid;
    const struct batch batch = *cursor.batch;
    const double per_stride = 1 / (double)grid.stride;
    const char *stamp = cursor_extra(&cursor);
    char *out = buffer_room(&table->bucket_keys, cursor.row[step->count].key - cursor.row->key +
                                                     step->count * sizeof(int64_t));

    for (size_t i = 0; i < step->count; i++, stamp += cursor.extra_size) {
        struct text id = row_key(&batch, cursor.row + i);
        int64_t number = 0;
        const struct timestamp *time = (const void *)stamp;
        /* A time unlike the first goes to the sort, and is checked on its way. */
        bool found = time->kind == grid.timeline.kind && timeline_covers(&grid.timeline, time) &&
                     grid_number(&grid, per_stride, time->ticks, &number);
        copy_short(out, id);
        memcpy(out + id.size, &number, sizeof number);
        step->keys[i] = (struct text){found ? out : NULL, id.size + sizeof number};
        out += step->keys[i].size;
    }
}

INLINE struct text key_in_step(const struct step *step, const struct batch *batch,
                               const struct row *rows, size_t index, bool timed)
{
    return timed ? step->keys[index] : row_key(batch, rows + index);
}

/* False if some row has no group yet. */
INLINE bool look_up(struct summarizer *table, struct step *step, bool timed, bool prefetching)
{
    const struct keymap groups = table->groups;
    const struct row *rows = table->packer->cursor->row;
    const struct batch batch = *table->packer->cursor->batch;
    const size_t count = step->count;
    size_t all = 0; /* the numbers, ORed together */

    for (size_t i = 0; prefetching && i < count; i++) {
        struct text key = key_in_step(step, &batch, rows, i, timed);
        step->hashes[i] = timed && !key.data ? 0 : keymap_hash(key);
        __builtin_prefetch(&groups.slots[step->hashes[i] & (groups.slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        struct text key = key_in_step(step, &batch, rows, i, timed);
        step->numbers[i] =
            timed && !key.data
                ? NO_SUCH_KEY
                : keymap_number(
                      keymap_slot(&groups, key, prefetching ? step->hashes[i] : keymap_hash(key)));
        all |= step->numbers[i];
    }
    for (size_t i = 0; prefetching && i < count; i++)
        for (size_t at = 0; step->numbers[i] != NO_SUCH_KEY && at < groups.value_size; at += 64)
            __builtin_prefetch((char *)keymap_value(&groups, step->numbers[i]) + at);
    return all != NO_SUCH_KEY;
}

INLINE bool find_groups(struct summarizer *table, struct step *step, bool timed)
{
    if (timed)
        make_bucket_keys(table, step, *table->packer->cursor);
    if (table->groups.count == 0) {
        memset(step->numbers, UINT8_MAX, sizeof step->numbers); /* NO_SUCH_KEY */
        return false;
    }
    return table->groups.values.size > CACHED_SIZE ? look_up(table, step, timed, true)
                                                   : look_up(table, step, timed, false);
}

/* Gives new groups their numbers, or else sends their rows to the sort. Returns how many went. */
static size_t add_new_groups(struct summarizer *table, struct step *step)
{
    struct cursor *cursor = table->packer->cursor;
    const struct row *rows = cursor->row;
    size_t missed = 0;

    for (size_t i = 0; i < step->count; i++) {
        cursor->row = rows + i;
        struct text key = key_in_step(step, cursor->batch, rows, i, table->timed);
        if (step->numbers[i] == NO_SUCH_KEY && key.data && !table->was_full)
            step->numbers[i] = add_group(table, key);
        if (step->numbers[i] == NO_SUCH_KEY) {
            send_to_sort(table, cursor->row, cursor->row + 1);
            missed++;
        }
    }
    cursor->row = rows;
    table->was_full = table->full;
    return missed;
}

INLINE void add_step(struct summarizer *table, const struct step *step, bool timed)
{
    const struct cursor cursor = *table->packer->cursor;
    const struct keymap groups = table->groups;
    const size_t offset = table->summaries->samples_offset;
    const size_t first = (size_t)(cursor.row - batch_rows(cursor.batch));
    const ptrdiff_t to_time = timed ? -(ptrdiff_t)offset : 0;
    const char *samples = (const char *)cursor_extra(&cursor) + offset;
    struct addition list[STEP], *end = list;

    for (size_t i = 0; i < step->count; i++, samples += cursor.extra_size) {
        if (UNLIKELY(step->numbers[i] == NO_SUCH_KEY))
            continue;
        struct group_summary *summary = keymap_value(&groups, step->numbers[i]);
        *end++ = (struct addition){(void *)summary->group, (const void *)samples, first + i};
        const struct timestamp *stamp = (const void *)(samples + to_time);
        if (timed && UNLIKELY(stamp->ticks < summary->time)) {
            summary->time = stamp->ticks;
            summary->position = cursor.batch->rows_before + first + i;
        }
    }
    struct additions additions = {cursor.batch, to_time, list, end};
    if (table->verdict == EXACT_AND_PLAIN) {
        groups_add(&table->aggregator, &additions);
        return;
    }
    for (const struct addition *each = list; each < end; each++)
        group_add(&table->aggregator, each->group,
                  aggregator_move_to(&table->aggregator, &additions, each), each->samples);
}

INLINE size_t add_rows(struct summarizer *table, bool timed)
{
    struct cursor *cursor = table->packer->cursor;
    struct step step;
    size_t missed = 0;

    while ((step.count = min_size(STEP, (size_t)(cursor->end - cursor->row)))) {
        if (!find_groups(table, &step, timed))
            missed += add_new_groups(table, &step);
        add_step(table, &step, timed);
        cursor->row += step.count;
    }
    return missed;
}

DEFINE_TUNED(size_t, add_batch, (struct summarizer * table), (table),
             table->timed ? add_rows(table, true) : add_rows(table, false))

static void take(void *state)
{
    struct summarizer *table = state;
    struct cursor *cursor = table->packer->cursor;
    size_t count = cursor->batch->count;
    /* Long fields can swell the groups that are there already. */
    bool swollen = table->aggregator.spelling_memory > table->memory;

    table->full = table->was_full = is_full(table);
    table->verdict = table->usable ? exactness_judge(&table->summaries->exactness, cursor->batch,
                                                     cursor->extra_size)
                                   : ORDER_MATTERS;
    /* After the sort, a message can only be about a repeated hour, or about a currency sign. */
    table->rows.may_be_named = table->verdict != EXACT_AND_PLAIN;
    if (table->verdict == ORDER_MATTERS || swollen || table->pause) {
        table->pause -= table->pause > 0;
        send_to_sort(table, cursor->row, cursor->end);
        return;
    }
    size_t known = table->groups.count, taken = count - add_batch(table);
    table->pause = taken < count / RARE_HITS ? PAUSE : 0;
    /* At best, the rows of known groups grow in step with the table. */
    size_t hits = taken - (table->groups.count - known);
    table->hopeless =
        hits * WORTHWHILE_HITS * (table->memory / (memory_used(table) + 1) + 1) < count;
}

static void end(void *state)
{
    struct summarizer *table = state;
    /* It has no values: they are in the summary. */
    char *extra = allocate(1, table->packer->sort->runs.packing.extra_size + PADDING);

    for (size_t number = 0; number < table->groups.count; number++) {
        const struct group_summary *summary = keymap_value(&table->groups, number);
        struct text key = keymap_key(&table->groups, number);
        if (table->timed) {
            key.size -= sizeof(int64_t);
            ((struct timestamp *)(void *)extra)->kind = summary->kind;
        }
        struct packed_row row = {
            {buffer_text(&table->store).data + summary->kept, summary->record_size},
            key,
            {summary->position, IS_SUMMARY, &summary->place},
            summary->time,
            extra};
        packer_add_summary(table->packer, &row);
    }
    free(extra);
    trimmer_free(&table->rows.trimmer);
    buffer_free(&table->store);
    buffer_free(&table->bucket_keys);
    text_sets_hand_over(&table->aggregator.sets);
}

struct reducer summaries_reducer(struct summaries *summaries)
{
    exactness_start(&summaries->exactness, summaries->aggregation, summaries->samples_offset);
    return (struct reducer){begin, take, end, summaries, .any_order = summaries->grid != NULL};
}
