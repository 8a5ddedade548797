#include "sort/counting_sort.h"

#include "sys/tuned.h"

#include <assert.h>

enum {
    MAX_PASSES = 4,
    NARROW_DIGIT = 8,
    WIDE_DIGIT = 11,
    WIDEST_DIGIT = 13,
    SEVERAL = 48, /* up to this many words are best compared each with each */
};

/* A wider digit saves passes, but each of its values needs a counter. */
static unsigned widest_digit(size_t count)
{
    return count < 2048 ? NARROW_DIGIT : count < 32768 ? WIDE_DIGIT : WIDEST_DIGIT;
}

unsigned sortable_bits(size_t count)
{
    return count <= SEVERAL ? 64 : MAX_PASSES * widest_digit(count);
}

/* Each word's place is the number of smaller ones, which takes no branch to count. */
INLINE void place_each(uint64_t *words, size_t count)
{
    typedef int64_t signed_stripe __attribute__((vector_size(sizeof(stripe))));
    uint64_t copy[SEVERAL + 4];

    /* Vectors compare signed numbers, so the top bit is flipped. */
    for (size_t i = 0; i < count; i++)
        copy[i] = words[i] ^ UINT64_C(1) << 63;
    for (size_t i = 0; i < 4; i++)
        copy[count + i] = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        signed_stripe smaller = {0};
        for (size_t j = 0; j < count; j += 4)
            smaller -= (signed_stripe) * (const stripe *)(copy + j) < (int64_t)copy[i];
        words[smaller[0] + smaller[1] + smaller[2] + smaller[3]] = copy[i] ^ UINT64_C(1) << 63;
    }
}

/* Leaves in starts where the words with each value of each digit are to go. */
INLINE void count_digits(uint32_t *starts, const uint64_t *words, size_t count, unsigned low,
                         unsigned digit, size_t passes)
{
    const size_t values = (size_t)1 << digit;

    memset(starts, 0, passes * values * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = words[i] >> low;
#pragma GCC unroll 4
        for (size_t pass = 0; pass < passes; pass++, bits >>= digit)
            (starts + pass * values)[bits & (values - 1)]++;
    }
    for (uint32_t *start = starts; start < starts + passes * values; start += values) {
        uint32_t total = 0;
#pragma GCC unroll 2
        for (size_t value = 0; value < values; value++) {
            total += start[value];
            start[value] = total - start[value];
        }
    }
}

/* Least significant digit first. */
INLINE void sort_by_digits(uint64_t *words, uint64_t *spare, size_t count, unsigned low,
                           unsigned bits)
{
    unsigned widest = widest_digit(count), passes = (bits + widest - 1) / widest;
    unsigned digit = (bits + passes - 1) / passes;
    uint32_t starts[MAX_PASSES << WIDEST_DIGIT];
    uint64_t *from = words, *to = spare;

    /* A constant number of passes lets the compiler unroll them. */
    passes == 1   ? count_digits(starts, words, count, low, digit, 1)
    : passes == 2 ? count_digits(starts, words, count, low, digit, 2)
    : passes == 3 ? count_digits(starts, words, count, low, digit, 3)
                  : count_digits(starts, words, count, low, digit, MAX_PASSES);
    for (unsigned pass = 0; pass < passes; pass++, low += digit) {
        uint32_t *start = starts + (pass << digit);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[start[from[i] >> low & low_bits(digit)]++] = from[i];
        to = from;
        from = from == words ? spare : words;
    }
    if (from != words)
        memcpy(words, from, count * sizeof *words);
}

DEFINE_TUNED(void, sort_several, (uint64_t * words, size_t count), (words, count),
             place_each(words, count))
DEFINE_TUNED(void, sort_many,
             (uint64_t * words, uint64_t *spare, size_t count, unsigned low, unsigned bits),
             (words, spare, count, low, bits), sort_by_digits(words, spare, count, low, bits))

void sort_words(uint64_t *words, uint64_t *spare, size_t count, unsigned low, unsigned bits)
{
    assert(bits <= sortable_bits(count));
    if (count <= SEVERAL)
        sort_several(words, count);
    else if (bits)
        sort_many(words, spare, count, low, bits);
}
