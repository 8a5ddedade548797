#include "csvseek/values.h"

#include "table/diagnose.h"
#include "value/list.h"

/* The file's clues of these kinds say how to read a bound in doubt, such as 1,234 or 3/4/2024. */
enum { CLUES_OF_SPELLING = CLUES_OF_MARK | CLUES_OF_ORDER };

static void add_value(const struct index *index, const char *option, struct bound *bound,
                      struct text value)
{
    const struct table *table = &index->seek->table;
    const struct key_part *part = &table->layout.keys.parts[bound->parts++];
    struct key_encoder encoder = {layout_rules(&table->layout, part->column)};
    struct excerpt label = table_column_label(table, part->column);

    if (!key_append(&encoder, &bound->key, part, value))
        die("%s: %s for column %s %s; %s", option, QUOTED(value), label.string,
            complaint_about(encoder.fault).what,
            is_doubt(encoder.fault) ? "write it as 2024-04-03 or 4000 are written"
                                    : "write it as the file does");
    unsigned ignored = CLUES_OF_SPELLING | (table->settings->epoch ? CLUES_OF_EPOCH : 0);
    unsigned conflict =
        clues_in_conflict((encoder.clues | index_clues(index, part->column)) & ~ignored);
    if (conflict)
        die("%s: with %s, column %s %s; write it as the file does", option, QUOTED(value),
            label.string, complaint_about_conflict(conflict).what);
    key_encoder_free(&encoder);
}

struct bound bound_from_values(const struct index *index, const char *option, struct text list)
{
    const size_t columns = index->seek->table.layout.keys.count;
    struct bound bound = {0};
    struct buffer value = {0};

    for (struct text rest = list, item;; rest = text_from(rest, item.size + 1)) {
        if (bound.parts == columns)
            die("%s: %s has more values than the index's %zu key column%s; put a value with a "
                "comma in double quotes",
                option, QUOTED(list), columns, columns == 1 ? "" : "s");
        item = list_first(rest, &value);
        add_value(index, option, &bound, buffer_text(&value));
        if (item.size == rest.size)
            break;
    }
    buffer_free(&value);
    return bound;
}

static const char *name_of_kind(unsigned kinds)
{
    return kinds & HAS_TEXT     ? "text"
           : kinds & HAS_DATES  ? "a date"
           : kinds & HAS_CLOCKS ? "a time of day"
                                : "a number";
}

void check_kinds(const struct index *index, const char *option, const struct bound *bound)
{
    const struct table *table = &index->seek->table;
    struct key_span span = {0};

    for (size_t i = 0; i < bound->parts; i++) {
        const struct key_part *part = &table->layout.keys.parts[i];
        span = key_span_at(part, buffer_text(&bound->key), span.end);
        unsigned asked = kind_of_head(bound->key.data[span.start]),
                 present = index_clues(index, part->column) & HAS_ANY;
        if (!asked || !present || asked & present)
            continue;
        struct excerpt label = table_column_label(table, part->column);
        if (!index->seek->equal.count && !(present & HAS_TEXT))
            die("%s: the value for column %s reads as %s, and no record has that kind there; give "
                "%s, written as in the file",
                option, label.string, name_of_kind(asked), name_of_kind(present));
        notice("%s has %s for column %s, and no record has that kind there; give the values in "
               "the order of the index's keys",
               option, name_of_kind(asked), label.string);
    }
}
