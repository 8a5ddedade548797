/*
 * An entry is one word: some bits of a key above its row's place. To sort a range of entries whose
 * keys agree up to some depth:
 *
 *   1. find which bits of the next 32 bytes differ anywhere in the range;
 *   2. pack as many of just those as fit into the entries;
 *   3. sort the entries as numbers, by counting;
 *   4. do the same, deeper, for each run of entries whose bits tie.
 *
 * Ids, times and amounts have few bits that differ, so one round usually settles all. A long shared
 * prefix costs one look at each of its bytes, and equal keys are never compared with each other.
 *
 * A few names of different lengths, such as symbols or states, differ in many bits and push what
 * follows out of line. So where the keys' first parts, their leads, are few, the first round takes
 * each lead's rank for its bytes, and counts depth from its end.
 */
#include "lib/tuned.h"
#include "sort/counting_sort.h"
#include "sort/radix_pass.h"

enum {
    KEY_BITS = 64 - PLACE_BITS,
    FEW = 3,       /* entries that are best compared by their keys */
    CACHED = 2048, /* entries whose keys stay in the cache from one look to the next */
    SAMPLE = 256,
    ROWS_PER_LEAD = 16, /* at the least, for numbering the leads to pay */
    LONGEST_LEAD = 128, /* which with that bounds their memory */
};

struct range {
    uint32_t first, count, depth;
};

INLINE void sort_few(struct round round)
{
    for (size_t i = 1; i < round.count; i++) {
        uint64_t entry = round.entries[i];
        struct text key = entry_key(round.pages, entry);
        size_t place = i;
        for (; place && key_compare_from(key, entry_key(round.pages, round.entries[place - 1]),
                                         round.depth) < 0;
             place--)
            round.entries[place] = round.entries[place - 1];
        round.entries[place] = entry;
    }
}

/* From the last to the first, so that they come off the stack in order. */
INLINE void queue_ties(struct sort_buffer *pile, struct round round, uint32_t origin)
{
    const uint64_t *entries = round.entries;

    for (uint32_t end = (uint32_t)round.count; end > 1; end--) {
        if ((entries[end - 1] ^ entries[end - 2]) >= SORT_BUFFER_PLACES)
            continue;
        uint32_t first = end - 2;
        while (first && (entries[first - 1] ^ entries[first]) < SORT_BUFFER_PLACES)
            first--;
        uint32_t lead = round.past_leads ? entry_row(round.pages, entries[first])->lead : 0;
        *BUFFER_PUSH(&pile->ranges, struct range) =
            (struct range){origin + first, end - first, lead + (uint32_t)round.depth};
        end = first + 1;
    }
}

INLINE struct round round_of(const struct sort_buffer *pile, struct range range)
{
    /* After the first round the keys lie scattered. Fetching past the end serves the next range. */
    size_t left = range.count < pile->count ? pile->count - range.first : 0;

    return (struct round){BUFFER_ITEMS(&pile->pages, struct page),
                          BUFFER_ITEMS(&pile->entries, uint64_t) + range.first, range.count,
                          range.depth, left - min_size(left, 2 * (size_t)LOOK_AHEAD)};
}

INLINE void sort_range(bool avx2, struct sort_buffer *pile, struct range range)
{
    struct round round = round_of(pile, range);
    struct survey survey;
    struct selection selection;

    do {
        /* No key is a prefix of another, so if one has ended they are all equal. */
        if (entry_key(round.pages, round.entries[0]).size <= round.depth)
            return;
        if (round.count <= FEW) {
            sort_few(round);
            return;
        }
        survey = survey_keys(round);
        selection = select_bits(survey.varying, min_size(sortable_bits(round.count), KEY_BITS));
        round.fetched = round.count < CACHED ? 0 : round.fetched;
        round.depth += selection.bits ? 0 : WINDOW;
    } while (selection.bits == 0);
    if (!pack(avx2, round, &selection))
        sort_words(round.entries, BUFFER_ITEMS(&pile->spare, uint64_t), round.count, PLACE_BITS,
                   selection.bits);
    round.depth += selection.bytes;
    if (survey.longest > round.depth)
        queue_ties(pile, round, range.first);
}

