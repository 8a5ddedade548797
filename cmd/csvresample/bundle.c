#include "csvresample/bundle.h"

#include "calc/trim.h"
#include "cli/budget.h"
#include "csvresample/marks.h"
#include "key/keymap.h"
#include "table/compose.h"

#include <stdlib.h>

enum { BUNDLE_SIZE = 4096, FEW_IDS = 1000, MARKS_AHEAD = 16 };

#define MOST_MEMORY (1024 * MIB) /* so that offsets fit in 32 bits */

/* The inverse of 5^9, modulo 2^64. Multiplying by it divides a multiple of 5^9. */
#define INVERSE_OF_5_TO_9 UINT64_C(0x8e47ce423a2e9c6d)

struct id {
    uint32_t text_start, text_size; /* in the store */
    uint32_t count, marks_end;      /* of its entries */
};

/* One thread's. */
struct bundler {
    const struct request *request;
    struct packer *packer;
    struct timeline timeline;
    struct trimmer with_id, without_id;
    struct splitter splitter;
    bool bundling;
    struct keymap ids;
    size_t memory;
    struct buffer store, marks; /* in input order */
    struct buffer bundle, point;
    CACHE_GAP(before_next);
};

static void start_trimmers(struct bundler *bundler)
{
    const struct request *request = bundler->request;

    trimmer_start(&bundler->with_id, &request->aggregation, offsetof(struct point, samples));
    trimmer_start_keyless(&bundler->without_id, &request->aggregation,
                          offsetof(struct point, samples));
    for (size_t i = 0; i < request->time_columns.count; i++) {
        trimmer_keep(&bundler->with_id, request->time_columns.columns[i]);
        trimmer_keep(&bundler->without_id, request->time_columns.columns[i]);
    }
}

static void *begin(void *context, struct packer *packer, const struct cursor *first)
{
    struct request *request = context;
    struct bundler *bundler = allocate(1, sizeof *bundler);

    /*
     * The input's first time settles the unit for the tool too. Only times in that unit are
     * bundled, so the tool never has to complain of one, whose line it would not know.
     */
    pthread_mutex_lock(&packer->sort->runs.lock);
    timeline_admit(&request->grid.timeline, cursor_extra(first), first);
    *bundler = (struct bundler){
        request, packer, request->grid.timeline, .ids.value_size = sizeof(struct id),
        .memory = min_size(budget_share(request->table.settings->memory, SHARE_UNSORTED_GROUPS) /
                               packer->threads,
                           MOST_MEMORY)};
    pthread_mutex_unlock(&packer->sort->runs.lock);
    bundler->bundling =
        !timeline_has_zone(&bundler->timeline) && !id_spellings_vary(&request->table);
    start_trimmers(bundler);
    return bundler;
}

static void pack_bundle(struct bundler *bundler, struct text key, struct entry first)
{
    struct point *point = BUFFER_ITEMS(&bundler->point, struct point);

    point->stamp = (struct timestamp){(wide)first.nanos * SECOND_NANOS, bundler->timeline.kind};
    packer_add_summary(bundler->packer, &(struct packed_row){buffer_text(&bundler->bundle),
                                                             key,
                                                             {first.place_size >> 16, BUNDLE_LINE},
                                                             point->stamp.ticks,
                                                             bundler->point.data});
}

INLINE void prefetch_entry(const struct bundler *bundler, const struct mark *mark)
{
    __builtin_prefetch(bundler->store.data + mark->entry);
    __builtin_prefetch(bundler->store.data + mark->entry + 48);
}

static void pack_id(struct bundler *bundler, size_t number, const struct mark *mark)
{
    const struct id *id = keymap_value(&bundler->ids, number);
    const char *store = bundler->store.data;
    struct buffer *bundle = &bundler->bundle;

    for (const struct mark *end = mark + id->count; mark < end;) {
        struct entry first = entry_at(store + mark->entry);
        buffer_set(bundle, (struct text){(const char *)&id->text_size, sizeof id->text_size});
        buffer_add(bundle, (struct text){store + id->text_start, id->text_size});
        for (size_t full = bundle->size + BUNDLE_SIZE; mark < end && bundle->size < full; mark++) {
            const char *entry = store + mark->entry;
            if (end - mark > MARKS_AHEAD)
                prefetch_entry(bundler, mark + MARKS_AHEAD);
            buffer_add_padded(bundle,
                              (struct text){entry, sizeof first + entry_rest(entry_at(entry))});
        }
        pack_bundle(bundler, keymap_key(&bundler->ids, number), first);
    }
}

/* Copies the marks so that those of each id are together. */
static void group_marks(struct bundler *bundler, const struct mark *from, struct mark *to,
                        size_t count)
{
    struct id *ids = BUFFER_ITEMS(&bundler->ids.values, struct id);

    for (size_t number = 1; number < bundler->ids.count; number++)
        ids[number].marks_end = ids[number - 1].marks_end + ids[number - 1].count;
    for (size_t i = 0; i < count; i++) {
        if (i + MARKS_AHEAD < count)
            __builtin_prefetch(to + ids[from[i + MARKS_AHEAD].id].marks_end, 1);
        to[ids[from[i].id].marks_end++] = from[i];
    }
}

