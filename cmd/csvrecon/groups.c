/* The records of one key, on both sides. Identical ones cancel, and the rest pair off in order. */
#include "csvrecon/recon.h"

static struct side *side_at(struct recon *recon, size_t side)
{
    return side == LEFT ? &recon->pair.left : &recon->pair.right;
}

/* Returns how many records the group has. */
static uint64_t hold(struct recon *recon, size_t side)
{
    struct side *input = side_at(recon, side);
    struct spool *records = &recon->groups[side].records;
    uint64_t count = 0;

    records->spill = &recon->repeats.spill;
    do {
        spool_add_text(records, cursor_record(&input->feed.cursor));
        count++;
    } while (pair_step(&recon->pair, input));
    return count;
}

static void add_essences(struct recon *recon, size_t side)
{
    struct held_group *group = &recon->groups[side];
    struct text record;

    for (spool_rewind(&group->reader, &group->records); spool_read_text(&group->reader, &record);)
        spool_add_text(&recon->repeats.all.essences[side],
                       record_essence(recon, side_at(recon, side), record));
}

/* The next record that has not cancelled. A group with no verdicts has none that has. */
static bool next_survivor(struct recon *recon, size_t side, struct text *record)
{
    struct held_group *group = &recon->groups[side];

    while (spool_read_text(&group->reader, record)) {
        if (spool_size(group->verdicts.spool) == 0 || !*spool_read(&group->verdicts, 1))
            return true;
        recon->counts[CHANGE_NONE] += side == LEFT;
    }
    return false;
}

static void pair_off(struct recon *recon)
{
    struct text old, new;

    for (size_t side = 0; side < SIDES; side++) {
        spool_rewind(&recon->groups[side].reader, &recon->groups[side].records);
        spool_rewind(&recon->groups[side].verdicts, &recon->repeats.all.verdicts[side]);
    }
    while (next_survivor(recon, LEFT, &old)) {
        if (next_survivor(recon, RIGHT, &new))
            note_pair(recon, old, new);
        else
            note_unpaired(recon, &recon->pair.left, old);
    }
    while (next_survivor(recon, RIGHT, &new))
        note_unpaired(recon, &recon->pair.right, new);
}

void reconcile_groups(struct recon *recon)
{
    uint64_t on_left = hold(recon, LEFT);
    bool repeated = on_left + hold(recon, RIGHT) > 2;

    if (repeated) {
        add_essences(recon, LEFT);
        add_essences(recon, RIGHT);
        repeats_cancel(&recon->repeats);
    }
    pair_off(recon);
    if (repeated)
        repeats_clear(&recon->repeats);
    spool_clear(&recon->groups[LEFT].records);
    spool_clear(&recon->groups[RIGHT].records);
}
