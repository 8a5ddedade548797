/* The three forms of the output: records, cells and counts. */
#include "csvrecon/recon.h"
#include "table/compose.h"

static const char *const change_names[] = {"added", "removed", "changed", "unchanged"};

static const struct dialect *dialect_of(const struct recon *recon)
{
    return &recon->pair.left.table.header.dialect;
}

/* Adds a delimiter after the word; the row's last one is taken off by end_row. */
static void add_word(const struct recon *recon, struct sink *out, const char *word)
{
    buffer_add(&out->pending, text_of(word));
    buffer_add_byte(&out->pending, dialect_of(recon)->delimiter);
}

static void end_row(struct sink *out)
{
    out->pending.size--;
    sink_end_record(out);
}

/* column is the left's, whichever side the record is from. */
static void add_cell(struct reconciler *reconciler, const struct fields *fields, size_t column)
{
    const struct recon *recon = reconciler->recon;
    struct buffer *row = &reconciler->walk.out->pending;

    if (fields->splitter != &reconciler->walk.left.splitter)
        walk_add_field(&reconciler->walk, row, fields, right_column(recon, column));
    else if (column < recon->columns && recon->links[column].translation)
        field_encode(row, dialect_of(recon), left_value(recon, fields, column));
    else
        walk_add_field(&reconciler->walk, row, fields, column);
    add_word(recon, reconciler->walk.out, "");
}

static void add_keys(struct reconciler *reconciler, const char *change, const struct fields *fields)
{
    const struct recon *recon = reconciler->recon;
    const struct key_spec *keys = &recon->pair.left.table.layout.keys;

    add_word(recon, reconciler->walk.out, change);
    for (size_t i = 0; i < keys->count; i++)
        add_cell(reconciler, fields, keys->parts[i].column);
}

static void write_record(struct reconciler *reconciler, const char *change,
                         const struct walk_side *side, const struct fields *fields)
{
    const struct recon *recon = reconciler->recon;

    add_word(recon, reconciler->walk.out, change);
    for (size_t column = 0; column < recon->columns; column++)
        add_cell(reconciler, fields, column);
    reconciler->walk.out->pending.size--;
    walk_add_extra_fields(&reconciler->walk, &reconciler->walk.out->pending, fields,
                          side->table->header.columns);
    sink_end_record(reconciler->walk.out);
}

static void write_cell(struct reconciler *reconciler, const struct fields *old,
                       const struct fields *new, size_t column)
{
    const struct recon *recon = reconciler->recon;
    struct buffer *row = &reconciler->walk.out->pending;

    add_keys(reconciler, change_names[CHANGE_CHANGED], old);
    if (recon->pair.left.settings.no_header || column >= recon->columns)
        buffer_format(row, "%zu", column + 1);
    else
        field_encode(row, dialect_of(recon), header_name(&recon->pair.left.table.header, column));
    add_word(recon, reconciler->walk.out, "");
    add_cell(reconciler, old, column);
    add_cell(reconciler, new, column);
    end_row(reconciler->walk.out);
}

void write_header(struct recon *recon)
{
    const struct table *left = &recon->pair.left.table;

    table_begin_output(left, &recon->pair.out);
    if (left->settings->no_header)
        return;
    add_word(recon, &recon->pair.out, "change");
    if (recon->summary) {
        add_word(recon, &recon->pair.out, "count");
    } else if (recon->cells) {
        add_key_names(&recon->pair.out.pending, left);
        add_word(recon, &recon->pair.out, "column");
        add_word(recon, &recon->pair.out, "old");
        add_word(recon, &recon->pair.out, "new");
    } else {
        buffer_add(&recon->pair.out.pending, buffer_text(&left->header.record));
        add_word(recon, &recon->pair.out, "");
    }
    end_row(&recon->pair.out);
}

void note_unpaired(struct reconciler *reconciler, struct walk_side *side, struct text record)
{
    const struct recon *recon = reconciler->recon;
    enum change change = side == &reconciler->walk.left ? CHANGE_REMOVED : CHANGE_ADDED;

    reconciler->counts[change]++;
    if (recon->summary)
        return;
    struct fields fields = side_split(side, record);
    if (!recon->cells) {
        write_record(reconciler, change_names[change], side, &fields);
        return;
    }
    add_keys(reconciler, change_names[change], &fields);
    for (int empty = 0; empty < 3; empty++)
        add_word(recon, reconciler->walk.out, "");
    end_row(reconciler->walk.out);
}

void note_pair(struct reconciler *reconciler, struct text left, struct text right)
{
    const struct recon *recon = reconciler->recon;
    struct fields old = side_split(&reconciler->walk.left, left),
                  new = side_split(&reconciler->walk.right, right);
    bool changed = false;

    for (size_t column = 0; column < columns_to_compare(recon, &old, &new); column++) {
        if (!cell_changed(reconciler, &old, &new, column))
            continue;
        changed = true;
        if (recon->cells)
            write_cell(reconciler, &old, &new, column);
    }
    reconciler->counts[changed ? CHANGE_CHANGED : CHANGE_NONE]++;
    if (changed && !recon->cells && !recon->summary) {
        write_record(reconciler, "old", &reconciler->walk.left, &old);
        write_record(reconciler, "new", &reconciler->walk.right, &new);
    }
}

void write_summary(struct recon *recon)
{
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        add_word(recon, &recon->pair.out, change_names[change]);
        buffer_format(&recon->pair.out.pending, "%" PRIu64, recon->counts[change]);
        sink_end_record(&recon->pair.out);
    }
}
