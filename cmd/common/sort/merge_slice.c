#include "sort/merge_slice.h"

#include <stdlib.h>

/* What is left of a pile when each batch has begun a page of its own. */
enum { MAX_SLICE_ROWS = SORT_BUFFER_PLACES - MAX_MERGE_INPUTS * TAPE_BATCHES * PAGE_ROWS };

static size_t share_of(const struct slice *slice, const struct slicer *slicer, size_t tape)
{
    return slice->ends[tape] - slicer->tapes[tape].dealt;
}

/* The tape whose rows end first in the order. Earlier tapes have loaded all ties with its last. */
static size_t limiting_tape(const struct slice *slice, const struct slicer *slicer)
{
    struct text least = {0};
    size_t limiting = 0;

    for (size_t i = 0; i < slicer->count; i++) {
        if (share_of(slice, slicer, i) == 0)
            continue;
        struct text key = tape_key(&slicer->tapes[i], slice->ends[i] - 1);
        if (!least.data || key_compare(key, least) < 0)
            limiting = i, least = key;
    }
    return limiting;
}

/* Shortens the slice so that it ends with so many rows of one tape. Returns its last key. */
static struct text shorten(struct slice *slice, const struct slicer *slicer, size_t last,
                           size_t rows)
{
    struct text bound = tape_key(&slicer->tapes[last], slicer->tapes[last].dealt + rows - 1);

    slice->rows = slice->size = 0;
    for (size_t i = 0; i < slicer->count; i++) {
        const struct tape *tape = &slicer->tapes[i];
        uint64_t guess = tape->dealt + rows;
        slice->ends[i] =
            i == last ? guess : tape_seek(tape, guess, slice->ends[i], bound, i < last);
        slice->rows += share_of(slice, slicer, i);
        slice->size += tape_size(tape, slice->ends[i]);
    }
    return bound;
}

/* Tiny rows take more memory in the pile than in the output. */
static size_t weight_of(const struct slice *slice)
{
    return max_size(slice->size, SORT_BUFFER_ROW_MEMORY * slice->rows);
}

/* The tape near the middle of the slice's rows that has several of them; count if none has. */
static size_t middle_tape(const struct slice *slice, const struct slicer *slicer)
{
    size_t middle = slicer->count, passed = 0;

    for (size_t i = 0; i < slicer->count && (middle == slicer->count || passed < slice->rows / 2);
         i++) {
        middle = share_of(slice, slicer, i) > 1 ? i : middle;
        passed += share_of(slice, slicer, i);
    }
    return middle;
}

/* Sets the slice's ends, and returns its last key. */
static struct text find_ends(struct slice *slice, struct slicer *slicer)
{
    size_t last = limiting_tape(slice, slicer);
    size_t rows = min_size(slicer->reach, share_of(slice, slicer, last));
    size_t most = min_size(2 * slicer->size, SORT_BUFFER_ROW_MEMORY * MAX_SLICE_ROWS);
    struct text bound = shorten(slice, slicer, last, rows);

    slicer->reach = clamp_size(rows * (most / 2) / (weight_of(slice) + 1), 1, 2 * slicer->reach);
    while (weight_of(slice) > most && (last = middle_tape(slice, slicer)) < slicer->count)
        bound = shorten(slice, slicer, last, share_of(slice, slicer, last) / 2);
    return bound;
}

/* Whether the tapes' shares need only be joined, as when the inputs were cut from a time series. */
static bool follow_one_another(const struct slice *slice, const struct slicer *slicer)
{
    struct text last = buffer_text(&slicer->bound);

    for (size_t i = 0; i < slicer->count; i++) {
        const struct tape *tape = &slicer->tapes[i];
        if (share_of(slice, slicer, i) == 0)
            continue;
        if (key_compare(last, tape_key(tape, tape->dealt)) > 0)
            return false;
        last = tape_key(tape, slice->ends[i] - 1);
    }
    return true;
}

void slice_cut(struct slice *slice, struct slicer *slicer)
{
    struct text before = buffer_text(&slicer->bound), bound = find_ends(slice, slicer);

    slice->in_order = follow_one_another(slice, slicer);
    slice->shared = common_prefix(before.data, bound.data, min_size(before.size, bound.size));
    buffer_set(&slice->before, before);
    buffer_set(&slicer->bound, bound);
    sort_buffer_clear(&slice->pile);
    for (size_t i = 0; i < slicer->count; i++)
        tape_deal(&slicer->tapes[i], slice->ends[i], &slice->pile);
}

void slice_sort(struct slice *slice, bool unique)
{
    if (!slice->in_order)
        sort_buffer_sort_from(&slice->pile, slice->shared);
    if (unique)
        sort_buffer_drop_repeats(&slice->pile, buffer_text(&slice->before));
}

void slice_free(struct slice *slice)
{
    free(slice->ends);
    sort_buffer_free(&slice->pile);
    buffer_free(&slice->before);
}
