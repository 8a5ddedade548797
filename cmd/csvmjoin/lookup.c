/* --lookup: the right's records are held in a hash table, and the left's stream past it. */
#include "cli/budget.h"
#include "csvmjoin/join.h"
#include "csvmjoin/spellings.h"

/* In held_right.tails, before the bytes of each tail. */
struct tail_head {
    size_t next; /* the offset of the key's next tail, or 0 */
    size_t size;
};

/* The offsets of one key's first and last tails. */
struct tail_list {
    size_t first, last;
};

struct held_right {
    struct keymap keys; /* of struct tail_list */
    struct buffer tails;
    struct spellings spellings;
};

INLINE struct tail_head *head_at(const struct held_right *right, size_t offset)
{
    return (void *)(right->tails.data + offset);
}

static size_t add_tail(struct held_right *right, struct text tail)
{
    const size_t offset = right->tails.size, alignment = _Alignof(struct tail_head);

    *BUFFER_PUSH(&right->tails, struct tail_head) = (struct tail_head){0, tail.size};
    buffer_add(&right->tails, tail);
    buffer_extend(&right->tails, -tail.size % alignment);
    return offset;
}

static void hold_record(struct held_right *right, struct joiner *joiner)
{
    size_t known = right->keys.count,
           number = keymap_add(&right->keys, cursor_key(joiner->walk.right.cursor));
    struct tail_list *list = keymap_value(&right->keys, number);

    if (number < known && join_only_filters(joiner->join))
        return;
    join_take_tail(joiner, &joiner->tail);
    size_t offset = add_tail(right, buffer_text(&joiner->tail));
    *(number < known ? &head_at(right, list->last)->next : &list->first) = offset;
    list->last = offset;
}

static void hold_right(struct held_right *right, struct join *join)
{
    struct pair *pair = &join->pair;
    const size_t limit = budget_share(pair->settings->memory, SHARE_LOOKUP);
    struct joiner *joiner = joiner_begin(join, &(struct stretch){.threads = 1});
    struct walk_side *side = &joiner->walk.right;

    side->cursor = &pair->right.feed.cursor;
    while (cursor_next(side->cursor)) {
        if (pair->may_be_spelled)
            spellings_add(&right->spellings, side);
        if (!key_has_empty_part(&side->table->layout.keys, cursor_key(side->cursor)))
            hold_record(right, joiner);
        if (keymap_memory(&right->keys) + right->tails.size + spellings_memory(&right->spellings) >
            limit)
            die("%s: the file is too large for --lookup to hold in -S; give a larger -S, or --sort "
                "in place of --lookup",
                side->name);
    }
    joiner_end(joiner);
}

static void write_matches(struct joiner *joiner, const struct held_right *right, size_t number)
{
    size_t offset = ((const struct tail_list *)keymap_value(&right->keys, number))->first;

    do {
        const struct tail_head *head = head_at(right, offset);
        join_write_left(joiner, &(struct text){(const char *)(head + 1), head->size});
        offset = head->next;
    } while (offset);
}

static void look_up_stretch(void *state)
{
    struct joiner *joiner = state;
    const struct held_right *right = joiner->join->held_right;
    struct cursor *left = joiner->walk.left.cursor;

    while (cursor_next(left)) {
        size_t number = keymap_find(&right->keys, cursor_key(left));
        /* A key that matches is spelled as the right's is, unless the right has two ways. */
        if (number == NO_SUCH_KEY ? right->spellings.values.count : right->spellings.others.count)
            spellings_check(&right->spellings, &joiner->walk);
        if (number == NO_SUCH_KEY)
            join_write_left(joiner, NULL);
        else
            write_matches(joiner, right, number);
    }
}

void join_by_lookup(struct join *join)
{
    struct pair *pair = &join->pair;
    struct held_right right = {{sizeof(struct tail_list)}, .spellings = spellings_new()};

    join_note_widths(join);
    join_write_header(join);
    hold_right(&right, join);
    join->held_right = &right;
    pair->left.feed.flushed = &pair->out;
    pipeline_run(
        &(struct pipeline){{&pair->left.feed},
                           &pair->out,
                           {joiner_begin, look_up_stretch, joiner_end, .independent_rows = true},
                           join});
    join->held_right = NULL;
    keymap_free(&right.keys);
    buffer_free(&right.tails);
    spellings_free(&right.spellings);
}
