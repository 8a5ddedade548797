/*
 * One thread's evaluator. It takes a batch a chunk of rows at a time. Each node has a vector with
 * a place for each row of the chunk, and fills the places of just the rows that are asked for.
 */
#ifndef CSVCALC_MACHINE_H
#define CSVCALC_MACHINE_H

#include "csvcalc/expression.h"
#include "key/batch_fields.h"
#include "table/table.h"

/* A few vectors of this length, and the rows' bytes, fit the processor's first cache. */
enum { CHUNK_ROWS = 256 };

typedef uint16_t row_index; /* within a chunk */

/* Some rows of the chunk, in order. */
struct rows {
    const row_index *at;
    size_t count;
};

/* Rows while they are being picked. */
struct selection {
    row_index at[CHUNK_ROWS];
    size_t count;
};

struct vector {
    struct value values[CHUNK_ROWS];
    /* Kept only for a node with several users: which values are known, and for which chunk. */
    bool known[CHUNK_ROWS];
    uint64_t chunk;
    void *memo; /* from allocate: what the function keeps from one row to the next */
};

struct column_state {
    unsigned clues;      /* noted in earlier chunks */
    unsigned told;       /* by tell_unread_clues */
    size_t most_read;    /* how many of the chunk's rows one node has read at once */
    unsigned tiny_pause; /* for so many more readings, tiny numbers are not looked for */
};

struct machine {
    const struct program *program;
    const struct table *table;
    const struct expression *expression; /* the one being evaluated, for messages */

    struct batch *batch;
    size_t first; /* the chunk's first row in the batch */
    uint64_t chunk;
    bool refused[CHUNK_ROWS];
    size_t refusals;  /* in this chunk */
    size_t fatal_row; /* the first whose fault ends the job, or CHUNK_ROWS */

    struct vector **vectors; /* by the node's number; NULL until it is needed */
    struct arena arena;      /* what the chunk's values point to */
    struct buffer scratch;   /* for making one value */
    struct splitter splitter;
    struct column_state *columns;
    size_t findings_seen; /* how many findings the batch had when the chunk began */
    struct matcher *matcher;
};

/* One row's call of a function, whose arguments have been evaluated. */
struct call {
    struct machine *machine;
    const struct node *node;
    row_index row;
};

INLINE struct rows rows_of(const struct selection *selection)
{
    return (struct rows){selection->at, selection->count};
}

INLINE const struct value *values_of(const struct machine *machine, const struct node *node)
{
    return machine->vectors[node->number]->values;
}

INLINE struct value argument(const struct call *call, size_t index)
{
    return values_of(call->machine, call->node->arguments[index])[call->row];
}

INLINE struct text text_argument(const struct call *call, size_t index)
{
    return value_text(argument(call, index));
}

/* For a program that has been checked, on a table of so many columns. */
void machine_start(struct machine *machine, const struct program *program,
                   const struct table *table, size_t columns);
void machine_free(struct machine *machine);

/* Call these around each chunk. Its values last until the end. */
void machine_begin_chunk(struct machine *machine, struct batch *batch, size_t first);
void machine_end_chunk(struct machine *machine);

/* Returns the node's vector. */
const struct value *evaluate(struct machine *machine, const struct node *node, struct rows rows);

/* Leaves in the selection the rows for which a test is true. */
void keep_true(struct machine *machine, const struct node *test, struct selection *selection);

/* The text in machine->scratch, as a value. */
struct value scratch_value(struct machine *machine);

/* Makes the row a bad record, unless it is one already. Returns an empty value to go on with. */
struct value refuse_row(struct machine *machine, row_index row, size_t column, enum fault fault,
                        const char *reason, const char *remedy);

/* refuse_row for a fault of the computation, not of one field. */
struct value refuse_call(const struct call *call, const char *reason, const char *remedy);

#endif
