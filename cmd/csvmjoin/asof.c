/*
 * The as-of join. The last key is a time, and the keys before it must be equal. The right cursor
 * is kept on the first record that is not earlier than the left one; the record before it is held.
 */
#include "csvmjoin/join.h"
#include "key/extract.h"

/* Epochs in two units are both counted in the finer one. */
struct time_column {
    size_t column;
    wide epoch;     /* that unit, or 0 if none is given */
    int64_t factor; /* from the column's own unit to it */
};

struct track {
    struct walk_side *side;
    struct cursor *cursor;
    struct timeline timeline;
    wide time; /* of the cursor's record */
    bool timed;
};

struct as_of {
    struct joiner *joiner;
    const struct join *join;
    struct track left, right;
    struct buffer held_key, held_tail;
    wide held_time;
    bool holding;
};

static bool note_time(const void *context, struct parser *parser, const struct fields *fields,
                      void *extra)
{
    const struct time_column *time = context;
    struct noted *noted = extra;

    noted->width = fields->count;
    if (!timestamp_extract(noted->stamps, parser, fields, time->column))
        return false;
    if (LIKELY(time->factor == 1) || noted->stamps->kind != TIMESTAMP_NUMBER)
        return true;
    wide *ticks = &noted->stamps->ticks, most = MOST_TICKS / time->factor;
    if (*ticks >= most || *ticks <= -most)
        return parser_fault(parser, fields, time->column, FAULT_OUT_OF_RANGE);
    *ticks *= time->factor;
    return true;
}

/* The last key is read as a time, and leaves the key. */
static void extract_last_key(struct side *side, const struct side *other, struct time_column *time)
{
    struct layout *layout = &side->table.layout;
    const struct key_part *part = &layout->keys.parts[--layout->keys.count];
    wide epoch = side->settings.epoch, finer = other->settings.epoch;

    if (part->descending || !key_type_of(part)->computable)
        die("--asof takes the last key for a time in ascending order; drop its flags");
    if (!epoch != !finer)
        die("give both --left-epoch and --right-epoch, or --epoch for both files");
    finer = finer > epoch ? finer : epoch;
    *time = (struct time_column){part->column, finer, epoch ? (int64_t)(finer / epoch) : 1};
    layout->extract = note_time;
    layout->context = time;
    layout->extra_size = sizeof(struct noted) + sizeof(struct timestamp);
}

static struct track track_of(struct walk_side *side, const struct join *join)
{
    const struct time_column *time = side->table->layout.context;

    return (struct track){
        side, side->cursor, {&join->within, time->epoch, side->table, time->column}};
}

static void step(struct walk *walk, struct track *track)
{
    bool first = !track->cursor->row, same_key = walk_step(walk, track->side) && !first;

    if (!track->cursor->row)
        return;
    const struct timestamp *stamp = ((const struct noted *)cursor_extra(track->cursor))->stamps;
    track->timed = stamp->kind != TIMESTAMP_EMPTY;
    if (track->timed)
        timeline_admit(&track->timeline, stamp, track->cursor);
    if (same_key && stamp->ticks < track->time)
        refuse_earlier_time(&track->timeline, track->cursor);
    track->time = stamp->ticks;
}

static void check_same_unit(const struct as_of *as_of)
{
    const struct timeline *left = &as_of->left.timeline, *right = &as_of->right.timeline;

    if (right->kind &&
        (!timestamp_kinds_agree(left->kind, right->kind) || left->second != right->second))
        die("%s: this time is not of the kind or in the unit of those in %s; give --left-epoch "
            "and --right-epoch, or --time-format",
            CURSOR_WHERE(as_of->left.cursor), as_of->right.side->name);
}

/* Moves the right cursor up to the left one. Returns whether it is then on the same key. */
static bool catch_up(struct as_of *as_of)
{
    struct track *right = &as_of->right;
    wide last = as_of->left.time - (as_of->join->direction == ASOF_FORWARD);
    int order;

    while ((order = walk_order(&as_of->joiner->walk)) > 0 || (order == 0 && right->time <= last)) {
        const struct row *next = right->cursor->row + 1;
        const struct noted *noted =
            (const void *)((const char *)cursor_extra(right->cursor) + right->cursor->extra_size);
        /* A record need not be held if the next will take its place. */
        if (order == 0 &&
            (next == right->cursor->end || next->shared < cursor_key(right->cursor).size ||
             noted->stamps->ticks > last)) {
            buffer_set(&as_of->held_key, cursor_key(right->cursor));
            join_take_tail(as_of->joiner, &as_of->held_tail);
            as_of->held_time = right->time;
            as_of->holding = true;
        }
        step(&as_of->joiner->walk, right);
    }
    return order == 0;
}

static bool is_within(const struct as_of *as_of, wide earlier, wide later)
{
    return !as_of->join->within.text || later <= timeline_after(&as_of->left.timeline, earlier);
}

static const struct buffer *find_match(struct as_of *as_of)
{
    enum direction direction = as_of->join->direction;
    wide time = as_of->left.time;
    bool after = catch_up(as_of) && direction != ASOF_BACKWARD && as_of->right.timed;
    bool before = direction != ASOF_FORWARD && as_of->holding &&
                  text_equal(buffer_text(&as_of->held_key), cursor_key(as_of->left.cursor));

    check_same_unit(as_of);
    before = before && is_within(as_of, as_of->held_time, time);
    after = after && is_within(as_of, time, as_of->right.time);
    if (before && (!after || time - as_of->held_time <= as_of->right.time - time))
        return &as_of->held_tail;
    if (after)
        join_take_tail(as_of->joiner, &as_of->joiner->tail);
    return after ? &as_of->joiner->tail : NULL;
}

static void join_all(void *state)
{
    struct joiner *joiner = state;
    struct walk *walk = &joiner->walk;
    struct as_of as_of = {joiner, joiner->join, track_of(&walk->left, joiner->join),
                          track_of(&walk->right, joiner->join)};
    const struct key_spec *keys = &walk->left.table->layout.keys;

    step(walk, &as_of.right);
    for (step(walk, &as_of.left); as_of.left.cursor->row; step(walk, &as_of.left)) {
        bool may_match =
            as_of.left.timed && !key_has_empty_part(keys, cursor_key(as_of.left.cursor));
        const struct buffer *match = may_match ? find_match(&as_of) : NULL;
        struct text tail = match ? buffer_text(match) : text_of("");
        join_write_left(joiner, match ? &tail : NULL);
    }
    while (as_of.right.cursor->row)
        step(walk, &as_of.right);
    buffer_free(&as_of.held_key);
    buffer_free(&as_of.held_tail);
}

void join_as_of(struct join *join)
{
    struct time_column left, right;

    extract_last_key(&join->pair.left, &join->pair.right, &left);
    extract_last_key(&join->pair.right, &join->pair.left, &right);
    join_run(join, join_all, NULL);
}
