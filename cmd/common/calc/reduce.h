/* Rows that go through the sort on their way to an aggregation, with only what it needs of them. */
#ifndef CALC_REDUCE_H
#define CALC_REDUCE_H

#include "calc/trim.h"
#include "key/format.h"
#include "sort/feed_sort.h"

/* One thread's. Free its trimmer at the end. */
struct row_reducer {
    struct packer *packer;
    bool plain_keys;   /* see has_one_plain_key */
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

INLINE struct text text_of_plain_key(struct text key)
{
    return (struct text){key.data + 1, key.size - 2};
}

/* Whether a key is one column with no flags. */
INLINE bool has_one_plain_key(const struct key_spec *keys)
{
    return keys->count == 1 && key_flags_equal(keys->parts, &(struct key_part){0});
}

/*
 * Whether such a key is its value's own bytes, between a head and an end mark. With no times, the
 * record that comes out of the sort then lacks the value, which text_of_plain_key gives.
 */
INLINE bool is_plain_key(struct text key)
{
    return (unsigned char)key.data[0] == HEAD_TEXT &&
           !text_has_between(text_of_plain_key(key), 0, 1);
}

#endif
