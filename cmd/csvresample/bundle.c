#include "csvresample/bundle.h"

#include "calc/trim.h"
#include "cli/budget.h"
#include "key/keymap.h"
#include "table/compose.h"

#include <stdlib.h>

enum { BUNDLE_SIZE = 4096, FEW_IDS = 1000 };

/* The inverse of 5^9, modulo 2^64. Multiplying by it divides a multiple of 5^9. */
#define INVERSE_OF_5_TO_9 UINT64_C(0x8e47ce423a2e9c6d)

struct id {
    struct buffer bytes; /* as a bundle's record, but in input order */
    size_t entries_start;
};

struct mark {
    int64_t nanos;
    const char *entry;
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
    size_t memory, held, entries;
    struct buffer marks, bundle, point;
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

    /* Threads begin at once. The tool then keeps to this unit, so it refuses no bundled time. */
    pthread_mutex_lock(&packer->sort->runs.lock);
    timeline_admit(&request->grid.timeline, cursor_extra(first), first);
    *bundler = (struct bundler){
        request, packer, request->grid.timeline, .ids.value_size = sizeof(struct id),
        .memory =
            budget_share(request->table.settings->memory, SHARE_UNSORTED_GROUPS) / packer->threads};
    pthread_mutex_unlock(&packer->sort->runs.lock);
    bundler->bundling =
        !timeline_has_zone(&bundler->timeline) && !id_spellings_vary(&request->table);
    start_trimmers(bundler);
    return bundler;
}

/* A stable merge sort, with room for as many marks again behind them. Returns the sorted half. */
static struct mark *sort_marks(struct mark *from, size_t count)
{
    struct mark *to = from + count;

    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t middle = min_size(start + width, count), end = min_size(middle + width, count);
            size_t left = start, right = middle, out = start;
            while (left < middle && right < end) {
                size_t later = from[right].nanos < from[left].nanos;
                to[out++] = from[left + ((right - left) & -later)]; /* with no branch to guess */
                right += later;
                left += 1 - later;
            }
            while (left < middle)
                to[out++] = from[left++];
            while (right < end)
                to[out++] = from[right++];
        }
        struct mark *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static void pack_bundle(struct bundler *bundler, struct text key, struct entry first)
{
    struct point *point = BUFFER_ITEMS(&bundler->point, struct point);

    point->stamp = (struct timestamp){(wide)first.nanos * SECOND_NANOS, bundler->timeline.kind};
    packer_add_summary(bundler->packer,
                       &(struct packed_row){{(uint32_t)bundler->bundle.size, (uint32_t)key.size,
                                             first.place_size >> 16, BUNDLE_LINE},
                                            bundler->bundle.data,
                                            key.data,
                                            point->stamp.ticks,
                                            point});
}

static void pack_id(struct bundler *bundler, struct text key, const struct id *id)
{
    const size_t head_size = entry_head_size(&bundler->request->aggregation);

    bundler->marks.size = 0;
    for (const char *at = id->bytes.data + id->entries_start; at < id->bytes.data + id->bytes.size;
         at += head_size + (uint16_t)entry_at(at).place_size)
        *BUFFER_PUSH(&bundler->marks, struct mark) = (struct mark){entry_at(at).nanos, at};
    size_t count = BUFFER_COUNT(&bundler->marks, struct mark);
    buffer_room(&bundler->marks, bundler->marks.size);
    const struct mark *mark = sort_marks(BUFFER_ITEMS(&bundler->marks, struct mark), count);

    for (const struct mark *end = mark + count; mark < end;) {
        struct entry first = entry_at(mark->entry);
        buffer_set(&bundler->bundle, (struct text){id->bytes.data, id->entries_start});
        for (; mark < end && bundler->bundle.size < id->entries_start + BUNDLE_SIZE; mark++)
            buffer_add_padded(
                &bundler->bundle,
                (struct text){mark->entry, head_size + (uint16_t)entry_at(mark->entry).place_size});
        pack_bundle(bundler, key, first);
    }
}

static void pack_all(struct bundler *bundler)
{
    size_t point_size = bundler->request->table.layout.extra_size;

    memset(buffer_room(&bundler->point, point_size), 0, point_size);
    for (size_t number = 0; number < bundler->ids.count; number++) {
        struct id *id = keymap_value(&bundler->ids, number);
        pack_id(bundler, keymap_key(&bundler->ids, number), id);
        buffer_free(&id->bytes);
    }
    packed_runs_add(&bundler->packer->sort->runs, &bundler->packer->maker, 0);
    if (bundler->ids.count > FEW_IDS && bundler->entries < 2 * bundler->ids.count)
        bundler->bundling = false; /* a bundle of one costs more than a row */
    keymap_free(&bundler->ids);
    bundler->held = bundler->entries = 0;
}

