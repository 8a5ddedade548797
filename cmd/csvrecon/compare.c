/* Whether two records, or two cells, agree. */
#include "csvrecon/recon.h"
#include "table/compose.h"

struct text left_value(const struct recon *recon, const struct fields *left, size_t column)
{
    const struct translation *translation =
        column < recon->columns ? recon->links[column].translation : NULL;
    return translation ? translate(translation, field_value(left, column))
                       : field_value(left, column);
}

/* Ragged records' fields beyond the header pair off by place. */
size_t right_column(const struct recon *recon, size_t column)
{
    if (column >= recon->columns)
        return column - recon->columns + recon->pair.right.table.header.columns;
    return recon->links[column].right == NO_COLUMN ? MAX_COLUMNS : recon->links[column].right;
}

size_t columns_to_compare(const struct recon *recon, const struct fields *left,
                          const struct fields *right)
{
    size_t width = recon->pair.right.table.header.columns;
    return max_size(left ? left->count : 0,
                    recon->columns + (right ? max_size(right->count, width) - width : 0));
}

static bool is_compared(const struct recon *recon, size_t column)
{
    return column >= recon->columns || recon->links[column].compared;
}

static bool is_tolerant(const struct recon *recon, size_t column)
{
    return column < recon->columns && recon->links[column].tolerant;
}

bool cell_changed(struct reconciler *reconciler, const struct fields *left,
                  const struct fields *right, size_t column)
{
    const struct recon *recon = reconciler->recon;

    if (!is_compared(recon, column))
        return false;
    struct text old = left_value(recon, left, column),
                new = field_value(right, right_column(recon, column));
    if (!is_tolerant(recon, column))
        return !padded_equal(old, new);
    if (padded_equal(old, new) && is_read_alike(recon, column))
        return false;
    return recon->links[column].time_tolerance.text
               ? times_differ(recon, old, new, column)
               : numbers_differ(reconciler, old, new, &recon->links[column]);
}

static bool all_are_read_alike(const struct recon *recon)
{
    for (size_t i = 0; i < BUFFER_COUNT(&recon->tolerant_columns, size_t); i++)
        if (!is_read_alike(recon, BUFFER_ITEMS(&recon->tolerant_columns, size_t)[i]))
            return false;
    return true;
}

bool records_identical(struct reconciler *reconciler, struct text left, struct text right)
{
    const struct recon *recon = reconciler->recon;

    if (!all_are_read_alike(recon))
        return false;
    if (recon->same_bytes_agree && padded_equal(left, right))
        return true;
    struct fields old = side_split(&reconciler->walk.left, left),
                  new = side_split(&reconciler->walk.right, right);
    for (size_t column = 0, count = columns_to_compare(recon, &old, &new); column < count; column++)
        if (is_compared(recon, column) &&
            !padded_equal(left_value(recon, &old, column),
                          field_value(&new, right_column(recon, column))))
            return false;
    return true;
}

/* Each value that is not empty, with its size and its column. */
struct text record_essence(struct reconciler *reconciler, struct walk_side *side,
                           struct text record)
{
    const struct recon *recon = reconciler->recon;
    struct buffer *essence = &reconciler->essence;
    struct fields fields = side_split(side, record);
    bool left = side == &reconciler->walk.left;
    size_t count = columns_to_compare(recon, left ? &fields : NULL, left ? NULL : &fields);

    essence->size = 0;
    for (size_t column = 0; column < count; column++) {
        if (!is_compared(recon, column))
            continue;
        struct text value = left ? left_value(recon, &fields, column)
                                 : field_value(&fields, right_column(recon, column));
        size_t start = essence->size;
        size_t own = left ? column : right_column(recon, column);
        if (!is_tolerant(recon, column))
            buffer_add_padded(essence, value);
        else if (recon->links[column].time_tolerance.text)
            add_time_essence(essence, layout_rules(&side->table->layout, own), value);
        else
            add_number_essence(reconciler, layout_rules(&side->table->layout, own), value);
        const uint32_t label[] = {(uint32_t)(essence->size - start), (uint32_t)column};
        if (essence->size > start)
            buffer_add(essence, (struct text){(const char *)label, sizeof label});
    }
    return buffer_text(essence);
}
