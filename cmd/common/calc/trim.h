/* Empties the fields of a record that an aggregation does not need, before it is sorted. */
#ifndef CALC_TRIM_H
#define CALC_TRIM_H

#include "calc/aggregate.h"
#include "key/format.h"
#include "key/packed.h"

/* One thread's. */
struct trimmer {
    const struct aggregation *aggregation;
    size_t samples_offset; /* in a row's extras */
    bool key_alone;        /* no other column is kept, so a row may need no record */
    struct buffer kept;    /* a bool for each column, up to the last that is kept */
    struct buffer marks, starts, record, extra;
    struct splitter splitter;
};

/* It keeps the keys, and the columns whose text an aggregate uses. */
void trimmer_start(struct trimmer *trimmer, const struct aggregation *aggregation,
                   size_t samples_offset);
void trimmer_start_keyless(struct trimmer *trimmer, const struct aggregation *aggregation,
                           size_t samples_offset);
void trimmer_keep(struct trimmer *trimmer, size_t column);

/* A row that is left with no record has one value for a key, which this reads back. */
INLINE struct text text_of_plain_key(struct text key)
{
    return (struct text){key.data + 1, key.size - 2};
}

/* Whether an unflagged key is its value's own bytes, between a head and an end mark. */
INLINE bool is_plain_key(struct text key)
{
    return (unsigned char)key.data[0] == HEAD_TEXT &&
           !text_has_between(text_of_plain_key(key), 0, 1);
}

/* Whether a row with this key needs no record. */
INLINE bool key_is_enough(const struct trimmer *trimmer, struct text key)
{
    return trimmer->key_alone && is_plain_key(key);
}

/* Points the row to a trimmed record and matching extras, which are good until the next call. */
void trim_row(struct trimmer *trimmer, struct packed_row *row);
void trimmer_free(struct trimmer *trimmer);

#endif
