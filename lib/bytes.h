/*
 * Spans of bytes, and the word-at-a-time primitives of the per-record paths.
 *
 * The primitives read and write past the end of their spans, by less than PADDING bytes. Every
 * struct buffer has that much slack.
 */
#ifndef LIB_BYTES_H
#define LIB_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && !defined(CSVTAPE_PORTABLE)
#define HAVE_SSE2 1
#include <emmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define EVERY_BYTE UINT64_C(0x0101010101010101)

enum { PADDING = 128 };

/* A gap in a struct, between what threads read for each record and what another writes as often. */
#define CACHE_GAP(name) char name[128]

/* Vectors at any address, which the compiler puts in whatever registers the processor has. */
typedef unsigned char lanes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t stripe __attribute__((vector_size(32), aligned(1), may_alias));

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

INLINE size_t clamp_size(size_t value, size_t low, size_t high)
{
    return max_size(low, min_size(value, high));
}

INLINE struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

INLINE struct text text_from(struct text text, size_t offset)
{
    return (struct text){text.data + offset, text.size - offset};
}

INLINE bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

INLINE bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

INLINE bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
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

/* Compilers emit this only when told that the processor has it, though at worst it is ignored. */
INLINE void prefetch_for_writing(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

INLINE unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

INLINE unsigned leading_zeros(uint64_t bits)
{
    return (unsigned)__builtin_clzll(bits);
}

INLINE unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

/* count is below 64. */
INLINE uint64_t low_bits(size_t count)
{
    return (UINT64_C(1) << count) - 1;
}

/* Big-endian words compare as their bytes do. */
INLINE uint64_t big_endian(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

INLINE uint64_t load_word(const char *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

INLINE void store_word(char *to, uint64_t word)
{
    memcpy(to, &word, sizeof word);
}

/* Bit i says whether byte i of a word from load_word is zero. */
INLINE unsigned zero_bytes(uint64_t word)
{
    const uint64_t low = EVERY_BYTE * 0x7f;
    uint64_t tops = ~(((word & low) + low) | word | low);
    return (unsigned)((__builtin_bswap64(big_endian(tops)) >> 7) * 0x0102040810204080 >> 56);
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

/* The same, with bounds of its own for each byte. */
INLINE unsigned bytes_within(const char *bytes, const char *lows, const char *highs)
{
    lanes low = *(const lanes *)lows;
    return lane_bits((lanes)(*(const lanes *)bytes - low <= *(const lanes *)highs - low));
}

/* Bit i of 16 says whether a[i] == b[i]. */
INLINE unsigned bytes_same(const char *a, const char *b)
{
    return lane_bits((lanes)(*(const lanes *)a == *(const lanes *)b));
}

INLINE bool text_has_between(struct text text, unsigned char low, unsigned char high)
{
    for (; text.size > 16; text = text_from(text, 16))
        if (bytes_between(text.data, low, high))
            return true;
    return (bytes_between(text.data, low, high) & low_bits(text.size)) != 0;
}

/* How many leading bytes a and b share, up to limit. */
INLINE size_t common_prefix(const char *a, const char *b, size_t limit)
{
    for (size_t at = 0;; at += 32) {
        uint32_t differ =
            ~(bytes_same(a + at, b + at) | bytes_same(a + at + 16, b + at + 16) << 16);
        if (differ || at + 32 >= limit)
            return min_size(at + lowest_bit(differ | UINT64_C(1) << 32), limit);
    }
}

/* text_equal for padded texts. */
INLINE bool padded_equal(struct text a, struct text b)
{
    return a.size == b.size && common_prefix(a.data, b.data, a.size) == a.size;
}

/* 32 bytes, of which the first count are all ones and the rest zeros. */
INLINE const char *leading_ones(size_t count)
{
    static const uint64_t ramp[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return (const char *)ramp + 32 - min_size(count, 32);
}

INLINE void copy_64(char *to, const char *from)
{
    stripe low = *(const stripe *)from, high = *(const stripe *)(from + 32);

    *(stripe *)to = low;
    *(stripe *)(to + 32) = high;
}

/* memcpy in fixed steps, which a short record takes without a mispredicted branch. */
INLINE char *copy_padded(char *to, struct text text)
{
    size_t at = 0;
    do {
        copy_64(to + at, text.data + at);
        at += 64;
    } while (at < text.size);
    return to + text.size;
}

#endif
