/* One round of the radix sort: finding the key bits that differ, and packing them in entries. */
#ifndef SORT_RADIX_PASS_H
#define SORT_RADIX_PASS_H

#include "sort/sort_buffer.h"

enum { WORDS = 4, WINDOW = 8 * WORDS };

/* Some entries whose keys agree up to depth. */
struct round {
    const struct page *pages;
    uint64_t *entries;
    size_t count, depth;
    size_t fetched;  /* for how many entries to fetch the keys of later ones */
    bool past_leads; /* each entry holds the number of its lead, and ranks gives their order */
    const size_t *ranks;
};

struct survey {
    uint64_t varying[WORDS];
    size_t longest; /* of the keys */
};

/* The bits that a round sorts by. */
struct selection {
    struct pick {
        size_t offset;
        uint64_t mask;
        unsigned width;
    } picks[WORDS];
    size_t count;
    unsigned bits;
    size_t bytes; /* how many key bytes they settle */
};

INLINE struct text next_key(const struct round *round, size_t i)
{
    if (i < round->fetched) {
        const char *coming = entry_key(round->pages, round->entries[i + LOOK_AHEAD]).data;
        __builtin_prefetch(entry_row(round->pages, round->entries[i + 2 * (size_t)LOOK_AHEAD]));
        __builtin_prefetch(coming + round->depth);
        __builtin_prefetch(coming + round->depth + WINDOW - 1);
    }
    struct text key = entry_key(round->pages, round->entries[i]);
    return round->past_leads ? text_from(key, entry_row(round->pages, round->entries[i])->lead)
                             : key;
}

/* With zeros past the key's end. A macro, since a function that returns a stripe needs AVX. */
#define WINDOW_OF(key, depth)                                                                      \
    (*(const stripe *)((key).data + (depth)) & *(const stripe *)leading_ones((key).size - (depth)))

INLINE struct survey survey_keys(struct round round)
{
    struct text key = next_key(&round, 0);
    stripe first = WINDOW_OF(key, round.depth), found = {0};
    struct survey survey = {0};

    for (size_t i = 0; i < round.count; i++) {
        key = next_key(&round, i);
        found |= WINDOW_OF(key, round.depth) ^ first;
        survey.longest = max_size(survey.longest, key.size);
    }
    for (size_t w = 0; w < WORDS; w++)
        survey.varying[w] = big_endian(found[w]);
    return survey;
}

INLINE struct selection select_bits(const uint64_t varying[WORDS], size_t most)
{
    struct selection selection;

    selection.count = selection.bits = 0;
    selection.bytes = WINDOW;
    for (size_t w = 0; w < WORDS && selection.bytes == WINDOW; w++) {
        uint64_t mask = varying[w];
        unsigned width = count_bits(mask);
        for (; selection.bits + width > most; width--)
            mask &= mask - 1;
        if (mask != varying[w])
            selection.bytes = 8 * w + leading_zeros(varying[w] ^ mask) / 8;
        selection.picks[selection.count] = (struct pick){8 * w, mask, width};
        selection.count += width > 0;
        selection.bits += width;
    }
    return selection;
}

/* The bits of word under mask, closed up. Without BMI2, it takes a step for each run of ones. */
INLINE uint64_t extract(bool avx2, uint64_t word, uint64_t mask)
{
    uint64_t bits = 0;

#ifdef __x86_64__
    if (avx2) {
        __asm__("pext %2, %1, %0" : "=r"(bits) : "r"(word), "rm"(mask));
        return bits;
    }
#endif
    (void)avx2;
    for (unsigned filled = 0; mask;) {
        unsigned start = lowest_bit(mask), width = lowest_bit(~(mask >> start));
        bits |= (word >> start & low_bits(width)) << filled;
        mask ^= low_bits(width) << start;
        filled += width;
    }
    return bits;
}

/* Returns whether the entries are in order already. */
INLINE bool pack_words(bool avx2, struct round round, const struct selection *shared, size_t words)
{
    const struct selection selection = *shared; /* which stores to entries then cannot change */
    uint64_t previous = 0;
    bool ordered = true;

    for (size_t i = 0; i < round.count; i++) {
        struct text key = next_key(&round, i);
        const char *bytes = key.data + round.depth, *valid = leading_ones(key.size - round.depth);
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (size_t w = 0; w < words; w++) {
            struct pick pick = selection.picks[w];
            uint64_t word = load_word(bytes + pick.offset) & load_word(valid + pick.offset);
            bits = bits << pick.width | extract(avx2, big_endian(word), pick.mask);
        }
        ordered &= previous <= bits;
        previous = bits;
        if (round.past_leads)
            bits |= round.ranks[round.entries[i] >> PLACE_BITS] << selection.bits;
        round.entries[i] = bits << PLACE_BITS | round.entries[i] % SORT_BUFFER_PLACES;
    }
    return ordered;
}

INLINE bool pack(bool avx2, struct round round, const struct selection *selection)
{
    return selection->count == 0   ? pack_words(avx2, round, selection, 0)
           : selection->count == 1 ? pack_words(avx2, round, selection, 1)
           : selection->count == 2 ? pack_words(avx2, round, selection, 2)
           : selection->count == 3 ? pack_words(avx2, round, selection, 3)
                                   : pack_words(avx2, round, selection, WORDS);
}

#endif
