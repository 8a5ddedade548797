/* The records of one key, on both sides. Identical ones cancel, and the rest pair off in order. */
#include "csvrecon/recon.h"

static struct walk_side *side_at(struct reconciler *reconciler, size_t side)
{
    return side == LEFT ? &reconciler->walk.left : &reconciler->walk.right;
}

/* Returns how many records the group has. */
static uint64_t hold(struct reconciler *reconciler, size_t side)
{
    struct walk_side *input = side_at(reconciler, side);
    struct spool *records = &reconciler->groups[side].records;
    uint64_t count = 0;

    records->spill = &reconciler->repeats.spill;
    do {
        spool_add_text(records, cursor_record(input->cursor));
        count++;
    } while (walk_step(&reconciler->walk, input));
    return count;
}

/* Returns whether any of the numbers has a currency sign. */
static bool add_essences(struct reconciler *reconciler, size_t side)
{
    struct held_group *group = &reconciler->groups[side];
    struct text record;

    reconciler->met_symbol = false;
    for (spool_rewind(&group->reader, &group->records); spool_read_text(&group->reader, &record);)
        spool_add_text(&reconciler->repeats.all.essences[side],
                       record_essence(reconciler, side_at(reconciler, side), record));
    return reconciler->met_symbol;
}

/* $5 cancels a bare 5, but not €5. So the signs count only where both sides write them. */
static void cancel_identical(struct reconciler *reconciler)
{
    reconciler->symbols_count = false;
    bool on_left = add_essences(reconciler, LEFT), on_right = add_essences(reconciler, RIGHT);
    if (on_left && on_right) {
        repeats_clear(&reconciler->repeats);
        reconciler->symbols_count = true;
        add_essences(reconciler, LEFT);
        add_essences(reconciler, RIGHT);
    }
    repeats_cancel(&reconciler->repeats);
}

/* The next record that has not cancelled. A group with no verdicts has none that has. */
static bool next_survivor(struct reconciler *reconciler, size_t side, struct text *record)
{
    struct held_group *group = &reconciler->groups[side];

    while (spool_read_text(&group->reader, record)) {
        if (spool_size(group->verdicts.spool) == 0 || !*spool_read(&group->verdicts, 1))
            return true;
        reconciler->counts[CHANGE_NONE] += side == LEFT;
    }
    return false;
}

static void pair_off(struct reconciler *reconciler)
{
    struct text old, new;

    for (size_t side = 0; side < SIDES; side++) {
        spool_rewind(&reconciler->groups[side].reader, &reconciler->groups[side].records);
        spool_rewind(&reconciler->groups[side].verdicts, &reconciler->repeats.all.verdicts[side]);
    }
    while (next_survivor(reconciler, LEFT, &old)) {
        if (next_survivor(reconciler, RIGHT, &new))
            note_pair(reconciler, old, new);
        else
            note_unpaired(reconciler, &reconciler->walk.left, old);
    }
    while (next_survivor(reconciler, RIGHT, &new))
        note_unpaired(reconciler, &reconciler->walk.right, new);
}

void reconcile_groups(struct reconciler *reconciler)
{
    uint64_t on_left = hold(reconciler, LEFT);
    bool repeated = on_left + hold(reconciler, RIGHT) > 2;

    if (repeated)
        cancel_identical(reconciler);
    pair_off(reconciler);
    if (repeated)
        repeats_clear(&reconciler->repeats);
    spool_clear(&reconciler->groups[LEFT].records);
    spool_clear(&reconciler->groups[RIGHT].records);
}
