/* The walk over two sorted inputs, on which joining and reconciling are both built. */
#ifndef TABLE_TWO_INPUTS_H
#define TABLE_TWO_INPUTS_H

#include "key/walk.h"
#include "table/compose.h"
#include "table/diagnose.h"
#include "table/feed.h"

struct side {
    const char *path;
    struct words keys;         /* as they were asked for */
    struct words settled_keys; /* with all their flags, once the header has been read */
    struct settings settings;
    struct words paths;
    struct table table;
    struct feed feed;
    struct splitter splitter;
    size_t matched; /* so many first bytes of the cursor's key are known on the other side too */

    /* The rest is for --sort. The table and the feed above then read the sort's output. */
    struct words unsorted_paths;
    struct table unsorted_table;
    struct feed unsorted;
    /* Optional: passes the unsorted feed, header and all, to the sort, on a thread of its own. */
    void (*relay)(struct side *, struct sink *sort);
    struct leftover *sort;
    struct attachment pipe;
    struct sink to_sort;
};

struct pair {
    const struct settings *settings;
    struct words right_keys; /* --right-key */
    bool sort;
    const char *self;  /* argv[0] */
    bool ends_in_time; /* the last key has the flag t, unless it has another type */
    /* Optional: the right's name for one of the left's columns, or NULL if it is the same. */
    const char *(*right_name)(const struct table *left, size_t column);

    struct side left, right;
    struct words right_items; /* -k with the right's names */
    struct sink out;
    bool may_be_spelled; /* some key is unflagged */
};

/* The options that both tools have. */
#define PAIR_OPTIONS(pair)                                                                         \
    {0,          "right-key",        "KEYS",                                                       \
     read_words, &(pair).right_keys, "the right file's key columns, if they differ",               \
     0},                                                                                           \
    {                                                                                              \
        0, "sort", NULL, read_flag, &(pair).sort, "sort both files with csvxsort first", 0         \
    }

/* Starts the sorts, reads the headers and opens the output. The cursors have not moved yet. */
void pair_open(struct pair *pair);

/* Once both cursors have come to the end. */
void pair_close(struct pair *pair);

/* The memory that is left for the tool's own use. */
size_t pair_memory(const struct pair *pair);

/*
 * An unflagged key keeps 1 and 1.0 apart, so a value that both files have must have one spelling.
 * The first of these checks the two cursors against each other, and the second a record against
 * the one above it.
 */
void pair_check_spelling(struct pair *pair, size_t shared);
void pair_check_new_spelling(struct pair *pair, struct side *side);

/* Moves a side's cursor on, and says whether the new record has the key of the one before. */
INLINE bool pair_step(struct pair *pair, struct side *side)
{
    struct cursor *cursor = &side->feed.cursor;

    if (!cursor_next(cursor))
        return false;
    size_t shared = cursor->row->shared;
    if (shared < side->matched) {
        if (pair->may_be_spelled &&
            key_may_be_spelling_at(&side->table.layout.keys, cursor_key(cursor), shared))
            pair_check_new_spelling(pair, side);
        side->matched = shared;
    }
    return shared == cursor_key(cursor).size;
}

/* Compares the keys at the two cursors. A side that has ended comes last; not both may have. */
INLINE int pair_order(struct pair *pair)
{
    const struct cursor *left = &pair->left.feed.cursor, *right = &pair->right.feed.cursor;

    if (UNLIKELY(!left->row || !right->row))
        return left->row ? -1 : 1;
    struct text a = cursor_key(left), b = cursor_key(right);
    size_t size = min_size(a.size, b.size), shared = common_prefix(a.data, b.data, size);
    pair->left.matched = max_size(pair->left.matched, shared);
    pair->right.matched = max_size(pair->right.matched, shared);
    if (shared == size)
        return 0;
    if (pair->may_be_spelled && key_may_be_spelling_at(&pair->left.table.layout.keys, a, shared))
        pair_check_spelling(pair, shared);
    return (unsigned char)a.data[shared] - (unsigned char)b.data[shared];
}

INLINE struct fields side_split(struct side *side, struct text record)
{
    return fields_split(&side->splitter, &side->table.header.dialect, record);
}

INLINE struct fields side_fields(struct side *side)
{
    return cursor_fields(&side->feed.cursor, &side->splitter);
}

/* Appends a field of a side to a row of the output, as it stands if it can. */
INLINE void pair_add_field(const struct pair *pair, struct buffer *row, const struct fields *fields,
                           size_t column)
{
    const struct dialect *dialect = &pair->left.table.header.dialect;
    unsigned char delimiter = (unsigned char)dialect->delimiter;
    struct text raw = field_raw(fields, column);

    if (fields->splitter == &pair->right.splitter &&
        dialect->delimiter != pair->right.table.header.dialect.delimiter &&
        text_has_between(raw, delimiter, delimiter))
        field_encode(row, dialect, field_value(fields, column));
    else
        buffer_add_padded(row, raw);
}

/* Appends a ragged record's filled fields beyond the header's, each after a delimiter. */
void pair_add_extra_fields(const struct pair *pair, struct buffer *row, const struct fields *fields,
                           size_t from);

#endif
