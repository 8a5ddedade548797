/*
 * One input of a merge: a ring of parsed batches. Rows and batches are numbered from the start of
 * the input, and batch n lies in batches[n % INPUT_BATCHES]. A row goes through these stages:
 *
 *     loaded     its batch is parsed and checked       merge_input_read, merge_input_extend
 *     taken      it is in a slice, which is unwritten  merge_input_add_rows, merge_input_advance
 *     released   its batch may be used again           merge_input_release
 */
#ifndef SORT_MERGE_INPUT_H
#define SORT_MERGE_INPUT_H

#include "sort/sort_buffer.h"
#include "table/table.h"

/* With its rows and keys a batch takes up to three times block_size. The reader has one block. */
enum { INPUT_BATCHES = 3, BLOCKS_PER_INPUT = 3 * INPUT_BATCHES + 1 };

struct merge_input {
    struct reader *reader;
    size_t block_size; /* how many bytes to read for a batch */
    struct batch batches[INPUT_BATCHES];
    uint64_t first_rows[INPUT_BATCHES]; /* the number of each batch's first row */
    uint64_t oldest;                    /* the first batch that is not released */
    uint64_t front;                     /* the first batch with rows that are not taken */
    uint64_t next;                      /* the batch to be loaded next */
    uint64_t taken, loaded;             /* how many rows have got that far */
    size_t held;            /* the bytes of records in the batches that are not released */
    size_t memory;          /* all the bytes that it held after the last load, with keys and rows */
    struct buffer last_key; /* of the last batch, to check the order of the next */
    bool loading;           /* a thread is in merge_input_read */
    bool ended;
};

/* Whether another batch may be loaded now. A long record takes the room of several batches. */
INLINE bool merge_input_has_room(const struct merge_input *input)
{
    return !input->ended && !input->loading && input->next - input->oldest < INPUT_BATCHES &&
           input->held <= (INPUT_BATCHES - 1) * input->block_size;
}

/* Whether merge_input_read has bytes to begin with, and need not wait for a pipe's writer. */
INLINE bool merge_input_is_ready(const struct merge_input *input)
{
    return !input->reader->stalled || !input->reader->stalled(input->reader->context);
}

/* Reads and checks the next batch, while other threads use the earlier ones. False at the end. */
bool merge_input_read(struct merge_input *input, struct table *table, struct parser *parser);

/* Makes the rows that merge_input_read has just read available. */
void merge_input_extend(struct merge_input *input);

/* Notes that the rows before this one have been taken. */
void merge_input_advance(struct merge_input *input, uint64_t row);

/* Releases the batches that lie wholly before this row. */
void merge_input_release(struct merge_input *input, uint64_t row);

/*
 * The next four work on rows that are loaded and not yet taken. Another thread may load or release
 * batches meanwhile.
 */
struct text merge_input_key(const struct merge_input *input, uint64_t row);

/*
 * The first row before end whose key is at least bound, or with past_ties, above bound. If there is
 * none, end. The search is quickest if the row is near guess.
 */
uint64_t merge_input_seek(const struct merge_input *input, uint64_t guess, uint64_t end,
                          struct text bound, bool past_ties);

/* The bytes of the records from the first that is not taken up to end. */
size_t merge_input_size(const struct merge_input *input, uint64_t end);

/* Adds the rows from the first that is not taken up to end to a sort buffer. */
void merge_input_add_rows(const struct merge_input *input, uint64_t end,
                          struct sort_buffer *buffer);

void merge_input_free(struct merge_input *input);

#endif
