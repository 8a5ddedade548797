/*
 * One pass of the radix sort looks at a window of 32 bytes in each key, and copies the bits that
 * differ between keys into the entries. For the keys "id=1", "id=2" and "id=7":
 *
 *     survey_keys   finds that only the low three bits of the fourth byte vary
 *     select_bits   chooses as many of the varying bits as an entry has room for: all three
 *     pack          puts 001, 010 and 111 into the entries, above the rows' places
 */
#ifndef SORT_RADIX_PASS_H
#define SORT_RADIX_PASS_H

#include "sort/sort_buffer.h"

enum { WORDS = 4, WINDOW = 8 * WORDS };

/* Some entries whose keys agree up to depth. */
struct radix_pass {
    const struct page *pages;
    uint64_t *entries;
    size_t count, depth;
    size_t prefetching; /* the entries before this one prefetch the keys of later ones */
    /* If set, entries come with the number of their first key part, and depth counts from its end.
     */
    bool by_rank;
    const size_t *ranks; /* by that number: where the first part stands in key order */
};

struct survey {
    uint64_t varying[WORDS]; /* the bits of the window in which any two keys differ */
    size_t longest;          /* of the keys */
};

/* The bits that a pass sorts by. */
struct selection {
    struct pick {
        size_t offset; /* of a word in the window */
        uint64_t mask;
        unsigned width; /* the number of bits in mask */
    } picks[WORDS];
    size_t count;  /* of picks */
    unsigned bits; /* in all picks */
    size_t bytes;  /* keys that agree in these bits agree in this many bytes of the window */
};

INLINE struct text next_key(const struct radix_pass *pass, size_t i)
{
    if (i < pass->prefetching) {
        const char *coming = entry_key(pass->pages, pass->entries[i + LOOK_AHEAD]).data;
        __builtin_prefetch(entry_row(pass->pages, pass->entries[i + 2 * (size_t)LOOK_AHEAD]));
        __builtin_prefetch(coming + pass->depth);
        __builtin_prefetch(coming + pass->depth + WINDOW - 1);
    }
    struct text key = entry_key(pass->pages, pass->entries[i]);
    return pass->by_rank ? text_from(key, first_part_size(pass->pages, pass->entries[i])) : key;
}

/*
 * The window as one vector (a stripe), with zeros past the key's end. It is a macro because a
 * function that returns such a vector needs AVX.
 */
#define WINDOW_OF(key, depth)                                                                      \
    (*(const stripe *)((key).data + (depth)) & *(const stripe *)leading_ones((key).size - (depth)))

INLINE struct survey survey_keys(struct radix_pass pass)
{
    struct text key = next_key(&pass, 0);
    stripe first = WINDOW_OF(key, pass.depth), found = {0};
    struct survey survey = {0};

    for (size_t i = 0; i < pass.count; i++) {
        key = next_key(&pass, i);
        found |= WINDOW_OF(key, pass.depth) ^ first;
        survey.longest = max_size(survey.longest, key.size);
    }
    for (size_t w = 0; w < WORDS; w++)
        survey.varying[w] = big_endian(found[w]);
    return survey;
}

/* Chooses the varying bits from the start of the window on, until it has the most allowed. */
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

/*
 * The bits of word under mask, closed up: 0b1100 under 0b1010 gives 0b10. Processors with AVX2 have
 * one instruction for it; elsewhere it takes a step for each run of ones in the mask.
 */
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

/* Puts the selected bits into each entry. Returns whether they are in order already. */
INLINE bool pack_words(bool avx2, struct radix_pass pass, const struct selection *shared,
                       size_t words)
{
    const struct selection selection = *shared; /* a copy can stay in registers */
    uint64_t previous = 0;
    bool ordered = true;

    for (size_t i = 0; i < pass.count; i++) {
        struct text key = next_key(&pass, i);
        const char *bytes = key.data + pass.depth, *valid = leading_ones(key.size - pass.depth);
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (size_t w = 0; w < words; w++) {
            struct pick pick = selection.picks[w];
            uint64_t word = load_word(bytes + pick.offset) & load_word(valid + pick.offset);
            bits = bits << pick.width | extract(avx2, big_endian(word), pick.mask);
        }
        ordered &= previous <= bits;
        previous = bits;
        if (pass.by_rank)
            bits |= pass.ranks[pass.entries[i] >> PLACE_BITS] << selection.bits;
        pass.entries[i] = bits << PLACE_BITS | pass.entries[i] % SORT_BUFFER_PLACES;
    }
    return ordered;
}

/* pack_words with a constant number of words, so that the compiler unrolls its inner loop. */
INLINE bool pack(bool avx2, struct radix_pass pass, const struct selection *selection)
{
    return selection->count == 0   ? pack_words(avx2, pass, selection, 0)
           : selection->count == 1 ? pack_words(avx2, pass, selection, 1)
           : selection->count == 2 ? pack_words(avx2, pass, selection, 2)
           : selection->count == 3 ? pack_words(avx2, pass, selection, 3)
                                   : pack_words(avx2, pass, selection, WORDS);
}

#endif
