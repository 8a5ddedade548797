/*
 * The fastest way to read a column of numbers: those of up to eight bytes, such as -1234.50, four
 * at a time in one vector. It gives what decimal_parse_short would, and declines all else.
 */
#ifndef VALUE_TINY_NUMBERS_H
#define VALUE_TINY_NUMBERS_H

#include "sys/bytes.h"
#include "value/number.h"

enum { TINY_NUMBERS = 64, TINY_SIZE = sizeof(uint64_t), DECLINED = -1 };

/* The numbers that give a column no new clue, and read only one way. */
struct number_style {
    char mark;              /* the decimal mark that they may have, or 0 */
    int64_t doubtful_scale; /* 3 if 1,234 might be a whole number, or else DECLINED */
};

INLINE struct number_style number_style_of(const struct value_rules *rules, unsigned known_clues)
{
    const char mark = known_clues & CLUE_POINT ? '.' : ',';

    if (!(known_clues & clue_of_mark(mark)) || (rules->decimal && rules->decimal != mark))
        return (struct number_style){0, DECLINED};
    return (struct number_style){mark, three_places_are_doubtful(rules, mark) ? 3 : DECLINED};
}

/* Fill it with tiny_numbers_set. Then tiny_numbers_read replaces each text with its value. */
struct tiny_numbers {
    union {
        uint64_t texts[TINY_NUMBERS]; /* each with its first byte lowest */
        int64_t digits[TINY_NUMBERS];
    };
    union {
        uint64_t sizes[TINY_NUMBERS];
        int64_t scales[TINY_NUMBERS]; /* or DECLINED */
    };
};

/* Takes padded text. */
INLINE void tiny_numbers_set(struct tiny_numbers *numbers, size_t index, struct text text)
{
    numbers->texts[index] = little_endian(load_word(text.data));
    numbers->sizes[index] = text.size;
}

INLINE void read_four(stripe *text, stripe *size, struct number_style style)
{
    /* Turn "-1.25" into the bytes 0 0 0 0 1 . 2 5, with the last digit highest. */
    const stripe negative = (stripe)((*text & 0xff) == '-'), unused = (64 - 8 * *size) & 63;
    const stripe bytes = ((*text ^ EVERY_BYTE * '0') & ~(negative & 0xff)) << unused;
    const stripe first = ((negative & 0xff) + 1) << unused; /* the first digit's lowest bit */
    const stripe marks =
        (stripe)((stripe_8)bytes == (uint8_t)(style.mark ^ '0')) & -(uint64_t)(style.mark != 0);
    const stripe mark = marks & EVERY_BYTE, has_mark = ~(stripe)(mark == 0);

    /* Close the gap that the mark leaves: 0 0 0 0 0 1 2 5. */
    const stripe whole = ((mark << 8) - 1) & has_mark;
    const stripe ones = (bytes & ~whole) | (bytes << 8 & whole);
    const stripe twos = (stripe)((stripe_16)ones * (10 << 8 | 1) >> 8);
    const stripe fours = (stripe)((stripe_32)twos * (100 << 16 | 1) >> 16);
    const stripe digits = ((stripe)((stripe_32)fours * 10000) & UINT32_MAX) + (fours >> 32);

    /* Count the bytes after the mark. */
    const stripe after = ~whole & has_mark & EVERY_BYTE;
    const stripe scale = (stripe)((stripe_32)(after + (after >> 32)) * 0x01010101 >> 24) & 0xff;

    const stripe wrong = ((stripe)((stripe_8)bytes > 9) & ~marks) | (*size - 1) >> 3 |
                         (mark & ((mark - 1) | first | UINT64_C(1) << 56)) | (stripe)(first == 0) |
                         (stripe)(scale == (uint64_t)style.doubtful_scale);
    *text = (digits ^ negative) - negative;
    *size = scale | ~(stripe)(wrong == 0);
}

INLINE void tiny_numbers_read(struct tiny_numbers *numbers, size_t count, struct number_style style)
{
    assert(count <= TINY_NUMBERS);
    for (size_t i = count; i % 4; i++)
        numbers->texts[i] = numbers->sizes[i] = 0;
    for (size_t i = 0; i < count; i += 4)
        read_four((stripe *)(numbers->texts + i), (stripe *)(numbers->sizes + i), style);
}

#endif
