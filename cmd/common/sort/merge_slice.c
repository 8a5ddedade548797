#include "sort/merge_slice.h"

#include <assert.h>
#include <stdlib.h>

/* A sort buffer's places, less the part of a page that each batch may leave unused. */
enum { MAX_SLICE_ROWS = SORT_BUFFER_PLACES - MAX_MERGE_INPUTS * INPUT_BATCHES * PAGE_ROWS };

static size_t rows_from(const struct slice *slice, const struct slicer *slicer, size_t input)
{
    return slice->ends[input] - slicer->inputs[input].taken;
}

/*
 * The input whose last loaded key is least: no slice can go past that key. Of inputs that tie it is
 * the first, since its unread rows with that key must come before the others'.
 */
static size_t limiting_input(const struct slice *slice, const struct slicer *slicer)
{
    struct text least = {0};
    size_t limiting = 0;

    for (size_t i = 0; i < slicer->count; i++) {
        if (rows_from(slice, slicer, i) == 0)
            continue;
        struct text key = merge_input_key(&slicer->inputs[i], slice->ends[i] - 1);
        if (!least.data || key_compare(key, least) < 0)
            limiting = i, least = key;
    }
    assert(least.data /* some input has a row to take */);
    return limiting;
}

/*
 * Shortens the slice to end with the given number of rows of input number last, and returns its
 * last key. Rows that tie with that key belong to the slice only if their input is an earlier one.
 */
static struct text shorten(struct slice *slice, const struct slicer *slicer, size_t last,
                           size_t rows)
{
    struct text bound =
        merge_input_key(&slicer->inputs[last], slicer->inputs[last].taken + rows - 1);

    slice->rows = slice->size = 0;
    for (size_t i = 0; i < slicer->count; i++) {
        const struct merge_input *input = &slicer->inputs[i];
        uint64_t guess = input->taken + rows;
        slice->ends[i] =
            i == last ? guess : merge_input_seek(input, guess, slice->ends[i], bound, i < last);
        slice->rows += rows_from(slice, slicer, i);
        slice->size += merge_input_size(input, slice->ends[i]);
    }
    return bound;
}

/* The slice's cost in bytes. Tiny rows take more memory in the sort buffer than in the output. */
static size_t weight_of(const struct slice *slice)
{
    return max_size(slice->size, SORT_BUFFER_ROW_MEMORY * slice->rows);
}

/* An input with several rows in the slice, near its middle; slicer->count if there is none. */
static size_t middle_input(const struct slice *slice, const struct slicer *slicer)
{
    size_t middle = slicer->count, passed = 0;

    for (size_t i = 0; i < slicer->count && (middle == slicer->count || passed < slice->rows / 2);
         i++) {
        middle = rows_from(slice, slicer, i) > 1 ? i : middle;
        passed += rows_from(slice, slicer, i);
    }
    return middle;
}

/* Sets the slice's ends, and returns its last key. */
static struct text find_ends(struct slice *slice, struct slicer *slicer)
{
    size_t last = limiting_input(slice, slicer);
    size_t rows = min_size(slicer->reach, rows_from(slice, slicer, last));
    size_t most = min_size(2 * slicer->size, SORT_BUFFER_ROW_MEMORY * MAX_SLICE_ROWS);
    struct text bound = shorten(slice, slicer, last, rows);

    slicer->reach = clamp_size(rows * (most / 2) / (weight_of(slice) + 1), 1, 2 * slicer->reach);
    while (weight_of(slice) > most && (last = middle_input(slice, slicer)) < slicer->count)
        bound = shorten(slice, slicer, last, rows_from(slice, slicer, last) / 2);
    return bound;
}

/*
 * Whether each input's rows come after the previous input's, as when they were cut from a time
 * series. The slice then needs no sorting.
 */
static bool follow_one_another(const struct slice *slice, const struct slicer *slicer)
{
    struct text last = buffer_text(&slicer->bound);

    for (size_t i = 0; i < slicer->count; i++) {
        const struct merge_input *input = &slicer->inputs[i];
        if (rows_from(slice, slicer, i) == 0)
            continue;
        if (key_compare(last, merge_input_key(input, input->taken)) > 0)
            return false;
        last = merge_input_key(input, slice->ends[i] - 1);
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
    sort_buffer_clear(&slice->sort_buffer);
    for (size_t i = 0; i < slicer->count; i++)
        merge_input_add_rows(&slicer->inputs[i], slice->ends[i], &slice->sort_buffer);
}

void slice_sort(struct slice *slice, bool unique)
{
    if (!slice->in_order)
        sort_buffer_sort_from(&slice->sort_buffer, slice->shared);
    if (unique)
        sort_buffer_drop_repeats(&slice->sort_buffer, buffer_text(&slice->before));
}

void slice_free(struct slice *slice)
{
    free(slice->ends);
    sort_buffer_free(&slice->sort_buffer);
    buffer_free(&slice->before);
}
