/*
 * Spans of bytes, and the word-at-a-time primitives of the per-record paths.
 *
 * The primitives read and write past the end of their spans, by less than PADDING bytes. Every
 * struct buffer has that much slack.
 */
#ifndef LIB_BYTES_H
#define LIB_BYTES_H

#include "lib/symbols.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && !defined(CSVTAPE_PORTABLE)
#define HAVE_SSE2 1
#include <emmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define EVERY_BYTE UINT64_C(0x0101010101010101)

enum { PADDING = 128 };

/* A vector of 16 bytes that may be unaligned. The compiler picks the instructions. */
typedef unsigned char lanes __attribute__((vector_size(16), aligned(1), may_alias));

struct text {
    const char *data;
    size_t size;
};

INLINE size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

INLINE size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

INLINE struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

INLINE struct text text_from(struct text text, size_t offset)
{
    assert(offset <= text.size);
    return (struct text){text.data + offset, text.size - offset};
}

INLINE bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

INLINE bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

INLINE struct text text_trim(struct text text)
{
    while (text.size && is_blank(text.data[0]))
        text = text_from(text, 1);
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

INLINE unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

INLINE unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

/* A mask of the lowest count bits. */
INLINE uint64_t low_bits(size_t count)
{
    assert(count < 64);
    return (UINT64_C(1) << count) - 1;
}

INLINE uint64_t load_word(const char *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

/* Bit i says whether byte i of a word from load_word is zero. */
INLINE unsigned zero_bytes(uint64_t word)
{
    const uint64_t low = EVERY_BYTE * 0x7f;
    uint64_t tops = ~(((word & low) + low) | word | low);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        tops = __builtin_bswap64(tops);
    return (unsigned)((tops >> 7) * 0x0102040810204080 >> 56);
}

/* Bit i says whether lane i, the result of a comparison, is true. */
INLINE unsigned lane_bits(lanes truths)
{
#ifdef HAVE_SSE2
    return (unsigned)_mm_movemask_epi8((__m128i)truths);
#else
    const char *bytes = (const char *)&truths;
    return zero_bytes(~load_word(bytes)) | zero_bytes(~load_word(bytes + 8)) << 8;
#endif
}

/* Bit i of 16 says whether low <= bytes[i] <= high. */
INLINE unsigned bytes_between(const char *bytes, unsigned char low, unsigned char high)
{
    return lane_bits((lanes)(*(const lanes *)bytes - low <= (unsigned char)(high - low)));
}

INLINE bool text_has_between(struct text text, unsigned char low, unsigned char high)
{
    for (; text.size > 16; text = text_from(text, 16))
        if (bytes_between(text.data, low, high))
            return true;
    return (bytes_between(text.data, low, high) & low_bits(text.size)) != 0;
}

#endif
