/* One input of a merge: a ring of parsed batches. Rows are numbered from the start. */
#ifndef SORT_MERGE_INPUT_H
#define SORT_MERGE_INPUT_H

#include "sort/sort_buffer.h"
#include "table/table.h"

/* A batch takes up to three times its block, and a reader one block more. */
enum { TAPE_BATCHES = 3, BLOCKS_PER_TAPE = 3 * TAPE_BATCHES + 1 };

struct tape {
    struct reader *reader;
    size_t block_size;
    struct batch batches[TAPE_BATCHES];
    uint64_t firsts[TAPE_BATCHES]; /* the number of each batch's first row */
    uint64_t oldest, front, next;  /* batches: the first in use, with rows to deal, and to come */
    uint64_t dealt, loaded;        /* rows */
    size_t held;                   /* bytes, in the batches in use */
    size_t memory;                 /* all that it took when it was last loaded */
    struct buffer last_key;
    bool loading, ended;
};

/* A long record takes the room of several batches. */
INLINE bool tape_has_room(const struct tape *tape)
{
    return !tape->ended && !tape->loading && tape->next - tape->oldest < TAPE_BATCHES &&
           tape->held <= (TAPE_BATCHES - 1) * tape->block_size;
}

/* Whether tape_read has bytes to begin with, and need not wait for a pipe's writer. */
INLINE bool tape_is_ready(const struct tape *tape)
{
    return !tape->reader->stalled || !tape->reader->stalled(tape->reader->context);
}

/* Reads and checks the next batch, while other threads use the earlier ones. False at the end. */
bool tape_read(struct tape *tape, struct table *table, struct parser *parser);

/* Makes the rows of that batch available. */
void tape_extend(struct tape *tape);

/* Notes that the rows before this one have been dealt. */
void tape_advance(struct tape *tape, uint64_t row);

/* Lets the batches be used again that have only rows before this one. */
void tape_release(struct tape *tape, uint64_t row);

/* The rest take rows that are loaded and not yet dealt, and may run beside a load or a release. */
struct text tape_key(const struct tape *tape, uint64_t row);

/* The first row up to end whose key is above bound, or equal to it unless ties are to be passed. */
uint64_t tape_seek(const struct tape *tape, uint64_t guess, uint64_t end, struct text bound,
                   bool past_ties);

/* The bytes of the records before end that are not yet dealt. */
size_t tape_size(const struct tape *tape, uint64_t end);

/* Adds those rows to the pile. */
void tape_deal(const struct tape *tape, uint64_t end, struct sort_buffer *pile);

void tape_free(struct tape *tape);

#endif
