/* The header and the rows of a join. */
#include "csvmjoin/join.h"
#include "key/keymap.h"

#include <stdlib.h>

#define NOT_A_KEY SIZE_MAX

static size_t key_number(const struct side *side, size_t column)
{
    for (size_t i = 0; i < side->table.layout.keys.count; i++)
        if (side->table.layout.keys.parts[i].column == column)
            return i;
    return NOT_A_KEY;
}

static char delimiter_of(const struct join *join)
{
    return join->pair.left.table.header.dialect.delimiter;
}

static void add_right_names(struct join *join, struct buffer *row)
{
    const struct header *left = &join->pair.left.table.header,
                        *right = &join->pair.right.table.header;
    struct keymap taken = {0}, rights = {0};
    struct buffer name = {0};

    for (size_t column = 0; column < left->columns; column++)
        keymap_add(&taken, header_name(left, column));
    for (size_t column = 0; column < right->columns; column++)
        keymap_add(&rights, header_name(right, column));
    for (size_t i = 0; i < BUFFER_COUNT(&join->carried, size_t); i++) {
        buffer_set(&name, header_name(right, BUFFER_ITEMS(&join->carried, size_t)[i]));
        for (bool renamed = false;
             keymap_find(&taken, buffer_text(&name)) != NO_SUCH_KEY ||
             (renamed && keymap_find(&rights, buffer_text(&name)) != NO_SUCH_KEY);
             renamed = true)
            buffer_add(&name, text_of("_right"));
        keymap_add(&taken, buffer_text(&name));
        buffer_add_byte(row, delimiter_of(join));
        add_column_name(row, &left->dialect, buffer_text(&name), "");
    }
    keymap_free(&taken);
    keymap_free(&rights);
    buffer_free(&name);
}

void join_write_header(struct join *join)
{
    struct pair *pair = &join->pair;

    for (size_t column = 0; column < pair->right.table.header.columns && !join_only_filters(join);
         column++) {
        if (key_number(&pair->right, column) == NOT_A_KEY) {
            *BUFFER_PUSH(&join->carried, size_t) = column;
            buffer_add_byte(&join->nothing, delimiter_of(join));
        }
    }
    if (join_only_filters(join)) {
        table_write_header(&pair->left.table, &pair->out);
        return;
    }
    table_begin_output(&pair->left.table, &pair->out);
    if (pair->left.settings.no_header)
        return;
    buffer_add(&pair->out.pending, buffer_text(&pair->left.table.header.record));
    add_right_names(join, &pair->out.pending);
    sink_end_record(&pair->out);
}

/* Appends some neighbouring fields in one move, with the delimiters between them. */
INLINE void add_fields(struct buffer *row, const struct fields *fields, size_t first, size_t last)
{
    struct text from = field_raw(fields, first), to = field_raw(fields, last);
    buffer_add_padded(row, (struct text){from.data, (size_t)(to.data - from.data) + to.size});
}

void join_take_tail(struct joiner *joiner, struct buffer *tail)
{
    const struct join *join = joiner->join;
    struct walk_side *right = &joiner->walk.right;
    const size_t *carried = BUFFER_ITEMS(&join->carried, size_t),
                 count = BUFFER_COUNT(&join->carried, size_t);

    tail->size = 0;
    if (join_only_filters(join))
        return;
    struct fields fields = side_fields(right);
    bool alike =
        right->table->header.dialect.delimiter == delimiter_of(join) &&
        right->table->header.dialect.quotes == join->pair.left.table.header.dialect.quotes &&
        fields.count >= right->table->header.columns;
    for (size_t i = 0; i < count; i++) {
        size_t first = carried[i];
        buffer_add_byte(tail, delimiter_of(join));
        while (alike && i + 1 < count && carried[i + 1] == carried[i] + 1)
            i++;
        if (alike)
            add_fields(tail, &fields, first, carried[i]);
        else
            walk_add_field(&joiner->walk, tail, &fields, first);
    }
    if (UNLIKELY(fields.count > right->table->header.columns))
        walk_add_extra_fields(&joiner->walk, tail, &fields, right->table->header.columns);
}

