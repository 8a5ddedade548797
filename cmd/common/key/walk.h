/*
 * Finds the parts of an encoded key again. Each is a head byte, a value and perhaps a spelling,
 * which is what keeps equal values such as 7 and 007 apart in an unflagged column.
 */
#ifndef KEY_WALK_H
#define KEY_WALK_H

#include "key/encode.h"

/* Skip functions for struct key_type_row: without spellings, and with one after all but text. */
const unsigned char *key_skip_value(const unsigned char *key, unsigned char flip,
                                    const unsigned char **spelling);
const unsigned char *key_skip_spelled(const unsigned char *key, unsigned char flip,
                                      const unsigned char **spelling);

/* Returns the end of what key_put_spelling wrote. */
const unsigned char *key_skip_spelling(const unsigned char *spelling, unsigned char flip);

/* If the key's byte at offset at is in the spelling of an unflagged part, that part; else NULL. */
const struct key_part *key_spelling_at(const struct key_spec *spec, struct text key, size_t at);

/* A cheap test before key_spelling_at: false if the first head shows that it would give NULL. */
INLINE bool key_may_be_spelling_at(const struct key_spec *spec, struct text key, size_t at)
{
    size_t head = (unsigned char)key.data[0];

    if (head >= HEAD_TEXT)
        return spec->count > 1;
    if (head > HEAD_UNDER_ONE && head < HEAD_HUGE) /* its whole digits take half a byte each */
        return at >= 2 + (head - HEAD_UNDER_ONE) / 2;
    return head < HEAD_TIME || at > INSTANT_BYTES;
}

/* The start of the key, up to the first spelling in it. */
struct text key_before_spelling(const struct key_spec *spec, struct text key);

/* Offsets in a key. Only the spelling of an unflagged part lies between value_end and end. */
struct key_span {
    size_t start, value_end, end;
};

struct key_span key_span_at(const struct key_part *part, struct text key, size_t start);

bool key_has_empty_part(const struct key_spec *spec, struct text key);

#endif
