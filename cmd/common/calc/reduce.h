/* Rows that go through the sort on their way to an aggregation, with only what it needs of them. */
#ifndef CALC_REDUCE_H
#define CALC_REDUCE_H

#include "calc/trim.h"
#include "key/format.h"
#include "sort/feed_sort.h"

/* One thread's. Free its trimmer at the end. */
struct row_reducer {
    struct packer *packer;
    bool plain_keys;   /* see may_be_plain; clear it if a message may quote a record */
    bool wants_fields; /* some result is made of a field's text */
    bool may_be_named; /* set it if a message after the sort may be about the rows in hand */
    struct trimmer trimmer;
};

void row_reducer_start(struct row_reducer *reducer, struct packer *packer,
                       const struct aggregation *aggregation);

/* Packs some rows of the packer's batch. */
void pass_to_sort(struct row_reducer *reducer, const struct row *first, const struct row *end);

/* The row of the packer's cursor, with no line. It is good until the next call. */
struct packed_row reduce_row(struct row_reducer *reducer);

/* Whether keys are at most one column, with no flags. */
INLINE bool may_be_plain(const struct key_spec *keys)
{
    return keys->count == 0 ||
           (keys->count == 1 && key_flags_equal(keys->parts, &(struct key_part){0}));
}

INLINE struct text text_of_plain_key(struct text key)
{
    return (struct text){key.data + 1, key.size - 2};
}

/* Whether such a key is empty, or its value's own bytes between a head and an end mark. */
INLINE bool is_plain_key(struct text key)
{
    return key.size == 0 || ((unsigned char)key.data[0] == HEAD_TEXT &&
                             !text_has_between(text_of_plain_key(key), 0, 1));
}

/*
 * A record with a plain key may come out of the sort without its value, so this appends the value
 * from the key, and a delimiter. False if it must be taken from the record instead.
 */
INLINE bool add_plain_key(struct buffer *out, const struct key_spec *keys,
                          const struct cursor *cursor)
{
    const struct text key = cursor_key(cursor);

    if (!cursor->batch->packed || !may_be_plain(keys) || !is_plain_key(key))
        return false;
    if (key.size)
        add_key_value(out, &cursor->batch->block.dialect, text_of_plain_key(key));
    return true;
}

#endif