static bool note_width(const void *context, struct parser *parser, const struct fields *fields,
                       void *noted)
{
    (void)context, (void)parser;
    ((struct noted *)noted)->width = fields->count;
    return true;
}

void join_note_widths(struct join *join)
{
    join->pair.left.table.layout.extract = note_width;
    join->pair.left.table.layout.extra_size = sizeof(struct noted);
}

/* A left record of another width than the header's must not shift the right's columns. */
static void add_uneven_left(struct joiner *joiner, struct buffer *row, struct text tail)
{
    const struct join *join = joiner->join;
    struct fields fields = side_fields(&joiner->walk.left);
    size_t columns = join->pair.left.table.header.columns;

    add_fields(row, &fields, 0, columns - 1);
    for (size_t column = fields.count; column < columns; column++)
        buffer_add_byte(row, delimiter_of(join));
    buffer_add(row, tail);
    walk_add_extra_fields(&joiner->walk, row, &fields, columns);
}

void join_write_left(struct joiner *joiner, const struct text *tail)
{
    const struct join *join = joiner->join;
    const struct cursor *left = joiner->walk.left.cursor;
    struct buffer *row = &joiner->walk.out->pending;
    bool wants_unmatched =
        join->type == JOIN_LEFT || join->type == JOIN_FULL || join->type == JOIN_ANTI;

    if (tail ? join->type == JOIN_ANTI : !wants_unmatched)
        return;
    if (LIKELY(join_only_filters(join) || ((const struct noted *)cursor_extra(left))->width ==
                                              join->pair.left.table.header.columns)) {
        buffer_add_padded(row, cursor_record(left));
        buffer_add_padded(row, tail ? *tail : buffer_text(&join->nothing));
    } else {
        add_uneven_left(joiner, row, tail ? *tail : buffer_text(&join->nothing));
    }
    sink_end_record(joiner->walk.out);
}

void join_write_right(struct joiner *joiner)
{
    const struct join *join = joiner->join;
    const struct pair *pair = &join->pair;
    struct sink *out = joiner->walk.out;

    if (join->type != JOIN_RIGHT && join->type != JOIN_FULL)
        return;
    struct fields fields = side_fields(&joiner->walk.right);
    for (size_t column = 0; column < pair->left.table.header.columns; column++) {
        size_t key = key_number(&pair->left, column);
        if (column)
            buffer_add_byte(&out->pending, delimiter_of(join));
        if (key != NOT_A_KEY)
            walk_add_field(&joiner->walk, &out->pending, &fields,
                           pair->right.table.layout.keys.parts[key].column);
    }
    join_take_tail(joiner, &joiner->tail);
    buffer_add_padded(&out->pending, buffer_text(&joiner->tail));
    sink_end_record(out);
}

void *joiner_begin(void *context, struct stretch *stretch)
{
    const struct join *join = context;
    struct joiner *joiner = allocate(1, sizeof *joiner);

    *joiner = (struct joiner){walk_over(&join->pair, stretch), join};
    joiner->held.spill =
        spill_with(join->pair.settings->tmpdir, pair_memory(&join->pair) / stretch->threads);
    joiner->held.rest.spill = &joiner->held.spill;
    return joiner;
}

void joiner_end(void *state)
{
    struct joiner *joiner = state;

    walk_free(&joiner->walk);
    buffer_free(&joiner->tail);
    buffer_free(&joiner->held.first);
    buffer_free(&joiner->held.reader.window);
    spool_free(&joiner->held.rest);
    spill_free(&joiner->held.spill);
    free(joiner);
}

void join_run(struct join *join, void (*work)(void *joiner),
              int (*compare_units)(void *, const struct cursor *, const struct cursor *))
{
    join_write_header(join);
    walk_run(&join->pair, (struct pipeline_tool){joiner_begin, work, joiner_end, compare_units},
             join);
}
