/* --tolerance with a duration: columns that are compared as times. */
#include "csvrecon/recon.h"
#include "table/diagnose.h"

#define DAY_TICKS (UNIT_TICKS * 24 * 3600)

/* The parsers have found the value to be a time, or missing. */
static struct timestamp read_time(const struct value_rules *rules, struct text value,
                                  unsigned *all_clues)
{
    struct timestamp stamp = {0};
    unsigned clues = 0;

    timestamp_parse(&stamp, &clues, rules, value);
    *all_clues |= clues;
    return stamp;
}

void add_time_essence(struct buffer *essence, const struct value_rules *rules, struct text value)
{
    unsigned clues = 0;
    struct timestamp stamp = read_time(rules, value, &clues);

    if (stamp.kind == TIMESTAMP_EMPTY)
        return;
    /* Times that cannot be compared stay apart, so that times_differ gets to refuse them. */
    clues &= CLUES_OF_KIND | CLUES_OF_OFFSET;
    buffer_add(essence, (struct text){(const char *)&clues, sizeof clues});
    buffer_add(essence, (struct text){(const char *)&stamp.ticks, sizeof stamp.ticks});
}

static noreturn void refuse_times(const struct pair *pair, struct text old, struct text new,
                                  size_t column, struct complaint complaint)
{
    die("column %s, with %s in %s and %s in %s, %s; %s",
        table_column_label(&pair->left.table, column).string, QUOTED(old),
        source_name(pair->left.path), QUOTED(new), source_name(pair->right.path), complaint.what,
        complaint.remedy);
}

bool times_differ(const struct recon *recon, struct text old, struct text new, size_t column)
{
    const struct pair *pair = &recon->pair;
    const struct link *link = &recon->links[column];
    unsigned clues = 0;
    struct timestamp left = read_time(layout_rules(&pair->left.table.layout, column), old, &clues),
                     right = read_time(layout_rules(&pair->right.table.layout, link->right), new,
                                       &clues);

    if (left.kind == TIMESTAMP_EMPTY || right.kind == TIMESTAMP_EMPTY)
        return left.kind != right.kind;
    unsigned conflict = clues_in_conflict(clues & (CLUES_OF_KIND | CLUES_OF_OFFSET));
    if (conflict)
        refuse_times(pair, old, new, column, complaint_about_conflict(conflict));
    if (left.kind == TIMESTAMP_NUMBER)
        refuse_times(pair, old, new, column,
                     (struct complaint){"has numbers", "give its --tolerance without a unit"});
    wide gap = left.ticks < right.ticks ? right.ticks - left.ticks : left.ticks - right.ticks;
    if (left.kind == TIMESTAMP_DATE && right.kind == TIMESTAMP_DATE) /* a day may have 25 hours */
        gap = (gap + DAY_TICKS / 2) / DAY_TICKS * DAY_TICKS;
    return gap > link->time_tolerance.ticks;
}