/* False if the time is not a whole number of them, or is too far from zero. */
INLINE bool to_nanos(wide ticks, int64_t *nanos)
{
    *nanos = (int64_t)((uint64_t)(ticks >> 9) * INVERSE_OF_5_TO_9);
    return (wide)*nanos * SECOND_NANOS == ticks;
}

/* False if one does not fit. */
INLINE bool shorten_samples(const struct aggregation *aggregation, const struct sample *samples,
                            char *out)
{
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        const struct sample *from = &samples[i];
        struct short_sample to = {.size = (uint8_t)from->size, .start = (uint16_t)from->start};
        if (to.size != from->size)
            return false;
        if (to.size && !measure_takes_text(&MEASURES(aggregation)[i])) {
            int64_t digits = (int64_t)from->value.digits;
            memcpy(to.digits, &digits, sizeof digits);
            to.scale = (int8_t)from->value.scale;
            if (digits != from->value.digits || to.scale != from->value.scale ||
                from->value.rounded || from->value.symbol)
                return false;
        }
        memcpy(out + i * sizeof to, &to, sizeof to);
    }
    return true;
}

static void begin_id(struct bundler *bundler, struct id *id)
{
    struct fields fields = cursor_fields(bundler->packer->cursor, &bundler->splitter);

    buffer_extend(&id->bytes, sizeof(uint32_t));
    add_key_values(&id->bytes, &bundler->request->table, &fields);
    id->entries_start = id->bytes.size;
    memcpy(id->bytes.data, &(uint32_t){(uint32_t)(id->bytes.size - sizeof(uint32_t))},
           sizeof(uint32_t));
    bundler->held += id->bytes.capacity + PADDING;
}

/* Adds the cursor's record to its id. False if it must be an ordinary row. */
INLINE bool add_entry(struct bundler *bundler, const struct cursor *cursor)
{
    const struct aggregation *aggregation = &bundler->request->aggregation;
    const struct timestamp *stamp = cursor_extra(cursor);
    const size_t head_size = entry_head_size(aggregation);
    uint64_t position =
        cursor->batch->rows_before + (size_t)(cursor->row - batch_rows(cursor->batch));
    struct packed_row row = {{cursor->row->size}, cursor_record(cursor).data, .extra = stamp};
    struct entry entry;

    if (!timeline_covers(&bundler->timeline, stamp) || !to_nanos(stamp->ticks, &entry.nanos) ||
        cursor->row->size >= UINT16_MAX / 2 || position >> 48)
        return false;
    struct id *id = keymap_value(&bundler->ids, keymap_add(&bundler->ids, cursor_key(cursor)));
    if (!id->entries_start)
        begin_id(bundler, id);
    __builtin_prefetch(id->bytes.data + id->bytes.size + 64, 1);
    trim_row(&bundler->without_id, &row);
    size_t capacity = id->bytes.capacity, size = head_size + row.head.record_size;
    char *at = buffer_room(&id->bytes, size);
    bundler->held += id->bytes.capacity - capacity;
    if (row.head.record_size > UINT16_MAX ||
        !shorten_samples(aggregation, ((const struct point *)row.extra)->samples,
                         at + sizeof entry))
        return false;
    entry.place_size = position << 16 | row.head.record_size;
    memcpy(at, &entry, sizeof entry);
    copy_padded(at + head_size, (struct text){row.record, row.head.record_size});
    id->bytes.size += size;
    bundler->entries++;
    return true;
}

static void take(void *state)
{
    struct bundler *bundler = state;
    struct packer *packer = bundler->packer;

    for (struct cursor *cursor = packer->cursor; cursor->row < cursor->end; cursor->row++) {
        if (bundler->bundling && add_entry(bundler, cursor))
            continue;
        struct packed_row row = packer_row(packer);
        trim_row(&bundler->with_id, &row);
        packer_add(packer, &row);
    }
    /* One id may have all the entries, and each then needs two marks. */
    if (bundler->held + keymap_memory(&bundler->ids) + bundler->entries * 2 * sizeof(struct mark) >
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
    buffer_free(&bundler->marks);
    buffer_free(&bundler->bundle);
    buffer_free(&bundler->point);
    free(bundler);
}

struct reducer bundles_reducer(struct request *request)
{
    return (struct reducer){begin, take, end, request, .any_order = true};
}
