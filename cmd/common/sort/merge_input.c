#include "sort/merge_input.h"

#include "key/order.h"
#include "key/packed.h"
#include "table/diagnose.h"
#include "table/disorder.h"
#include "table/input.h"

#include <assert.h>

/* A batch has at most as many rows as records of this size would give, to bound its memory. */
enum { SHORT_RECORD = 24 };

/* Empties the batch, and frees the extra memory that a long record made it take. */
static void empty(struct batch *batch, size_t block_size)
{
    buffer_reset(&batch->data, block_size);
    buffer_reset(&batch->keys, block_size);
    batch_clear(batch);
}

/* This process has sorted them itself, so their order needs no check. */
static bool read_packed(struct merge_input *input, const struct packing *packing,
                        struct batch *batch)
{
    empty(batch, input->block_size);
    return packed_read(input->reader, batch, packing, input->block_size);
}

bool merge_input_read(struct merge_input *input, struct table *table, struct parser *parser)
{
    const size_t size = input->block_size;
    struct batch *batch = &input->batches[input->next % INPUT_BATCHES];

    assert(input->loading);
    if (table->packing)
        return read_packed(input, table->packing, batch);
    do {
        empty(batch, size);
        if (!read_block(input->reader, &parser->splitter.scan, &batch->data, size, &batch->block))
            return false;
        size_t parsed =
            batch_parse(batch, parser, 0, (struct batch_limits){size / SHORT_RECORD, size});
        size_t in_order = order_across(&input->last_key, batch) ? order_within(batch) : 0;
        const struct row *misplaced = in_order < batch->count ? batch_rows(batch) + in_order : NULL;
        settle_findings(table, batch, misplaced ? misplaced->start + 1 : SIZE_MAX);
        if (misplaced)
            complain_of_disorder(table, batch, misplaced, STATUS_TROUBLE);
        unread_block(input->reader, &batch->data, &batch->block, parsed);
    } while (batch->count == 0);

    return true;
}

void merge_input_extend(struct merge_input *input)
{
    size_t slot = input->next++ % INPUT_BATCHES;

    assert(input->next - input->oldest <= INPUT_BATCHES);
    input->first_rows[slot] = input->loaded;
    input->loaded += input->batches[slot].count;
    input->held += input->batches[slot].data.size;
    input->memory = input->last_key.size + input->reader->ahead.size;
    for (const struct batch *each = input->batches; each < input->batches + INPUT_BATCHES; each++)
        input->memory += each->data.size + each->keys.size + each->rows.size;
}

/* Some rows of one batch. */
struct stretch {
    const struct batch *batch;
    size_t first, count;
};

/* The rows from this one up to end, or up to the end of its batch if that comes first. */
static struct stretch stretch_at(const struct merge_input *input, uint64_t row, uint64_t end)
{
    assert(row >= input->taken);
    for (uint64_t number = input->front;; number++) {
        const struct batch *batch = &input->batches[number % INPUT_BATCHES];
        size_t first = row - input->first_rows[number % INPUT_BATCHES];
        if (first < batch->count)
            return (struct stretch){batch, first, min_size(end - row, batch->count - first)};
    }
}

/* The first batch from number on that does not end before the row. */
static uint64_t batch_from(const struct merge_input *input, uint64_t number, uint64_t row)
{
    while (number < input->next && input->first_rows[number % INPUT_BATCHES] +
                                           input->batches[number % INPUT_BATCHES].count <=
                                       row)
        number++;
    return number;
}

void merge_input_advance(struct merge_input *input, uint64_t row)
{
    assert(input->taken <= row && row <= input->loaded);
    input->taken = row;
    input->front = batch_from(input, input->front, row);
}

void merge_input_release(struct merge_input *input, uint64_t row)
{
    assert(row <= input->taken);
    for (uint64_t kept = batch_from(input, input->oldest, row); input->oldest < kept;
         input->oldest++) {
        struct batch *batch = &input->batches[input->oldest % INPUT_BATCHES];
        input->held -= batch->data.size;
        empty(batch, input->block_size);
    }
}

struct text merge_input_key(const struct merge_input *input, uint64_t row)
{
    struct stretch stretch = stretch_at(input, row, row);
    return row_key(stretch.batch, batch_rows(stretch.batch) + stretch.first);
}

static void fetch_span(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const char *)start + at, 0, 2);
}

/* Rows have left the cache since they were parsed. Prefetched together, they cost one wait. */
static void fetch_keys(const struct merge_input *input, uint64_t end)
{
    for (uint64_t row = input->taken; row < end;) {
        struct stretch stretch = stretch_at(input, row, end);
        const struct batch *batch = stretch.batch;
        const struct row *first = batch_rows(batch) + stretch.first;
        fetch_span(first, stretch.count * sizeof *first);
        fetch_span(batch->keys.data + (stretch.first ? first->key : 0),
                   batch->keys.size * stretch.count / batch->count);
        row += stretch.count;
    }
}

/*
 * An input often has no row below the bound, so the first probe is its first row. The second is the
 * guess. Later probes stride away from that in doubling steps, and bisect once they overshoot.
 */
uint64_t merge_input_seek(const struct merge_input *input, uint64_t guess, uint64_t end,
                          struct text bound, bool past_ties)
{
    uint64_t low = input->taken, high = end, step = 4;

    for (uint64_t probe = low; low < high; step *= 2) {
        if (key_compare(merge_input_key(input, probe), bound) < (int)past_ties)
            low = probe + 1;
        else
            high = probe;
        if (probe == input->taken && low > probe)
            fetch_keys(input, min_size(guess + (guess - probe) / 4, end));
        probe = probe == input->taken ? guess
                : probe < low         ? probe + step
                                      : probe - min_size(probe, step);
        if (probe < low || probe >= high)
            probe = low + (high - low) / 2;
    }
    return low;
}

size_t merge_input_size(const struct merge_input *input, uint64_t end)
{
    size_t size = 0;

    for (uint64_t row = input->taken; row < end;) {
        struct stretch stretch = stretch_at(input, row, end);
        const struct row *first = batch_rows(stretch.batch) + stretch.first;
        size += first[stretch.count - 1].start + first[stretch.count - 1].size - first->start;
        row += stretch.count;
    }
    return size;
}

void merge_input_add_rows(const struct merge_input *input, uint64_t end, struct sort_buffer *buffer)
{
    for (uint64_t row = input->taken; row < end;) {
        struct stretch stretch = stretch_at(input, row, end);
        sort_buffer_add(buffer, stretch.batch, stretch.first, stretch.count);
        row += stretch.count;
    }
}

void merge_input_free(struct merge_input *input)
{
    for (size_t i = 0; i < INPUT_BATCHES; i++)
        batch_free(&input->batches[i]);
    buffer_free(&input->last_key);
    reader_free(input->reader);
    input->memory = 0;
}
