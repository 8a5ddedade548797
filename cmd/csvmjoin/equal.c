/* The join on equal keys. The right's group is held, and the left's streams past it. */
#include "csvmjoin/join.h"

static void join_groups(struct joiner *joiner)
{
    struct walk *walk = &joiner->walk;
    struct held *held = &joiner->held;
    enum join_type type = joiner->join->type;

    join_take_tail(joiner, &held->first);
    while (walk_step(walk, &walk->right)) {
        join_take_tail(joiner, &joiner->tail);
        if (type != JOIN_SEMI && type != JOIN_ANTI)
            spool_add_text(&held->rest, buffer_text(&joiner->tail));
    }
    do {
        struct text tail = buffer_text(&held->first);
        spool_rewind(&held->reader, &held->rest);
        do
            join_write_left(joiner, &tail);
        while (spool_read_text(&held->reader, &tail));
    } while (walk_step(walk, &walk->left));
    if (spool_size(&held->rest))
        spool_clear(&held->rest);
}

static void join_stretch(void *state)
{
    struct joiner *joiner = state;
    struct walk *walk = &joiner->walk;
    const struct cursor *left = walk->left.cursor, *right = walk->right.cursor;

    walk_start(walk);
    while (left->row || right->row) {
        int order = walk_order(walk);
        assert((order > 0 || left->row) && (order < 0 || right->row));
        if (order == 0 && !key_has_empty_part(&walk->left.table->layout.keys, cursor_key(left))) {
            join_groups(joiner);
        } else if (order <= 0) {
            join_write_left(joiner, NULL);
            walk_step(walk, &walk->left);
        } else {
            join_write_right(joiner);
            walk_step(walk, &walk->right);
        }
    }
}

void join_equal(struct join *join)
{
    join_note_widths(join);
    join_run(join, join_stretch, walk_compare_units);
}
