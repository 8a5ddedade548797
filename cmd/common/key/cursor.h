/*
 * A cursor steps through the rows of batches that something else supplies, order-checked if they
 * are to be sorted. What it returns is good until the next step.
 */
#ifndef KEY_CURSOR_H
#define KEY_CURSOR_H

#include "key/batch.h"

struct cursor {
    /* Sets batch, row and end to the next rows, of which there are some. False at the end. */
    bool (*supply)(struct cursor *);
    void *context;
    size_t extra_size;

    const struct batch *batch;
    const struct row *row; /* NULL before the first and after the last */
    const struct row *end;
};

INLINE bool cursor_next_batch(struct cursor *cursor)
{
    if (cursor->supply(cursor))
        return true;
    cursor->row = cursor->end = NULL;
    return false;
}

INLINE bool cursor_next(struct cursor *cursor)
{
    return LIKELY(cursor->row && ++cursor->row < cursor->end) || cursor_next_batch(cursor);
}

INLINE struct text cursor_record(const struct cursor *cursor)
{
    return row_record(cursor->batch, cursor->row);
}

INLINE struct text cursor_key(const struct cursor *cursor)
{
    return row_key(cursor->batch, cursor->row);
}

INLINE struct fields cursor_fields(const struct cursor *cursor, struct splitter *splitter)
{
    return fields_split(splitter, &cursor->batch->block.dialect, cursor_record(cursor));
}

/* Where the record begins in its input. */
INLINE uint64_t cursor_offset(const struct cursor *cursor)
{
    return cursor->batch->block.offset + (cursor->row->start - cursor->batch->block.start);
}

/* What the layout's extract function made of the record. */
INLINE const void *cursor_extra(const struct cursor *cursor)
{
    size_t index = (size_t)(cursor->row - batch_rows(cursor->batch));
    return cursor->batch->extras.data + index * cursor->extra_size;
}

/* Steps on, and says whether the new row has the key of the one before. */
INLINE bool cursor_next_in_group(struct cursor *cursor)
{
    return cursor_next(cursor) && cursor->row->shared == cursor_key(cursor).size;
}

#endif
