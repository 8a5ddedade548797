/*
 * What the tools add to the library's spans and buffers: tests of single bytes, and fast ways to
 * compare and copy. Like those of lib/bytes.h, these may reach up to PADDING bytes past a span.
 */
#ifndef SYS_BYTES_H
#define SYS_BYTES_H

#include "lib/buffer.h"

#define COLD __attribute__((cold, noinline))

/* Keeps the members before and after it in separate cache lines, to prevent false sharing. */
#define CACHE_GAP(name) char name[128]

/* A vector of 32 bytes that may be unaligned. */
typedef uint64_t stripe __attribute__((vector_size(32), aligned(1), may_alias));

/* A stripe, divided in other ways. A comparison of two gives all ones where it is true. */
typedef uint8_t stripe_8 __attribute__((vector_size(sizeof(stripe))));
typedef uint16_t stripe_16 __attribute__((vector_size(sizeof(stripe))));
typedef uint32_t stripe_32 __attribute__((vector_size(sizeof(stripe))));

INLINE size_t clamp_size(size_t value, size_t low, size_t high)
{
    return max_size(low, min_size(value, high));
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

INLINE uint64_t little_endian(uint64_t word)
{
    return __builtin_bswap64(big_endian(word));
}

INLINE bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

INLINE bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

/* Compilers emit PREFETCHW only under -mprfchw, though any x86-64 processor runs or ignores it. */
INLINE void prefetch_for_writing(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

INLINE unsigned leading_zeros(uint64_t bits)
{
    return (unsigned)__builtin_clzll(bits);
}

INLINE void store_word(char *to, uint64_t word)
{
    memcpy(to, &word, sizeof word);
}

/* Bit i of 16 says whether lows[i] <= bytes[i] <= highs[i]. */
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

/* A faster text_equal, for texts that both have PADDING bytes after them. */
INLINE bool padded_equal(struct text a, struct text b)
{
    if (UNLIKELY(a.size > 32))
        return a.size == b.size && common_prefix(a.data, b.data, a.size) == a.size;
    uint32_t same = bytes_same(a.data, b.data) | bytes_same(a.data + 16, b.data + 16) << 16;
    return a.size == b.size && !(~same & low_bits(a.size));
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

/* Copies 64 bytes at a time, so a short record needs no branch on its size. Returns the end. */
INLINE char *copy_padded(char *to, struct text text)
{
    size_t at = 0;
    do {
        copy_64(to + at, text.data + at);
        at += 64;
    } while (at < text.size);
    return to + text.size;
}

/* The same, 32 bytes at a time, for text that is mostly short. */
INLINE char *copy_short(char *to, struct text text)
{
    size_t at = 0;
    do {
        *(stripe *)(to + at) = *(const stripe *)(text.data + at);
        at += sizeof(stripe);
    } while (at < text.size);
    return to + text.size;
}

/* After writing into the room from buffer_room, makes the contents stop at end. */
INLINE void buffer_end_at(struct buffer *buffer, const char *end)
{
    assert(end >= buffer->data && (size_t)(end - buffer->data) <= buffer->capacity);
    buffer->size = (size_t)(end - buffer->data);
}

/* Ends the contents with a NUL that size does not count. */
INLINE char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}

#endif
