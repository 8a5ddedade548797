/* --thin: each id's first record, then each one more than the duration after the last one kept. */
#include "csvresample/ids.h"

/* The latest time that is still too soon after the cursor's record. */
static wide keep_record(struct series *series)
{
    sink_record(series->out, series_record(series));
    return timeline_after(&series->grid.timeline, series->last);
}

void thin_sorted(void *state)
{
    struct series *series = state;
    wide too_soon = 0;

    while (series_next(series))
        if (series->new_id || series->last > too_soon)
            too_soon = keep_record(series);
}

/* An id whose next record will be kept anyway needs no state. */
static void forget_idle(struct keymap *ids, wide now)
{
    struct keymap busy = {.value_size = ids->value_size};

    for (size_t id = 0; id < ids->count; id++) {
        wide too_soon = *(const wide *)keymap_value(ids, id);
        if (too_soon >= now) {
            size_t kept = keymap_add(&busy, keymap_key(ids, id));
            *(wide *)keymap_value(&busy, kept) = too_soon;
        }
    }
    keymap_free(ids);
    *ids = busy;
}

/* Thins the rest of the input, from the state that the ids have reached. */
static void thin_overflow(struct series *series, const struct keymap *ids)
{
    struct overflow overflow = {0};

    while (series_next(series))
        overflow_add(&overflow, series);
    if (!overflow.begun)
        return;
    struct cursor *cursor = overflow_by_id(&overflow);
    for (cursor_next(cursor); cursor->row;) {
        size_t id = keymap_find(ids, cursor_key(cursor));
        wide too_soon = id == NO_SUCH_KEY ? -2 * MOST_TICKS : *(const wide *)keymap_value(ids, id);
        do {
            wide ticks = ((const struct point *)cursor_extra(cursor))->stamp.ticks;
            struct text record = cursor_record(cursor);
            if (ticks > too_soon) {
                overflow_keep(&overflow, record, origin_of(record.data).position);
                too_soon = timeline_after(&series->grid.timeline, ticks);
            }
        } while (cursor_next_in_group(cursor));
    }
    overflow_finish(&overflow, series->out);
}

void thin_interleaved(void *state)
{
    struct series *series = state;
    struct keymap ids = {.value_size = sizeof(wide)};

    while (series_next(series)) {
        size_t known = ids.count, id = keymap_add(&ids, cursor_key(series->cursor));
        wide *too_soon = keymap_value(&ids, id);
        if (id == known || series->last > *too_soon)
            *too_soon = keep_record(series);
        if (id == known && keymap_memory(&ids) > ids_budget(series)) {
            forget_idle(&ids, series->last);
            if (keymap_memory(&ids) > ids_budget(series) / 8 * 7) {
                thin_overflow(series, &ids);
                break;
            }
        }
    }
    keymap_free(&ids);
}
