#include "sort/merge_input.h"

#include "key/order.h"
#include "table/diagnose.h"

enum { LEAST_USUAL_RECORD = 24 };

/* Gives back what a long record made it take. */
static void empty(struct batch *batch, size_t block_size)
{
    buffer_reset(&batch->data, block_size);
    buffer_reset(&batch->keys, block_size);
    batch_clear(batch);
}

bool tape_read(struct tape *tape, struct table *table, struct parser *parser)
{
    const size_t size = tape->block_size;
    struct batch *batch = &tape->batches[tape->next % TAPE_BATCHES];

    do {
        empty(batch, size);
        if (!read_block(tape->reader, &parser->splitter.scan, &batch->data, size, &batch->block))
            return false;
        size_t parsed =
            batch_parse(batch, parser, 0, (struct batch_limits){size / LEAST_USUAL_RECORD, size});
        size_t in_order = order_across(&tape->last_key, batch) ? order_within(batch) : 0;
        const struct row *stray = in_order < batch->count ? batch_rows(batch) + in_order : NULL;
        settle_findings(table, batch, stray ? stray->start + 1 : SIZE_MAX);
        if (stray)
            complain_of_disorder(table, batch, stray, STATUS_TROUBLE);
        reader_unread(tape->reader, &batch->data, &batch->block, parsed);
    } while (batch->count == 0);

    return true;
}

void tape_extend(struct tape *tape)
{
    size_t slot = tape->next++ % TAPE_BATCHES;

    tape->firsts[slot] = tape->loaded;
    tape->loaded += tape->batches[slot].count;
    tape->held += tape->batches[slot].data.size;
    tape->memory = tape->last_key.size + tape->reader->ahead.size;
    for (const struct batch *each = tape->batches; each < tape->batches + TAPE_BATCHES; each++)
        tape->memory += each->data.size + each->keys.size + each->rows.size;
}

/* Some rows of one batch. */
struct stretch {
    const struct batch *batch;
    size_t first, count;
};

/* From the row to end, or to the end of its batch. */
static struct stretch stretch_at(const struct tape *tape, uint64_t row, uint64_t end)
{
    for (uint64_t number = tape->front;; number++) {
        const struct batch *batch = &tape->batches[number % TAPE_BATCHES];
        size_t first = row - tape->firsts[number % TAPE_BATCHES];
        if (first < batch->count)
            return (struct stretch){batch, first, min_size(end - row, batch->count - first)};
    }
}

/* The first batch from number on that does not end before the row. */
static uint64_t batch_from(const struct tape *tape, uint64_t number, uint64_t row)
{
    while (number < tape->next &&
           tape->firsts[number % TAPE_BATCHES] + tape->batches[number % TAPE_BATCHES].count <= row)
        number++;
    return number;
}

void tape_advance(struct tape *tape, uint64_t row)
{
    tape->dealt = row;
    tape->front = batch_from(tape, tape->front, row);
}

void tape_release(struct tape *tape, uint64_t row)
{
    for (uint64_t kept = batch_from(tape, tape->oldest, row); tape->oldest < kept; tape->oldest++) {
        struct batch *batch = &tape->batches[tape->oldest % TAPE_BATCHES];
        tape->held -= batch->data.size;
        empty(batch, tape->block_size);
    }
}

struct text tape_key(const struct tape *tape, uint64_t row)
{
    struct stretch stretch = stretch_at(tape, row, row);
    return row_key(stretch.batch, batch_rows(stretch.batch) + stretch.first);
}

static void fetch_span(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const char *)start + at, 0, 2);
}

/* Rows were parsed long before their turn. Fetched all at once, they cost one wait for memory. */
static void fetch_keys(const struct tape *tape, uint64_t end)
{
    for (uint64_t row = tape->dealt; row < end;) {
        struct stretch stretch = stretch_at(tape, row, end);
        const struct batch *batch = stretch.batch;
        const struct row *first = batch_rows(batch) + stretch.first;
        fetch_span(first, stretch.count * sizeof *first);
        fetch_span(batch->keys.data + (stretch.first ? first->key : 0),
                   batch->keys.size * stretch.count / batch->count);
        row += stretch.count;
    }
}

/* A tape often has nothing to give. If it has, the search strides outwards from the guess. */
uint64_t tape_seek(const struct tape *tape, uint64_t guess, uint64_t end, struct text bound,
                   bool past_ties)
{
    uint64_t low = tape->dealt, high = end, step = 4;

    for (uint64_t probe = low; low < high; step *= 2) {
        if (key_compare(tape_key(tape, probe), bound) < (int)past_ties)
            low = probe + 1;
        else
            high = probe;
        if (probe == tape->dealt && low > probe)
            fetch_keys(tape, min_size(guess + (guess - probe) / 4, end));
        probe = probe == tape->dealt ? guess
                : probe < low        ? probe + step
                                     : probe - min_size(probe, step);
        if (probe < low || probe >= high)
            probe = low + (high - low) / 2;
    }
    return low;
}

size_t tape_size(const struct tape *tape, uint64_t end)
{
    size_t size = 0;

    for (uint64_t row = tape->dealt; row < end;) {
        struct stretch stretch = stretch_at(tape, row, end);
        const struct row *first = batch_rows(stretch.batch) + stretch.first;
        size += first[stretch.count - 1].start + first[stretch.count - 1].size - first->start;
        row += stretch.count;
    }
    return size;
}

void tape_deal(const struct tape *tape, uint64_t end, struct sort_buffer *pile)
{
    for (uint64_t row = tape->dealt; row < end;) {
        struct stretch stretch = stretch_at(tape, row, end);
        sort_buffer_add(pile, stretch.batch, stretch.first, stretch.count);
        row += stretch.count;
    }
}

void tape_free(struct tape *tape)
{
    for (size_t i = 0; i < TAPE_BATCHES; i++)
        batch_free(&tape->batches[i]);
    buffer_free(&tape->last_key);
    reader_free(tape->reader);
    tape->memory = 0;
}
