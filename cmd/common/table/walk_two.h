/* One thread's walk over a stretch of two sorted inputs, in the order of their keys. */
#ifndef TABLE_WALK_TWO_H
#define TABLE_WALK_TWO_H

#include "key/walk.h"
#include "table/compose.h"
#include "table/pipeline.h"
#include "table/two_inputs.h"

#include <assert.h>

struct walk_side {
    const struct table *table;
    const char *name; /* as the user gave it */
    struct cursor *cursor;
    struct splitter splitter;
    size_t matched; /* how many leading bytes of its key the other side is known to have too */
};

struct walk {
    struct walk_side left, right;
    struct sink *out;
    bool may_be_spelled; /* some key has no flag, so it may tell 1 from 1.0 */
};

/* Runs a tool on both inputs. Its state begins with a struct walk. */
void walk_run(struct pair *pair, struct pipeline_tool tool, void *context);
struct walk walk_over(const struct pair *pair, struct stretch *stretch);
void walk_free(struct walk *walk);

/*
 * A tool's compare_units. It keeps keys that differ only in spelling, such as 1 and 1.0, in one
 * stretch, so that one thread can check them against each other.
 */
int walk_compare_units(void *walk, const struct cursor *a, const struct cursor *b);

/* Puts both cursors on their first records. */
void walk_start(struct walk *walk);

/*
 * An unflagged key keeps 1 and 1.0 apart, so a value that both files have must have one spelling.
 * The first of these checks the two cursors against each other, and the second a record against
 * the one above it.
 */
void walk_check_spelling(struct walk *walk, size_t shared);
void walk_check_new_spelling(struct walk *walk, struct walk_side *side);

/* Dies because the side's record has a value that is spelled as other at that place. */
noreturn void walk_refuse_spelling(struct walk_side *side, size_t column, struct excerpt other,
                                   struct place place);

/* Moves a side's cursor on, and says whether the new record has the key of the one before. */
INLINE bool walk_step(struct walk *walk, struct walk_side *side)
{
    struct cursor *cursor = side->cursor;

    if (!cursor_next(cursor))
        return false;
    size_t shared = cursor->row->shared;
    if (shared < side->matched) {
        if (walk->may_be_spelled &&
            key_may_be_spelling_at(&side->table->layout.keys, cursor_key(cursor), shared))
            walk_check_new_spelling(walk, side);
        side->matched = shared;
    }
    return shared == cursor_key(cursor).size;
}

/* Compares the keys at the two cursors. A side that has ended comes last. One must have a row. */
INLINE int walk_order(struct walk *walk)
{
    const struct cursor *left = walk->left.cursor, *right = walk->right.cursor;

    assert(left->row || right->row);
    if (UNLIKELY(!left->row || !right->row))
        return left->row ? -1 : 1;
    struct text a = cursor_key(left), b = cursor_key(right);
    size_t size = min_size(a.size, b.size), shared = common_prefix(a.data, b.data, size);
    walk->left.matched = max_size(walk->left.matched, shared);
    walk->right.matched = max_size(walk->right.matched, shared);
    if (shared == size)
        return 0;
    if (walk->may_be_spelled && key_may_be_spelling_at(&walk->left.table->layout.keys, a, shared))
        walk_check_spelling(walk, shared);
    return (unsigned char)a.data[shared] - (unsigned char)b.data[shared];
}

INLINE struct fields side_split(struct walk_side *side, struct text record)
{
    return fields_split(&side->splitter, &side->table->header.dialect, record);
}

INLINE struct fields side_fields(struct walk_side *side)
{
    return cursor_fields(side->cursor, &side->splitter);
}

/* Appends a field of a side to a row of the output, as it stands if it can. */
INLINE void walk_add_field(const struct walk *walk, struct buffer *row, const struct fields *fields,
                           size_t column)
{
    const struct dialect *dialect = &walk->left.table->header.dialect;
    const struct dialect *right = &walk->right.table->header.dialect;
    unsigned char delimiter = (unsigned char)dialect->delimiter;
    struct text raw = field_raw(fields, column);

    if (fields->splitter == &walk->right.splitter &&
        (dialect->quotes != right->quotes ||
         (dialect->delimiter != right->delimiter && text_has_between(raw, delimiter, delimiter))))
        field_encode(row, dialect, field_value(fields, column));
    else
        buffer_add_padded(row, raw);
}

/* Appends a ragged record's filled fields beyond the header's, each after a delimiter. */
void walk_add_extra_fields(const struct walk *walk, struct buffer *row, const struct fields *fields,
                           size_t from);

#endif
