/*
 * The fast path into a batch. It takes the records of a plain shape that give no fault and no new
 * clue. batch.c does the others, and would give the same
 * rows for these.
 */
#ifndef KEY_BATCH_FAST_H
#define KEY_BATCH_FAST_H

#include "key/batch.h"

#include <assert.h>

enum { MOST_FAST_PARTS = 12 };

/* What the fast path needs to know. It holds for the records of one scan. */
struct fast_plan {
    bool possible, whole_record;
    bool general;       /* some part has no fast encoder */
    bool drop_unfilled; /* as in the layout */
    char delimiter;
    size_t least_fields,
        spare_fields; /* a record must have least_fields, and may have spare_fields more */
    struct header_probe header_probe;
    struct value_rules rules;
    size_t count; /* of parts */
    struct fast_part {
        size_t column;
        uint64_t flip; /* all ones if descending */
        enum key_fast_path path;
        bool unflagged;     /* and so ascending */
        unsigned new_clues; /* the clues that its column has not given yet */
    } parts[MOST_FAST_PARTS];
};

/* The records of the parser's last scan that are still to be added. */
struct window {
    const char *base; /* where the scan began */
    size_t done, records;
    size_t key_bytes;  /* stop when the batch has so many */
    size_t even_width; /* of an even scan (see even_fields), or 0 */
};

struct fast_plan fast_plan_for(const struct parser *parser);

/* For the scan that began at base: a window's even_width. */
size_t even_width_of(const struct fast_plan *plan, const struct scan *scan, const char *base);

/* Adds records until it declines one or the keys run out of room. Returns the new window.done. */
size_t batch_add_fast(struct parser *parser, const struct fast_plan *plan,
                      const struct window *window);

/* Calls the layout's extract function, once the record's key is the batch's last. */
INLINE bool parser_extract(struct parser *parser, const struct fields *fields)
{
    const struct layout *layout = parser->layout;
    struct buffer *extras = &parser->batch->extras;
    char *extra = extras->data + extras->size;

    assert(extras->size + layout->extra_size <= extras->capacity);
    prefetch_for_writing(extra + 2048);
    bool kept = layout->extract(layout->context, parser, fields, extra);
    extras->size += kept ? layout->extra_size : 0;
    return kept;
}

#endif
