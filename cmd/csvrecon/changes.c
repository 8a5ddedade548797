/* The three forms of the output: records, cells and counts. */
#include "csvrecon/recon.h"
#include "table/compose.h"

static const char *const change_names[] = {"added", "removed", "changed", "unchanged"};

static const struct dialect *dialect_of(const struct recon *recon)
{
    return &recon->pair.left.table.header.dialect;
}

/* Adds a delimiter after the word; the row's last one is taken off by end_row. */
static void add_word(struct recon *recon, const char *word)
{
    buffer_add(&recon->pair.out.pending, text_of(word));
    buffer_add_byte(&recon->pair.out.pending, dialect_of(recon)->delimiter);
}

static void end_row(struct recon *recon)
{
    recon->pair.out.pending.size--;
    sink_end_record(&recon->pair.out);
}

/* column is the left's, whichever side the record is from. */
static void add_cell(struct recon *recon, const struct fields *fields, size_t column)
{
    struct buffer *row = &recon->pair.out.pending;

    if (fields->splitter != &recon->pair.left.splitter)
        pair_add_field(&recon->pair, row, fields, right_column(recon, column));
    else if (column < recon->columns && recon->links[column].translation)
        field_encode(row, dialect_of(recon), left_value(recon, fields, column));
    else
        pair_add_field(&recon->pair, row, fields, column);
    add_word(recon, "");
}

static void add_keys(struct recon *recon, const char *change, const struct fields *fields)
{
    const struct key_spec *keys = &recon->pair.left.table.layout.keys;

    add_word(recon, change);
    for (size_t i = 0; i < keys->count; i++)
        add_cell(recon, fields, keys->parts[i].column);
}

static void write_record(struct recon *recon, const char *change, const struct side *side,
                         const struct fields *fields)
{
    add_word(recon, change);
    for (size_t column = 0; column < recon->columns; column++)
        add_cell(recon, fields, column);
    recon->pair.out.pending.size--;
    pair_add_extra_fields(&recon->pair, &recon->pair.out.pending, fields,
                          side->table.header.columns);
    sink_end_record(&recon->pair.out);
}

static void write_cell(struct recon *recon, const struct fields *old, const struct fields *new,
                       size_t column)
{
    struct buffer *row = &recon->pair.out.pending;

    add_keys(recon, change_names[CHANGE_CHANGED], old);
    if (recon->pair.settings->no_header || column >= recon->columns)
        buffer_format(row, "%zu", column + 1);
    else
        field_encode(row, dialect_of(recon), header_name(&recon->pair.left.table.header, column));
    add_word(recon, "");
    add_cell(recon, old, column);
    add_cell(recon, new, column);
    end_row(recon);
}

void write_header(struct recon *recon)
{
    const struct table *left = &recon->pair.left.table;

    table_begin_output(left, &recon->pair.out);
    if (left->settings->no_header)
        return;
    add_word(recon, "change");
    if (recon->summary) {
        add_word(recon, "count");
    } else if (recon->cells) {
        add_key_names(&recon->pair.out.pending, left);
        add_word(recon, "column");
        add_word(recon, "old");
        add_word(recon, "new");
    } else {
        buffer_add(&recon->pair.out.pending, buffer_text(&left->header.record));
        add_word(recon, "");
    }
    end_row(recon);
}

void note_unpaired(struct recon *recon, struct side *side, struct text record)
{
    enum change change = side == &recon->pair.left ? CHANGE_REMOVED : CHANGE_ADDED;

    recon->counts[change]++;
    if (recon->summary)
        return;
    struct fields fields = side_split(side, record);
    if (!recon->cells) {
        write_record(recon, change_names[change], side, &fields);
        return;
    }
    add_keys(recon, change_names[change], &fields);
    for (int empty = 0; empty < 3; empty++)
        add_word(recon, "");
    end_row(recon);
}

void note_pair(struct recon *recon, struct text left, struct text right)
{
    struct fields old = side_split(&recon->pair.left, left),
                  new = side_split(&recon->pair.right, right);
    bool changed = false;

    for (size_t column = 0; column < columns_to_compare(recon, &old, &new); column++) {
        if (!cell_changed(recon, &old, &new, column))
            continue;
        changed = true;
        if (recon->cells)
            write_cell(recon, &old, &new, column);
    }
    recon->counts[changed ? CHANGE_CHANGED : CHANGE_NONE]++;
    if (changed && !recon->cells && !recon->summary) {
        write_record(recon, "old", &recon->pair.left, &old);
        write_record(recon, "new", &recon->pair.right, &new);
    }
}

void write_summary(struct recon *recon)
{
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        add_word(recon, change_names[change]);
        buffer_format(&recon->pair.out.pending, "%" PRIu64, recon->counts[change]);
        sink_end_record(&recon->pair.out);
    }
}