static void pack_all(struct bundler *bundler)
{
    size_t point_size = bundler->request->table.layout.extra_size;
    size_t count = BUFFER_COUNT(&bundler->marks, struct mark);
    struct mark *grouped = (void *)buffer_room(&bundler->marks, bundler->marks.size);
    struct mark *spare = BUFFER_ITEMS(&bundler->marks, struct mark);

    memset(buffer_room(&bundler->point, point_size), 0, point_size);
    group_marks(bundler, spare, grouped, count);
    for (size_t number = 0; number < bundler->ids.count; number++) {
        const struct id *id = keymap_value(&bundler->ids, number);
        struct mark *marks = grouped + id->marks_end - id->count;
        size_t next = min_size(count - id->marks_end, 8 * (size_t)MARKS_AHEAD);
        for (size_t i = 0; i < min_size(next, id->count); i++) /* of the next id */
            prefetch_entry(bundler, grouped + id->marks_end + i);
        pack_id(bundler, number, sort_marks(marks, spare, id->count));
    }
    packed_runs_add(&bundler->packer->sort->runs, &bundler->packer->maker, 0);
    if (bundler->ids.count > FEW_IDS && count < 2 * bundler->ids.count)
        bundler->bundling = false; /* a bundle of one costs more than a row */
    keymap_free(&bundler->ids);
    bundler->store.size = bundler->marks.size = 0;
}

/* False if the time is not a whole number of them, or is too far from zero. */
INLINE bool to_nanos(wide ticks, int64_t *nanos)
{
    *nanos = (int64_t)((uint64_t)(ticks >> 9) * INVERSE_OF_5_TO_9);
    return (wide)*nanos * SECOND_NANOS == ticks;
}

/* A message may have to name a record with a currency sign. */
INLINE bool has_symbol(const struct point *point, size_t samples)
{
    for (size_t i = 0; i < samples; i++)
        if (point->samples[i].value.symbol)
            return true;
    return false;
}

/* Gives these marks their ids, which for now hold the numbers of rows in the batch. */
static void find_ids(struct bundler *bundler, struct mark *marks, size_t count)
{
    struct cursor cursor = *bundler->packer->cursor;
    const struct row *rows = batch_rows(cursor.batch);
    uint64_t hashes[KEYMAP_PREFETCH];

    for (size_t i = 0; i < count; i++)
        hashes[i] = keymap_hash(row_key(cursor.batch, rows + marks[i].id));
    keymap_prefetch(&bundler->ids, hashes, count);
    for (size_t i = 0; i < count; i++) {
        cursor.row = rows + marks[i].id;
        marks[i].id = (uint32_t)keymap_add(&bundler->ids, cursor_key(&cursor));
        struct id *id = keymap_value(&bundler->ids, marks[i].id);
        if (UNLIKELY(id->count++ == 0)) {
            struct fields fields = cursor_fields(&cursor, &bundler->splitter);
            id->text_start = (uint32_t)bundler->store.size;
            add_key_values(&bundler->store, &bundler->request->table, &fields);
            id->text_size = (uint32_t)bundler->store.size - id->text_start;
        }
    }
}

/* Stores the cursor's record. False if it must be an ordinary row. */
INLINE bool add_entry(struct bundler *bundler, const struct cursor *cursor)
{
    const struct sample_layout layout = bundler->request->sort.samples;
    const struct point *point = cursor_extra(cursor);
    const size_t index = (size_t)(cursor->row - batch_rows(cursor->batch));
    const size_t offset = bundler->store.size;
    struct packed_row row = {cursor_record(cursor), .extra = cursor_extra(cursor)};
    struct entry entry = {.place_size = position_at(cursor) << 16};

    if (!timeline_covers(&bundler->timeline, &point->stamp) ||
        !to_nanos(point->stamp.ticks, &entry.nanos) || position_at(cursor) >> 48 ||
        has_symbol(point, layout.count))
        return false;
    trim_row(&bundler->without_id, &row);
    size_t most = layout.count * LONGEST_SHORT_SAMPLE + row.record.size;
    if (most > UINT16_MAX)
        return false;
    char *rest = buffer_room(&bundler->store, sizeof entry + most) + sizeof entry;
    char *end = samples_shorten(rest, (const void *)(row.extra + layout.offset), layout);
    end = copy_padded(end, row.record);
    entry.place_size |= (size_t)(end - rest);
    memcpy(rest - sizeof entry, &entry, sizeof entry);
    buffer_end_at(&bundler->store, end);
    *BUFFER_PUSH(&bundler->marks, struct mark) =
        (struct mark){entry.nanos, (uint32_t)offset, (uint32_t)index};
    return true;
}

static void take(void *state)
{
    struct bundler *bundler = state;
    struct packer *packer = bundler->packer;
    size_t known = BUFFER_COUNT(&bundler->marks, struct mark);

    for (struct cursor *cursor = packer->cursor; cursor->row < cursor->end; cursor->row++) {
        if (bundler->bundling && add_entry(bundler, cursor))
            continue;
        struct packed_row row = packer_row(packer);
        trim_row(&bundler->with_id, &row);
        packer_add(packer, &row);
    }
    for (size_t count = BUFFER_COUNT(&bundler->marks, struct mark); known < count;
         known += KEYMAP_PREFETCH)
        find_ids(bundler, BUFFER_ITEMS(&bundler->marks, struct mark) + known,
                 min_size(count - known, KEYMAP_PREFETCH));
    if (bundler->store.size + 2 * bundler->marks.size + keymap_memory(&bundler->ids) >
        bundler->memory)
        pack_all(bundler);
}

static void end(void *state)
{
    struct bundler *bundler = state;

    pack_all(bundler);
    trimmer_free(&bundler->with_id);
    trimmer_free(&bundler->without_id);
    splitter_free(&bundler->splitter);
    buffer_free(&bundler->store);
    buffer_free(&bundler->marks);
    buffer_free(&bundler->bundle);
    buffer_free(&bundler->point);
    free(bundler);
}

struct reducer bundles_reducer(struct request *request)
{
    return (struct reducer){begin, take, end, request, .any_order = true};
}
