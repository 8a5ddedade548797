/*
 * An entry is one word: some bits of a key above its row's number. To sort a range of entries whose
 * keys agree up to some depth:
 *
 *   1. find which bits of the next 32 bytes differ anywhere in the range;
 *   2. pack as many of just those as fit into the entries;
 *   3. sort the entries as numbers, by counting;
 *   4. do the same, deeper, for each run of entries whose bits tie.
 *
 * Ids, times and amounts have few bits that differ, so one round usually settles all. A long shared
 * prefix costs one look at each of its bytes, and equal keys are never compared with each other.
 */
#include "csvsortrun/radix.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    WORDS = 4,
    WINDOW = 8 * WORDS,
    KEY_BITS = 64 - ROW_BITS,
    MAX_PASSES = 4,
    WIDE_DIGIT = KEY_BITS / MAX_PASSES,
    NARROW_DIGIT = 8,
    FEW = 3,      /* entries that are best compared by their keys */
    SEVERAL = 48, /* entries that are best compared each with each */
    MANY = 4096,  /* entries that repay a wide digit */
};

struct range {
    uint32_t first, count, depth;
};

/* The bits that a round sorts by. */
struct selection {
    uint64_t masks[WORDS];
    unsigned widths[WORDS];
    unsigned bits;
    size_t bytes; /* how many key bytes they settle */
};

INLINE struct text key_of(const struct batch *batch, uint64_t entry)
{
    return row_key(batch, entry_row(batch, entry));
}

/* A key's next WINDOW bytes, with zeros past its end. */
INLINE void load_window(uint64_t words[WORDS], struct text key, size_t depth)
{
    static const uint64_t ramp[2 * WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *valid = (const char *)ramp + WINDOW - min_size(key.size - depth, WINDOW);

#pragma GCC unroll 4
    for (size_t i = 0; i < WORDS; i++)
        words[i] = load_word(key.data + depth + 8 * i) & load_word(valid + 8 * i);
}

static void find_varying(uint64_t varying[WORDS], const struct batch *batch,
                         const uint64_t *entries, struct range range)
{
    uint64_t first[WORDS], words[WORDS], found[WORDS] = {0};

    load_window(first, key_of(batch, entries[0]), range.depth);
    for (size_t i = 0; i < range.count; i++) {
        /* After the first round the keys lie scattered. Looking past the end serves the next range.
         */
        if (range.depth && range.first + i + 2 * (size_t)LOOK_AHEAD < batch->count) {
            __builtin_prefetch(entry_row(batch, entries[i + 2 * (size_t)LOOK_AHEAD]));
            __builtin_prefetch(key_of(batch, entries[i + LOOK_AHEAD]).data + range.depth);
            __builtin_prefetch(key_of(batch, entries[i + LOOK_AHEAD]).data + range.depth + WINDOW -
                               1);
        }
        load_window(words, key_of(batch, entries[i]), range.depth);
#pragma GCC unroll 4
        for (size_t w = 0; w < WORDS; w++)
            found[w] |= words[w] ^ first[w];
    }
    for (size_t w = 0; w < WORDS; w++)
        varying[w] = big_endian(found[w]);
}

static struct selection select_bits(const uint64_t varying[WORDS], unsigned most)
{
    struct selection selection = {.bytes = WINDOW};

    for (size_t w = 0; w < WORDS; w++) {
        uint64_t rest = varying[w];
        for (; rest && selection.bits < most; selection.bits++, selection.widths[w]++)
            rest ^= UINT64_C(1) << (63 - leading_zeros(rest));
        selection.masks[w] = varying[w] ^ rest;
        if (rest) {
            selection.bytes = 8 * w + leading_zeros(rest) / 8;
            break;
        }
    }
    return selection;
}

/* Returns whether the entries are in order already. */
INLINE bool pack_with(uint64_t (*extract)(uint64_t, uint64_t), struct selection selection,
                      const struct batch *batch, uint64_t *entries, struct range range)
{
    const struct batch local =
        *batch; /* so that stores to entries cannot be thought to change it */
    uint64_t words[WORDS], previous = 0;
    bool ordered = true;

    for (size_t i = 0; i < range.count; i++) {
        uint64_t bits = 0;
        load_window(words, key_of(&local, entries[i]), range.depth);
#pragma GCC unroll 4
        for (size_t w = 0; w < WORDS; w++)
            bits = bits << selection.widths[w] | extract(big_endian(words[w]), selection.masks[w]);
        entries[i] = bits << ROW_BITS | entries[i] % MAX_SORTED_ROWS;
        ordered &= previous <= bits;
        previous = bits;
    }
    return ordered;
}

/* The bits of word under mask, closed up: one step for each run of ones. */
static inline uint64_t extract_portable(uint64_t word, uint64_t mask)
{
    uint64_t bits = 0;

    for (unsigned filled = 0; mask;) {
        unsigned start = lowest_bit(mask), width = lowest_bit(~(mask >> start));
        bits |= (word >> start & low_bits(width)) << filled;
        mask ^= low_bits(width) << start;
        filled += width;
    }
    return bits;
}

#ifdef __x86_64__
#define BMI2 __attribute__((target("bmi2")))

BMI2 static inline uint64_t extract_bmi2(uint64_t word, uint64_t mask)
{
    return _pext_u64(word, mask);
}

BMI2 static bool pack_bmi2(struct selection selection, const struct batch *batch, uint64_t *entries,
                           struct range range)
{
    return pack_with(extract_bmi2, selection, batch, entries, range);
}
#endif

static bool pack(struct selection selection, const struct batch *batch, uint64_t *entries,
                 struct range range)
{
#ifdef __x86_64__
    if (scan_path()->usable) /* both of the x86 paths need BMI2 */
        return pack_bmi2(selection, batch, entries, range);
#endif
    return pack_with(extract_portable, selection, batch, entries, range);
}

/* Each entry's place is the number of smaller ones, which takes no branch to count. */
static void sort_several(uint64_t *entries, size_t count)
{
    uint64_t copy[SEVERAL];

    memcpy(copy, entries, count * sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++)
            place += copy[j] < copy[i];
        entries[place] = copy[i];
    }
}

