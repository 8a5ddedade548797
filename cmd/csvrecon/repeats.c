/*
 * Copies are counted in a hash table. If that outgrows its memory, the records are dealt into parts
 * by hash, so that all copies of a record share a part, and each part is settled in the same way.
 * Going through the deal again then puts the parts' verdicts back in input order.
 */
#include "csvrecon/repeats.h"

#include <stdlib.h>
#include <xxhash.h>

enum { PARTS = 16, SLOTS_WORTH_KEEPING = 1024 };

/* What one level of the recursion needs. It is kept for the next bundle of that level. */
struct partition {
    struct bundle parts[PARTS];
    struct spool choices[SIDES]; /* a byte for each record: its part */
    struct partition *deeper;
};

/* How many copies of a record the left has, and how many of those the right has cancelled. */
struct copies {
    uint64_t offered, taken;
};

static void bundle_start(struct bundle *bundle, struct spill *spill)
{
    for (size_t side = 0; side < SIDES; side++)
        bundle->essences[side].spill = bundle->verdicts[side].spill = spill;
}

static void bundle_clear(struct bundle *bundle)
{
    for (size_t side = 0; side < SIDES; side++) {
        spool_clear(&bundle->essences[side]);
        spool_clear(&bundle->verdicts[side]);
    }
}

static struct partition *partition_new(struct spill *spill)
{
    struct partition *partition = allocate(1, sizeof *partition);

    for (size_t part = 0; part < PARTS; part++)
        bundle_start(&partition->parts[part], spill);
    partition->choices[LEFT].spill = partition->choices[RIGHT].spill = spill;
    return partition;
}

static void add_byte(struct spool *spool, size_t byte)
{
    *(unsigned char *)spool_extend(spool, 1) = (unsigned char)byte;
}

static size_t read_byte(struct spool_reader *reader)
{
    return (unsigned char)*spool_read(reader, 1);
}

/* False if the counts do not fit. One record always does, since no deal could make it smaller. */
static bool count_left(struct repeats *repeats, const struct bundle *bundle)
{
    struct keymap *counts = &repeats->counts;
    struct text essence;

    spool_rewind(&repeats->reader, &bundle->essences[LEFT]);
    while (spool_read_text(&repeats->reader, &essence)) {
        size_t number = keymap_add(counts, essence);
        ((struct copies *)keymap_value(counts, number))->offered++;
        if (counts->count > 1 && keymap_memory(counts) > repeats->counts_budget)
            return false;
    }
    return true;
}

/* The right goes first, and takes copies. The left's first so many copies are then those taken. */
static void judge(struct repeats *repeats, struct bundle *bundle, size_t side)
{
    struct text essence;

    spool_rewind(&repeats->reader, &bundle->essences[side]);
    while (spool_read_text(&repeats->reader, &essence)) {
        size_t number = keymap_find(&repeats->counts, essence);
        bool cancels = false;
        if (number != NO_SUCH_KEY) {
            struct copies *copies = keymap_value(&repeats->counts, number);
            cancels = side == RIGHT ? copies->taken < copies->offered : copies->taken > 0;
            copies->taken = side == RIGHT ? copies->taken + cancels : copies->taken - cancels;
        }
        add_byte(&bundle->verdicts[side], cancels);
    }
}

static bool settle_in_memory(struct repeats *repeats, struct bundle *bundle)
{
    bool fits = count_left(repeats, bundle);

    if (fits) {
        judge(repeats, bundle, RIGHT);
        judge(repeats, bundle, LEFT);
    }
    (repeats->counts.slot_count > SLOTS_WORTH_KEEPING ? keymap_free
                                                      : keymap_clear)(&repeats->counts);
    return fits;
}

static void deal(struct repeats *repeats, const struct bundle *bundle, struct partition *partition,
                 size_t side, uint64_t seed)
{
    struct text essence;

    spool_rewind(&repeats->reader, &bundle->essences[side]);
    while (spool_read_text(&repeats->reader, &essence)) {
        size_t part = XXH3_64bits_withSeed(essence.data, essence.size, seed) % PARTS;
        buffer_set(&repeats->essence, essence); /* adding to a spool may free what was read */
        spool_add_text(&partition->parts[part].essences[side], buffer_text(&repeats->essence));
        add_byte(&partition->choices[side], part);
    }
}

static void gather(struct repeats *repeats, struct bundle *bundle, struct partition *partition,
                   size_t side)
{
    struct spool *choices = &partition->choices[side];
    struct spool_reader verdicts[PARTS] = {0};

    for (size_t part = 0; part < PARTS; part++)
        spool_rewind(&verdicts[part], &partition->parts[part].verdicts[side]);
    for (spool_rewind(&repeats->reader, choices); repeats->reader.offset < spool_size(choices);)
        add_byte(&bundle->verdicts[side], read_byte(&verdicts[read_byte(&repeats->reader)]));
    for (size_t part = 0; part < PARTS; part++)
        buffer_free(&verdicts[part].window);
    spool_clear(choices);
}

static void settle(struct repeats *repeats, struct bundle *bundle, struct partition **level,
                   uint64_t depth)
{
    if (settle_in_memory(repeats, bundle))
        return;
    if (!*level)
        *level = partition_new(&repeats->spill);
    struct partition *partition = *level;
    for (size_t side = 0; side < SIDES; side++)
        deal(repeats, bundle, partition, side, depth);
    for (size_t part = 0; part < PARTS; part++)
        settle(repeats, &partition->parts[part], &partition->deeper, depth + 1);
    for (size_t side = 0; side < SIDES; side++)
        gather(repeats, bundle, partition, side);
    for (size_t part = 0; part < PARTS; part++)
        bundle_clear(&partition->parts[part]);
}

void repeats_start(struct repeats *repeats, const char *tmpdir, size_t memory)
{
    size_t half = max_size(memory / 2, MIB); /* less would make many tiny writes */

    *repeats = (struct repeats){spill_with(tmpdir, half), .counts_budget = half,
                                .counts.value_size = sizeof(struct copies)};
    bundle_start(&repeats->all, &repeats->spill);
}

void repeats_cancel(struct repeats *repeats)
{
    settle(repeats, &repeats->all, &repeats->partition, 1);
}

void repeats_clear(struct repeats *repeats)
{
    bundle_clear(&repeats->all);
}

static void bundle_free(struct bundle *bundle)
{
    for (size_t side = 0; side < SIDES; side++) {
        spool_free(&bundle->essences[side]);
        spool_free(&bundle->verdicts[side]);
    }
}

static void partition_free(struct partition *partition)
{
    if (!partition)
        return;
    for (size_t part = 0; part < COUNT_OF(partition->parts); part++)
        bundle_free(&partition->parts[part]);
    for (size_t side = 0; side < SIDES; side++)
        spool_free(&partition->choices[side]);
    partition_free(partition->deeper);
    free(partition);
}

void repeats_free(struct repeats *repeats)
{
    bundle_free(&repeats->all);
    partition_free(repeats->partition);
    spill_free(&repeats->spill);
    keymap_free(&repeats->counts);
    buffer_free(&repeats->reader.window);
    buffer_free(&repeats->essence);
}
