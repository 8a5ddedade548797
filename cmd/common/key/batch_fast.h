/*
 * The fast way into a batch, for usual records: those that can give no finding, and whose values
 * all have fast exits. Any other record is left to batch.c, which would give the same row.
 */
#ifndef KEY_BATCH_FAST_H
#define KEY_BATCH_FAST_H

#include "key/batch.h"

enum { USUAL_PARTS = 12 };

/* What a usual record is like, from now until the end of a scan. */
struct usual {
    bool possible, whole_record;
    bool filled; /* it must be seen to be more than bare delimiters */
    char delimiter;
    size_t least_fields, more_fields;
    struct value_rules rules;
    size_t count;
    struct usual_part {
        size_t column;
        uint64_t flip;
        enum key_route route;
        bool commonest; /* unflagged and ascending */
        unsigned news;  /* the clues that its column has not given yet */
    } parts[USUAL_PARTS];
};

/* The records of the parser's last scan that are still to be added. */
struct window {
    const char *base;
    size_t done, records;
    size_t key_bytes; /* stop when the batch has so many */
};

struct usual usual_describe(const struct parser *parser);

/* Goes on while the records are usual and their keys have room. Returns the new window.done. */
size_t usual_add(struct parser *parser, const struct usual *usual, const struct window *window);

/* Calls the layout's extract function, once the record's key is the batch's last. */
INLINE bool parser_extract(struct parser *parser, const struct fields *fields)
{
    const struct layout *layout = parser->layout;
    struct buffer *extras = &parser->batch->extras;
    char *extra = extras->data + extras->size;

    prefetch_for_writing(extra + 2048);
    bool kept = layout->extract(layout->context, parser, fields, extra);
    extras->size += kept ? layout->extra_size : 0;
    return kept;
}

#endif