static void count_digits(uint32_t starts[MAX_PASSES][1 << WIDE_DIGIT], const uint64_t *entries,
                         size_t count, unsigned passes, unsigned digit)
{
    for (unsigned pass = 0; pass < passes; pass++)
        memset(starts[pass], 0, sizeof(uint32_t) << digit);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = entries[i] >> ROW_BITS;
#pragma GCC unroll 4
        for (unsigned pass = 0; pass < MAX_PASSES; pass++, bits >>= digit)
            if (pass < passes)
                starts[pass][bits & low_bits(digit)]++;
    }
    for (unsigned pass = 0; pass < passes; pass++) {
        for (uint32_t value = 0, total = 0; value < UINT32_C(1) << digit; value++) {
            total += starts[pass][value];
            starts[pass][value] = total - starts[pass][value];
        }
    }
}

/* Least significant digit first. */
static void sort_by_digits(uint64_t *entries, uint64_t *spare, size_t count, unsigned bits,
                           unsigned widest)
{
    unsigned passes = (bits + widest - 1) / widest, digit = (bits + passes - 1) / passes;
    uint32_t starts[MAX_PASSES][1 << WIDE_DIGIT];
    uint64_t *from = entries, *to = spare;

    count_digits(starts, entries, count, passes, digit);
    for (unsigned pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < count; i++)
            to[starts[pass][from[i] >> (ROW_BITS + pass * digit) & low_bits(digit)]++] = from[i];
        to = from;
        from = from == entries ? spare : entries;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

static void sort_few(const struct batch *batch, uint64_t *entries, struct range range)
{
    for (size_t i = 1; i < range.count; i++) {
        uint64_t entry = entries[i];
        size_t place = i;
        for (; place && key_compare_from(key_of(batch, entry), key_of(batch, entries[place - 1]),
                                         range.depth) < 0;
             place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* From the last to the first, so that they come off the stack in order. */
static void queue_ties(struct radix_space *space, const uint64_t *entries, struct range range)
{
    for (uint32_t end = range.count; end > 1; end--) {
        if ((entries[end - 1] ^ entries[end - 2]) >= MAX_SORTED_ROWS)
            continue;
        uint32_t first = end - 2;
        while (first && (entries[first - 1] ^ entries[first]) < MAX_SORTED_ROWS)
            first--;
        *BUFFER_PUSH(&space->ranges, struct range) =
            (struct range){range.first + first, end - first, range.depth};
        end = first + 1;
    }
}

static void sort_range(struct radix_space *space, const struct batch *batch, struct range range)
{
    uint64_t *entries = BUFFER_ITEMS(&space->entries, uint64_t) + range.first, varying[WORDS];
    unsigned digit = range.count < MANY ? NARROW_DIGIT : WIDE_DIGIT;
    struct selection selection = {0};

    for (; selection.bits == 0; range.depth += (uint32_t)selection.bytes) {
        /* No key is a prefix of another, so if one has ended they are all equal. */
        if (key_of(batch, entries[0]).size <= range.depth)
            return;
        if (range.count <= FEW) {
            sort_few(batch, entries, range);
            return;
        }
        find_varying(varying, batch, entries, range);
        selection = select_bits(varying, range.count <= SEVERAL ? KEY_BITS : MAX_PASSES * digit);
        if (selection.bits == 0 || pack(selection, batch, entries, range))
            continue;
        if (range.count <= SEVERAL)
            sort_several(entries, range.count);
        else
            sort_by_digits(entries, BUFFER_ITEMS(&space->spare, uint64_t), range.count,
                           selection.bits, digit);
    }
    queue_ties(space, entries, range);
}

const uint64_t *radix_sort(struct radix_space *space, const struct batch *batch)
{
    uint64_t *entries = (void *)buffer_room(&space->entries, batch->count * sizeof *entries);

    buffer_room(&space->spare, batch->count * sizeof *entries);
    for (size_t i = 0; i < batch->count; i++)
        entries[i] = i;
    if (batch->count > 1)
        *BUFFER_PUSH(&space->ranges, struct range) = (struct range){0, (uint32_t)batch->count, 0};
    while (space->ranges.size) {
        space->ranges.size -= sizeof(struct range);
        sort_range(
            space, batch,
            BUFFER_ITEMS(&space->ranges, struct range)[BUFFER_COUNT(&space->ranges, struct range)]);
    }
    return entries;
}

void radix_free(struct radix_space *space)
{
    buffer_free(&space->entries);
    buffer_free(&space->spare);
    buffer_free(&space->ranges);
}
