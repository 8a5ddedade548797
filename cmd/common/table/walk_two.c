#include "table/walk_two.h"

void walk_run(struct pair *pair, struct pipeline_tool tool, void *context)
{
    pipeline_run(
        &(struct pipeline){{&pair->left.feed, &pair->right.feed}, &pair->out, tool, context});
}

struct walk walk_over(const struct pair *pair, struct stretch *stretch)
{
    return (struct walk){{&pair->left.table, source_name(pair->left.path), &stretch->cursors[0]},
                         {&pair->right.table, source_name(pair->right.path), &stretch->cursors[1]},
                         stretch->out,
                         pair->may_be_spelled};
}

void walk_free(struct walk *walk)
{
    splitter_free(&walk->left.splitter);
    splitter_free(&walk->right.splitter);
}

int walk_compare_units(void *state, const struct cursor *a, const struct cursor *b)
{
    const struct walk *walk = state;

    /* A key compares equal to any start of itself. */
    return key_compare(cursor_key(a),
                       key_before_spelling(&walk->left.table->layout.keys, cursor_key(b)));
}

void walk_start(struct walk *walk)
{
    walk->left.matched = walk->right.matched = 0;
    cursor_next(walk->left.cursor);
    cursor_next(walk->right.cursor);
}

static noreturn void refuse_spelling(struct walk_side *side, size_t column, const char *other)
{
    const struct cursor *cursor = side->cursor;

    die("%s: %s in key column %s is spelled %s; give the key the flag n or t if they are the same, "
        "or s if not",
        CURSOR_WHERE(cursor), excerpt_of_field(cursor->batch, cursor_record(cursor), column).string,
        table_column_label(side->table, column).string, other);
}

void walk_refuse_spelling(struct walk_side *side, size_t column, struct excerpt other,
                          struct place place)
{
    refuse_spelling(side, column, format_string("%s at %s", other.string, WHERE(place)));
}

void walk_check_spelling(struct walk *walk, size_t shared)
{
    const struct cursor *right = walk->right.cursor;
    const struct key_spec *keys = &walk->left.table->layout.keys;
    const struct key_part *part = key_spelling_at(keys, cursor_key(walk->left.cursor), shared);

    if (!part)
        return;
    size_t column = walk->right.table->layout.keys.parts[part - keys->parts].column;
    walk_refuse_spelling(&walk->left, part->column,
                         excerpt_of_field(right->batch, cursor_record(right), column),
                         place_in(right->batch, right->row->start));
}

void walk_check_new_spelling(struct walk *walk, struct walk_side *side)
{
    const struct cursor *cursor = side->cursor;
    const struct walk_side *other = side == &walk->left ? &walk->right : &walk->left;
    const struct key_part *part =
        key_spelling_at(&side->table->layout.keys, cursor_key(cursor), cursor->row->shared);

    if (part)
        refuse_spelling(side, part->column,
                        format_string("another way in %s, and in %s",
                                      side->table->tracer ? "another record" : "the record above",
                                      other->name));
}

void walk_add_extra_fields(const struct walk *walk, struct buffer *row, const struct fields *fields,
                           size_t from)
{
    if (fields->count <= from || fields_blank_from(fields, from))
        return;
    for (size_t column = from; column < fields->count; column++) {
        buffer_add_byte(row, walk->left.table->header.dialect.delimiter);
        walk_add_field(walk, row, fields, column);
    }
}
