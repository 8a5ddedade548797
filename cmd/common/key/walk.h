/* Finding the parts of an encoded key again. */
#ifndef KEY_WALK_H
#define KEY_WALK_H

#include "key/encode.h"

enum { INSTANT_BYTES = 9 };

/* The unflagged part in whose spelling byte number at lies, or NULL. */
const struct key_part *key_spelling_at(const struct key_spec *spec, struct text key, size_t at);

/* The fast exit before key_spelling_at: false if the first part's head alone rules that out. */
INLINE bool key_may_be_spelling_at(const struct key_spec *spec, struct text key, size_t at)
{
    size_t head = (unsigned char)key.data[0];

    if (head >= HEAD_TEXT)
        return spec->count > 1;
    if (head > HEAD_UNDER_ONE && head < HEAD_HUGE) /* its whole digits take half a byte each */
        return at >= 2 + (head - HEAD_UNDER_ONE) / 2;
    return head != HEAD_TIME || at > INSTANT_BYTES;
}

/* The start of the key, up to the first spelling in it. */
struct text key_before_spelling(const struct key_spec *spec, struct text key);

bool key_has_empty_part(const struct key_spec *spec, struct text key);

#endif
