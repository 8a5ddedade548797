/*
 * A repeated key. The n-th copy of a record on the left cancels its n-th copy on the right, and
 * what is left pairs off in order. Copies are counted by a 128-bit hash of the compared values. If
 * the counts would not fit in memory, each pass takes only a share of the hashes.
 */
#include "common/spool.h"
#include "csvrecon/recon.h"

#include <xxhash.h>

enum { COUNT_MEMORY = 128 }; /* for each distinct record */

struct half {
    struct side *side;
    struct spool records, hashes;
    struct spool_reader reader, hash_reader;
    uint64_t count, passed;
    struct buffer cancelled; /* a bit for each record */
};

static void hold(struct half *half)
{
    struct cursor *cursor = &half->side->feed.cursor;

    half->count = half->passed = half->cancelled.size = 0;
    do {
        spool_add_text(&half->records, cursor_record(cursor));
        if (half->count++ % 8 == 0)
            buffer_add_byte(&half->cancelled, 0);
    } while (cursor_next_in_group(cursor));
}

static void hash_records(struct recon *recon, struct half *half)
{
    struct text record;

    for (spool_rewind(&half->reader, &half->records); spool_read_text(&half->reader, &record);) {
        struct text essence = record_essence(recon, half->side, record);
        XXH128_hash_t hash = XXH3_128bits(essence.data, essence.size);
        memcpy(spool_extend(&half->hashes, sizeof hash), &hash, sizeof hash);
    }
}

/* How many copies of a record the left has yet to offer, and how many the right has taken. */
struct copies {
    uint64_t offered, taken;
};

enum sweep { OFFER, TAKE, CANCEL_TAKEN };

static void sweep(struct half *half, struct keymap *counts, enum sweep what, uint64_t pass,
                  uint64_t passes)
{
    spool_rewind(&half->hash_reader, &half->hashes);
    for (uint64_t i = 0; i < half->count; i++) {
        struct text hash = {spool_read(&half->hash_reader, sizeof(XXH128_hash_t)),
                            sizeof(XXH128_hash_t)};
        if (load_word(hash.data) % passes != pass)
            continue;
        size_t number = what == OFFER ? keymap_add(counts, hash) : keymap_find(counts, hash);
        if (number == NO_SUCH_KEY)
            continue;
        struct copies *copies = keymap_value(counts, number);
        bool cancels =
            what == TAKE ? copies->taken < copies->offered : what == CANCEL_TAKEN && copies->taken;
        copies->offered += what == OFFER;
        if (cancels) {
            copies->taken = what == TAKE ? copies->taken + 1 : copies->taken - 1;
            half->cancelled.data[i / 8] = (char)(half->cancelled.data[i / 8] | 1 << i % 8);
        }
    }
}

static void cancel_identical(struct recon *recon, struct half *left, struct half *right)
{
    uint64_t passes = left->count * COUNT_MEMORY / (pair_memory(&recon->pair) / 2 + 4 * MIB) + 1;
    struct keymap counts = {.value_size = sizeof(struct copies)};

    hash_records(recon, left);
    hash_records(recon, right);
    for (uint64_t pass = 0; pass < passes; pass++) {
        sweep(left, &counts, OFFER, pass, passes);
        sweep(right, &counts, TAKE, pass, passes);
        sweep(left, &counts, CANCEL_TAKEN, pass, passes);
        keymap_free(&counts);
    }
    spool_clear(&left->hashes);
    spool_clear(&right->hashes);
}

static bool next_survivor(struct half *half, struct text *record, uint64_t *cancelled)
{
    for (; spool_read_text(&half->reader, record); ++*cancelled) {
        uint64_t i = half->passed++;
        if (!(half->cancelled.data[i / 8] >> i % 8 & 1))
            return true;
    }
    return false;
}

void reconcile_groups(struct recon *recon)
{
    static struct spill spill;
    static struct half left = {.records.spill = &spill, .hashes.spill = &spill};
    static struct half right = {.records.spill = &spill, .hashes.spill = &spill};
    uint64_t counted_already = 0;
    struct text old, new;

    if (!spill.tmpdir)
        spill = spill_with(recon->pair.settings->tmpdir, pair_memory(&recon->pair) / 2);
    left.side = &recon->pair.left;
    right.side = &recon->pair.right;
    hold(&left);
    hold(&right);
    if (left.count + right.count > 2)
        cancel_identical(recon, &left, &right);
    spool_rewind(&left.reader, &left.records);
    spool_rewind(&right.reader, &right.records);
    while (next_survivor(&left, &old, &recon->counts[CHANGE_NONE])) {
        if (next_survivor(&right, &new, &counted_already))
            note_pair(recon, old, new);
        else
            note_unpaired(recon, left.side, old);
    }
    while (next_survivor(&right, &new, &counted_already))
        note_unpaired(recon, right.side, new);
    spool_clear(&left.records);
    spool_clear(&right.records);
}
