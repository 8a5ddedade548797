/* --every with --interleaved: one bucket is open at a time, for all the ids in it. */
#include "csvresample/ids.h"
#include "table/compose.h"

#include <stdlib.h>

/* A struct group follows it, if there are aggregates. */
struct id {
    _Alignas(
        struct group) struct buffer text; /* the --by columns, or the record that --keep holds */
    uint64_t last_row;                    /* 0 while it has no record in the open bucket */
};

struct mixer {
    struct series *series;
    const struct aggregation *aggregation; /* or NULL */
    bool spellings_vary; /* an id is then spelled as in the bucket's first record */
    struct bucket bucket;
    struct keymap ids;
    size_t text_memory;
    struct buffer active; /* of size_t: the ids in the open bucket */
    struct buffer by_key; /* of size_t: all ids in key order, as they were when last sorted */
    struct buffer label;
    bool full; /* so the rest of the bucket goes to the overflow */
    struct overflow overflow;
};

static _Thread_local const struct keymap *sorting; /* qsort has no context */

static struct id *id_at(const struct keymap *ids, size_t number)
{
    return keymap_value(ids, number);
}

static struct group *group_of(struct id *id)
{
    return (struct group *)(id + 1);
}

static int by_last_row(const void *a, const void *b)
{
    return id_at(sorting, *(const size_t *)a)->last_row <
                   id_at(sorting, *(const size_t *)b)->last_row
               ? -1
               : 1;
}

/* A list in the order of output that has all active ids. The same ids tend to come again. */
static const struct buffer *order_ids(struct mixer *mixer)
{
    size_t active = BUFFER_COUNT(&mixer->active, size_t),
           known = BUFFER_COUNT(&mixer->by_key, size_t);

    if (!mixer->aggregation) {
        sorting = &mixer->ids;
        if (active && mixer->series->request->keep_last)
            qsort(mixer->active.data, active, sizeof(size_t), by_last_row);
        return &mixer->active;
    }
    if (active < mixer->ids.count / 8) {
        keymap_sort(&mixer->ids, BUFFER_ITEMS(&mixer->active, size_t), active);
        return &mixer->active;
    }
    if (known < mixer->ids.count) {
        while (known < mixer->ids.count)
            *BUFFER_PUSH(&mixer->by_key, size_t) = known++;
        keymap_sort(&mixer->ids, BUFFER_ITEMS(&mixer->by_key, size_t), known);
    }
    return &mixer->by_key;
}

static void close_id(struct mixer *mixer, struct id *id)
{
    struct sink *out = mixer->series->out;

    if (id->last_row && mixer->aggregation) {
        buffer_add_padded(&out->pending, buffer_text(&id->text));
        buffer_add_padded(&out->pending, buffer_text(&mixer->label));
        group_print(&mixer->series->aggregator, group_of(id), &out->pending);
        sink_end_record(out);
    } else if (id->last_row && mixer->series->request->keep_last) {
        sink_record(out, buffer_text(&id->text));
    }
    id->last_row = 0;
}

/* The cursor's id, if it has records in memory in the open bucket; else NULL. */
static struct id *active_id(const struct mixer *mixer, const struct cursor *cursor)
{
    size_t number = keymap_find(&mixer->ids, cursor_key(cursor));

    return number != NO_SUCH_KEY && id_at(&mixer->ids, number)->last_row
               ? id_at(&mixer->ids, number)
               : NULL;
}

/* Adds the records of the cursor's id to what memory has of it, and writes its row. */
static void aggregate_overflow_of_id(struct mixer *mixer, struct cursor *cursor, struct id *id)
{
    struct series *series = mixer->series;
    struct id *active = active_id(mixer, cursor);

    if (active) {
        buffer_set(&id->text, buffer_text(&active->text));
        group_combine(&series->aggregator, group_of(id), group_of(active));
        active->last_row = 0;
    } else {
        struct fields fields = cursor_fields(cursor, &series->splitter);
        id->text.size = 0;
        add_key_values(&id->text, series->table, &fields);
    }
    do
        group_add(&series->aggregator, group_of(id), cursor_record(cursor).data,
                  ((const struct point *)cursor_extra(cursor))->samples);
    while (cursor_next_in_group(cursor));
    id->last_row = 1;
    close_id(mixer, id);
}

/* The ids in memory and those of the overflow are written in one order. */
static void aggregate_overflow(struct mixer *mixer, const struct buffer *order)
{
    struct aggregator *aggregator = &mixer->series->aggregator;
    struct cursor *cursor = overflow_by_id(&mixer->overflow);
    const size_t *numbers = BUFFER_ITEMS(order, size_t);
    struct id *id = allocate(1, mixer->ids.value_size);

    aggregator->cursor = cursor;
    cursor_next(cursor);
    for (size_t next = 0; cursor->row;) {
        if (next < BUFFER_COUNT(order, size_t) &&
            key_compare(keymap_key(&mixer->ids, numbers[next]), cursor_key(cursor)) < 0)
            close_id(mixer, id_at(&mixer->ids, numbers[next++]));
        else
            aggregate_overflow_of_id(mixer, cursor, id);
    }
    aggregator->cursor = mixer->series->cursor;
    group_release(aggregator, group_of(id));
    buffer_free(&id->text);
    free(id);
}

