/* Text as UTF-8. A byte that is no part of a valid character counts as a character of its own. */
#ifndef CSVCALC_CHARACTERS_H
#define CSVCALC_CHARACTERS_H

#include "sys/bytes.h"

struct character {
    int32_t code; /* negative for such a byte */
    size_t size;
};

INLINE bool continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The first one of a text that is not empty. */
struct character first_character(struct text text);

/* These two take padded text. skip_characters stops at the text's end. */
size_t count_characters(struct text text);
struct text skip_characters(struct text text, uint64_t count);

/* How many columns of a terminal it takes. */
size_t display_width(struct text text);

#endif