INLINE void sort_each_range(bool avx2, struct sort_buffer *pile)
{
    while (pile->ranges.size) {
        pile->ranges.size -= sizeof(struct range);
        sort_range(avx2, pile, *(struct range *)(void *)(pile->ranges.data + pile->ranges.size));
    }
}

/* Puts the number of its lead into each entry. Gives up if they are too many or too long. */
INLINE bool number_leads(struct keymap *leads, struct round round)
{
    for (size_t i = 0; i < round.count; i++) {
        uint64_t entry = round.entries[i];
        struct text lead = {entry_key(round.pages, entry).data,
                            entry_row(round.pages, entry)->lead};
        if (UNLIKELY(lead.size > LONGEST_LEAD || leads->count > round.count / ROWS_PER_LEAD))
            return false;
        round.entries[i] = keymap_add(leads, lead) << PLACE_BITS | entry % SORT_BUFFER_PLACES;
    }
    return true;
}

static const size_t *rank_leads(struct sort_buffer *pile)
{
    size_t count = pile->leads.count;

    if (BUFFER_COUNT(&pile->ranks, size_t) != count) {
        size_t *order = BUFFER_ITEMS(&pile->spare, size_t);
        for (size_t number = 0; number < count; number++)
            order[number] = number;
        keymap_sort(&pile->leads, order, count);
        pile->ranks.size = 0;
        size_t *ranks = buffer_extend(&pile->ranks, count * sizeof *ranks);
        for (size_t rank = 0; rank < count; rank++)
            ranks[order[rank]] = rank;
    }
    return BUFFER_ITEMS(&pile->ranks, size_t);
}

static void give_up_leads(struct sort_buffer *pile)
{
    keymap_clear(&pile->leads);
    pile->ranks.size = 0;
    pile->pause = 2 * pile->pause + 1;
    pile->paused = pile->pause / 2;
}

/* A first round on each lead's rank and the bits behind it. False if that would not pay. */
INLINE bool sort_ranks(bool avx2, struct sort_buffer *pile)
{
    struct round round = round_of(pile, (struct range){0, (uint32_t)pile->count, 0}),
                 sample = round;

    sample.count = SAMPLE;
    struct survey survey = survey_keys(sample);
    if (select_bits(survey.varying, KEY_BITS).bytes >= survey.longest)
        return false;
    if (!number_leads(&pile->leads, round)) {
        give_up_leads(pile);
        return false;
    }
    pile->pause = 0;
    unsigned rank_bits = 64 - leading_zeros(pile->leads.count);
    round.past_leads = true;
    round.ranks = rank_leads(pile);
    survey = survey_keys(round);
    struct selection selection = select_bits(survey.varying, KEY_BITS - rank_bits);
    unsigned settled = pack(avx2, round, &selection) ? selection.bits : 0;
    sort_words(round.entries, BUFFER_ITEMS(&pile->spare, uint64_t), round.count,
               PLACE_BITS + settled, rank_bits + selection.bits - settled);
    round.depth = selection.bytes;
    if (survey.longest > round.depth)
        queue_ties(pile, round, 0);
    return true;
}

DEFINE_TUNED(void, sort_ranges, (struct sort_buffer * pile), (pile), sort_each_range(avx2, pile))
DEFINE_TUNED(bool, sort_by_leads, (struct sort_buffer * pile), (pile), sort_ranks(avx2, pile))

void sort_buffer_sort_from(struct sort_buffer *pile, size_t depth)
{
    buffer_room(&pile->spare, pile->entries.size);
    if (pile->count > 1)
        *BUFFER_PUSH(&pile->ranges, struct range) =
            (struct range){0, (uint32_t)pile->count, (uint32_t)depth};
    sort_ranges(pile);
}

void sort_buffer_sort(struct sort_buffer *pile)
{
    bool worth_trying = !pile->paused && pile->count >= CACHED;

    pile->paused -= pile->paused > 0;
    buffer_room(&pile->spare, pile->entries.size);
    if (worth_trying && sort_by_leads(pile))
        sort_ranges(pile);
    else
        sort_buffer_sort_from(pile, 0);
}