/* Keeps each id's last record in place of the one in memory, or its first if memory has none. */
static void choose_from_overflow(struct mixer *mixer)
{
    struct cursor *cursor = overflow_by_id(&mixer->overflow);
    bool keep_last = mixer->series->request->keep_last;
    struct buffer chosen = {0};
    uint64_t position = 0;

    for (cursor_next(cursor); cursor->row;) {
        struct id *active = active_id(mixer, cursor);
        bool first = true;
        do {
            if (first || keep_last) {
                buffer_set(&chosen, cursor_record(cursor));
                position = origin_of(cursor_record(cursor).data).position;
            }
            first = false;
        } while (cursor_next_in_group(cursor));
        if (keep_last || !active)
            overflow_keep(&mixer->overflow, buffer_text(&chosen), position);
        if (active)
            active->last_row = 0;
    }
    buffer_free(&chosen);
}

static void close_bucket(struct mixer *mixer)
{
    const struct buffer *order = order_ids(mixer);

    if (mixer->overflow.begun && mixer->aggregation)
        aggregate_overflow(mixer, order);
    else if (mixer->overflow.begun)
        choose_from_overflow(mixer);
    for (size_t i = 0; i < BUFFER_COUNT(order, size_t); i++)
        close_id(mixer, id_at(&mixer->ids, BUFFER_ITEMS(order, size_t)[i]));
    if (mixer->overflow.begun)
        overflow_finish(&mixer->overflow, mixer->series->out);
    mixer->active.size = 0;
}

/* The part that can grow with any record, not only with a new id. */
static size_t memory_of_texts(const struct mixer *mixer)
{
    return mixer->text_memory + mixer->series->aggregator.spelling_memory;
}

static size_t memory_used(const struct mixer *mixer)
{
    return keymap_memory(&mixer->ids) + memory_of_texts(mixer) +
           mixer->ids.count * (PADDING + 4 * sizeof(size_t));
}

static void forget_ids(struct mixer *mixer)
{
    for (size_t number = 0; number < mixer->ids.count; number++) {
        buffer_free(&id_at(&mixer->ids, number)->text);
        if (mixer->aggregation)
            group_release(&mixer->series->aggregator, group_of(id_at(&mixer->ids, number)));
    }
    keymap_free(&mixer->ids);
    mixer->by_key.size = mixer->text_memory = 0;
}

static void open_bucket(struct mixer *mixer)
{
    if (mixer->full || memory_used(mixer) > ids_budget(mixer->series) / 4)
        forget_ids(mixer);
    mixer->full = false;
    mixer->bucket = grid_bucket(&mixer->series->grid, mixer->series->last);
    mixer->label.size = 0;
    series_add_label(mixer->series, mixer->bucket, &mixer->label);
}

static void add_record(struct mixer *mixer, uint64_t row)
{
    struct series *series = mixer->series;
    size_t known = mixer->ids.count, number = keymap_add(&mixer->ids, cursor_key(series->cursor));
    struct id *id = id_at(&mixer->ids, number);
    size_t capacity = id->text.capacity, texts = memory_of_texts(mixer);

    if (mixer->aggregation) {
        if (number == known || (!id->last_row && mixer->spellings_vary)) {
            id->text.size = 0;
            series_add_id(series, &id->text);
        }
        group_add(&series->aggregator, group_of(id), series_record(series).data,
                  series->point->samples);
    } else if (series->request->keep_last) {
        id->text.size = 0;
        buffer_add_padded(&id->text, series_record(series));
    } else if (!id->last_row) {
        sink_record(series->out, series_record(series));
    }
    if (!id->last_row)
        *BUFFER_PUSH(&mixer->active, size_t) = number;
    id->last_row = row;
    mixer->text_memory += id->text.capacity - capacity;
    bool grew = number == known || memory_of_texts(mixer) > texts;
    mixer->full = grew && mixer->ids.count > 1 && memory_used(mixer) > ids_budget(series);
}

void buckets_interleaved(void *state)
{
    struct series *series = state;
    const struct aggregation *aggregation =
        series->request->aggregation.lists.count ? &series->request->aggregation : NULL;
    struct mixer mixer = {series, aggregation, id_spellings_vary(series->table),
                          .ids.value_size =
                              sizeof(struct id) + (aggregation ? group_size(aggregation) : 0)};

    for (uint64_t row = 1; series_next_on_grid(series); row++) {
        if (row == 1 || series->last >= mixer.bucket.end) {
            close_bucket(&mixer);
            open_bucket(&mixer);
        }
        if (mixer.full)
            overflow_add(&mixer.overflow, series);
        else
            add_record(&mixer, row);
    }
    close_bucket(&mixer);
    forget_ids(&mixer);
    buffer_free(&mixer.active);
    buffer_free(&mixer.by_key);
    buffer_free(&mixer.label);
}
