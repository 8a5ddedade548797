/* The join on equal keys. The right's group is held, and the left's streams past it. */
#include "csvmjoin/join.h"

static bool note_width(const void *context, struct parser *parser, const struct fields *fields,
                       void *noted)
{
    (void)context, (void)parser;
    ((struct noted *)noted)->width = fields->count;
    return true;
}

static void join_groups(struct join *join)
{
    struct pair *pair = &join->pair;
    struct held *held = &join->held;

    join_take_tail(join, &held->first);
    while (pair_step(pair, &pair->right)) {
        join_take_tail(join, &join->tail);
        if (join->type < JOIN_SEMI)
            spool_add_text(&held->rest, buffer_text(&join->tail));
    }
    do {
        struct text tail = buffer_text(&held->first);
        spool_rewind(&held->reader, &held->rest);
        do
            join_write_left(join, &tail);
        while (spool_read_text(&held->reader, &tail));
    } while (pair_step(pair, &pair->left));
    if (spool_size(&held->rest))
        spool_clear(&held->rest);
}

void join_equal(struct join *join)
{
    struct pair *pair = &join->pair;
    struct cursor *left = &pair->left.feed.cursor, *right = &pair->right.feed.cursor;

    join->held.spill = spill_with(pair->settings->tmpdir, pair_memory(pair));
    join->held.rest.spill = &join->held.spill;
    pair->left.table.layout.extract = note_width;
    pair->left.table.layout.extra_size = sizeof(struct noted);
    join_start(join);
    cursor_next(left);
    cursor_next(right);
    while (left->row || right->row) {
        int order = pair_order(pair);
        if (order == 0 && !key_has_empty_part(&pair->left.table.layout.keys, cursor_key(left))) {
            join_groups(join);
        } else if (order <= 0) {
            join_write_left(join, NULL);
            pair_step(pair, &pair->left);
        } else {
            join_write_right(join);
            pair_step(pair, &pair->right);
        }
    }
}
