/*
 * The radix sort of a sort buffer. Each row has an entry: one word, with some bits of its key above
 * the row's place. To sort a range of entries whose keys agree in their first depth bytes:
 *
 *   1. find which bits of the next 32 bytes differ anywhere in the range;
 *   2. pack as many of just those as fit into the entries;
 *   3. sort the entries as numbers, by counting;
 *   4. do the same, deeper, for each run of entries whose bits tie.
 *
 * Ids, times and amounts have few bits that differ, so one pass usually settles all. A long shared
 * prefix costs one look at each of its bytes, and equal keys are never compared with each other.
 *
 * Names of different lengths, as in the keys (Ohio, 17) and (Florida, 23), differ in many bits and
 * push the next key part out of line. So where the keys have few distinct first parts, the first
 * pass replaces each by its rank, to give (1, 17) and (0, 23), and counts depth from its end.
 */
#include "sort/counting_sort.h"
#include "sort/radix_pass.h"
#include "sys/tuned.h"

enum {
    KEY_BITS = 64 - PLACE_BITS,
    FEW = 3,                  /* up to this many entries are best sorted by comparing their keys */
    CACHED = 2048,            /* fewer keys than this stay in the cache between survey and pack */
    SAMPLE = 256,             /* the keys that are looked at to decide on ranking */
    ROWS_PER_FIRST_PART = 16, /* with fewer rows for each first part, ranking does not pay */
    LONGEST_FIRST_PART = 128, /* in bytes; these two limits bound the memory of ranking */
};

/* Some neighbouring entries, whose keys agree in their first depth bytes. */
struct range {
    uint32_t first, count, depth;
};

/* An insertion sort. */
INLINE void sort_few(struct radix_pass pass)
{
    for (size_t i = 1; i < pass.count; i++) {
        uint64_t entry = pass.entries[i];
        struct text key = entry_key(pass.pages, entry);
        size_t place = i;
        for (; place && key_compare_from(key, entry_key(pass.pages, pass.entries[place - 1]),
                                         pass.depth) < 0;
             place--)
            pass.entries[place] = pass.entries[place - 1];
        pass.entries[place] = entry;
    }
}

/*
 * Pushes each run of entries with equal key bits as a range to be sorted deeper. It goes from the
 * last to the first, so that they come off the stack in order. origin is the index of the pass's
 * first entry.
 */
INLINE void queue_ties(struct sort_buffer *buffer, struct radix_pass pass, uint32_t origin)
{
    const uint64_t *entries = pass.entries;

    for (uint32_t end = (uint32_t)pass.count; end > 1; end--) {
        if ((entries[end - 1] ^ entries[end - 2]) >= SORT_BUFFER_PLACES)
            continue;
        uint32_t first = end - 2;
        while (first && (entries[first - 1] ^ entries[first]) < SORT_BUFFER_PLACES)
            first--;
        uint32_t first_part = pass.by_rank ? first_part_size(pass.pages, entries[first]) : 0;
        *BUFFER_PUSH(&buffer->ranges, struct range) =
            (struct range){origin + first, end - first, first_part + (uint32_t)pass.depth};
        end = first + 1;
    }
}

INLINE struct radix_pass pass_of(const struct sort_buffer *buffer, struct range range)
{
    /*
     * After the first pass the keys lie scattered. Prefetching past the end serves the next range.
     */
    size_t left = range.count < buffer->count ? buffer->count - range.first : 0;

    return (struct radix_pass){BUFFER_ITEMS(&buffer->pages, struct page),
                               BUFFER_ITEMS(&buffer->entries, uint64_t) + range.first, range.count,
                               range.depth, left - min_size(left, 2 * (size_t)LOOK_AHEAD)};
}

INLINE void sort_range(bool avx2, struct sort_buffer *buffer, struct range range)
{
    struct radix_pass pass = pass_of(buffer, range);
    struct survey survey;
    struct selection selection;

    do {
        /* No key is a prefix of another, so if one has ended they are all equal. */
        if (entry_key(pass.pages, pass.entries[0]).size <= pass.depth)
            return;
        if (pass.count <= FEW) {
            sort_few(pass);
            return;
        }
        survey = survey_keys(pass);
        selection = select_bits(survey.varying, min_size(sortable_bits(pass.count), KEY_BITS));
        pass.prefetching = pass.count < CACHED ? 0 : pass.prefetching;
        pass.depth += selection.bits ? 0 : WINDOW;
    } while (selection.bits == 0);
    if (!pack(avx2, pass, &selection))
        sort_words(pass.entries, BUFFER_ITEMS(&buffer->spare, uint64_t), pass.count, PLACE_BITS,
                   selection.bits);
    pass.depth += selection.bytes;
    if (survey.longest > pass.depth)
        queue_ties(buffer, pass, range.first);
}

