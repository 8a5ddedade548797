/* Numbers as people write them, read exactly: nothing here rounds. */
#ifndef VALUE_NUMBER_H
#define VALUE_NUMBER_H

#include "value/rules.h"

#include <assert.h>

struct number {
    struct text digits; /* with any group separators and decimal mark among them */
    size_t whole;       /* how many digits stand before the mark */
    size_t fraction;    /* and after it */
    int32_t exponent;
    char mark; /* the decimal mark, or 0 */
    bool negative;
    bool infinite;
    bool bare;       /* spelled -?D+(.D+)? with either mark, and nothing else */
    uint16_t symbol; /* the code point of its currency sign or %, or 0 */
    unsigned clues;
    char narrowed[NARROWED_SIZE]; /* an ASCII copy of full-width digits, to which digits then points
                                   */
};

enum number_context {
    NUMBER_EXPECTED, /* also inf, and long exponents */
    NUMBER_POSSIBLE, /* also "12 kg", but no IP address */
};

enum fault number_parse(struct number *number, const struct value_rules *rules, struct text text,
                        enum number_context context);

/* A number's symbol in UTF-8, for a message. */
struct symbol_name {
    char string[4];
};

struct symbol_name symbol_name(uint16_t symbol);

/* A number such as -12.5 in up to 16 bytes, which is nearly every number. */
struct short_number {
    uint64_t digits; /* four bits each, from the top down */
    unsigned whole, fraction;
    char mark;
    bool negative;
};

INLINE unsigned clue_of_mark(char mark)
{
    return mark == '.' ? CLUE_POINT : mark == ',' ? CLUE_COMMA : 0;
}

/* Whether a number's only separator could be a thousands separator. */
INLINE bool mark_may_group(const struct value_rules *rules, char mark)
{
    return rules->decimal ? mark != rules->decimal : mark == ',' || rules->point_may_group;
}

/* Whether 1.234 or 1,234 reads two ways, when no option gives the mark. */
INLINE bool three_places_are_doubtful(const struct value_rules *rules, char mark)
{
    return mark_may_group(rules, mark) && (rules->settled & CLUES_OF_MARK) != clue_of_mark(mark);
}

/* A mask of the first count digits, at four bits each. */
INLINE uint64_t top_digits(unsigned count)
{
    assert(count >= 1 && count <= 16);
    return UINT64_MAX << (64 - 4 * count);
}

/* The low four bits of each of 16 bytes, the first on top. */
INLINE uint64_t pack_digits(const char *bytes)
{
#ifdef HAVE_SSE2
    __m128i low = _mm_and_si128(_mm_loadu_si128((const void *)bytes), _mm_set1_epi8(0x0f));
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(low, _mm_set1_epi16(0x1001)), 8);
    char packed[16];
    _mm_storeu_si128((void *)packed, _mm_packus_epi16(pairs, pairs));
#else
    char packed[8];
    for (size_t i = 0; i < 8; i++)
        packed[i] = (char)((bytes[2 * i] & 15) << 4 | (bytes[2 * i + 1] & 15));
#endif
    return big_endian(load_word(packed));
}

/* The value of 16 digits of four bits each. */
INLINE uint64_t digits_value(uint64_t digits)
{
    digits -= (digits >> 4 & 0x0f0f0f0f0f0f0f0f) * (16 - 10);
    digits -= (digits >> 8 & 0x00ff00ff00ff00ff) * (256 - 100);
    digits -= (digits >> 16 & 0x0000ffff0000ffff) * (65536 - 10000);
    return (digits >> 32) * 100000000 + (uint32_t)digits;
}

/* The fast path before number_parse, for padded text. It declines all else, and the ambiguous. */
INLINE bool short_number_parse(struct short_number *number, const struct value_rules *rules,
                               struct text text)
{
    bool negative = text.data[0] == '-';
    const char *start = text.data + negative;
    size_t size = text.size - negative;

    if (size - 1 >= 16)
        return false;
    unsigned others = ~bytes_between(start, '0', '9') & (unsigned)low_bits(size);
    uint64_t digits = pack_digits(start) & top_digits((unsigned)size);
    if (!others) {
        *number = (struct short_number){digits, (unsigned)size, 0, 0, negative};
        return true;
    }
    unsigned whole = lowest_bit(others), fraction = (unsigned)size - whole - 1;
    char mark = start[whole];
    if ((others & (others - 1)) || !whole || !fraction || !clue_of_mark(mark))
        return false;
    if (rules->decimal ? mark != rules->decimal
                       : fraction == 3 && whole <= 3 && three_places_are_doubtful(rules, mark))
        return false;
    digits = (digits & top_digits(whole)) | (digits << 4 & ~top_digits(whole));
    *number = (struct short_number){digits, whole, fraction, mark, negative};
    return true;
}

#endif