INLINE void sort_each_range(bool avx2, struct sort_buffer *buffer)
{
    while (buffer->ranges.size) {
        buffer->ranges.size -= sizeof(struct range);
        sort_range(avx2, buffer,
                   *(struct range *)(void *)(buffer->ranges.data + buffer->ranges.size));
    }
}

/* Puts the number of its first key part into each entry. False if they are too many or long. */
INLINE bool number_first_parts(struct keymap *first_parts, struct radix_pass pass)
{
    for (size_t i = 0; i < pass.count; i++) {
        uint64_t entry = pass.entries[i];
        struct text first_part = {entry_key(pass.pages, entry).data,
                                  first_part_size(pass.pages, entry)};
        if (UNLIKELY(first_part.size > LONGEST_FIRST_PART ||
                     first_parts->count > pass.count / ROWS_PER_FIRST_PART))
            return false;
        pass.entries[i] =
            keymap_add(first_parts, first_part) << PLACE_BITS | entry % SORT_BUFFER_PLACES;
    }
    return true;
}

/* For each first part, by number, its place in key order. Ranks last until a new part is met. */
static const size_t *rank_first_parts(struct sort_buffer *buffer)
{
    size_t count = buffer->first_parts.count;

    if (BUFFER_COUNT(&buffer->ranks, size_t) != count) {
        size_t *order = BUFFER_ITEMS(&buffer->spare, size_t);
        for (size_t number = 0; number < count; number++)
            order[number] = number;
        keymap_sort(&buffer->first_parts, order, count);
        buffer->ranks.size = 0;
        size_t *ranks = buffer_extend(&buffer->ranks, count * sizeof *ranks);
        for (size_t rank = 0; rank < count; rank++)
            ranks[order[rank]] = rank;
    }
    return BUFFER_ITEMS(&buffer->ranks, size_t);
}

/* After each failure in a row, more sorts go without ranking: 0, 1, 3, 7 and so on. */
static void give_up_first_parts(struct sort_buffer *buffer)
{
    keymap_clear(&buffer->first_parts);
    buffer->ranks.size = 0;
    buffer->backoff = 2 * buffer->backoff + 1;
    buffer->sorts_to_skip = buffer->backoff / 2;
}

/*
 * A first pass on each first key part's rank and the bits behind it. False if that would not pay.
 */
INLINE bool sort_ranks(bool avx2, struct sort_buffer *buffer)
{
    struct radix_pass pass = pass_of(buffer, (struct range){0, (uint32_t)buffer->count, 0}),
                      sample = pass;

    sample.count = SAMPLE;
    struct survey survey = survey_keys(sample);
    if (select_bits(survey.varying, KEY_BITS).bytes >= survey.longest)
        return false; /* one plain pass is likely to settle these keys */
    if (!number_first_parts(&buffer->first_parts, pass)) {
        give_up_first_parts(buffer);
        return false;
    }
    buffer->backoff = 0;
    unsigned rank_bits = 64 - leading_zeros(buffer->first_parts.count);
    pass.by_rank = true;
    pass.ranks = rank_first_parts(buffer);
    survey = survey_keys(pass);
    struct selection selection = select_bits(survey.varying, KEY_BITS - rank_bits);
    /* If the bits behind the first part are in order already, sorting by rank is enough. */
    unsigned settled = pack(avx2, pass, &selection) ? selection.bits : 0;
    sort_words(pass.entries, BUFFER_ITEMS(&buffer->spare, uint64_t), pass.count,
               PLACE_BITS + settled, rank_bits + selection.bits - settled);
    pass.depth = selection.bytes;
    if (survey.longest > pass.depth)
        queue_ties(buffer, pass, 0);
    return true;
}

DEFINE_TUNED(void, sort_ranges, (struct sort_buffer * buffer), (buffer),
             sort_each_range(avx2, buffer))
DEFINE_TUNED(bool, sort_by_first_parts, (struct sort_buffer * buffer), (buffer),
             sort_ranks(avx2, buffer))

void sort_buffer_sort_from(struct sort_buffer *buffer, size_t depth)
{
    buffer_room(&buffer->spare, buffer->entries.size);
    if (buffer->count > 1)
        *BUFFER_PUSH(&buffer->ranges, struct range) =
            (struct range){0, (uint32_t)buffer->count, (uint32_t)depth};
    sort_ranges(buffer);
}

void sort_buffer_sort(struct sort_buffer *buffer)
{
    bool worth_trying = !buffer->sorts_to_skip && buffer->count >= CACHED;

    buffer->sorts_to_skip -= buffer->sorts_to_skip > 0;
    buffer_room(&buffer->spare, buffer->entries.size);
    if (worth_trying && sort_by_first_parts(buffer))
        sort_ranges(buffer);
    else
        sort_buffer_sort_from(buffer, 0);
}
