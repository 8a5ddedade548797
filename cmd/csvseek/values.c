#include "csvseek/values.h"

#include "table/diagnose.h"
#include "value/list.h"

/* These show how to read a value in doubt. Any other value may be written in either way. */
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

/* NULL for an empty value, which any column may have. */
static const char *kind_of(char head)
{
    switch ((unsigned char)head) {
    case HEAD_EMPTY:
        return NULL;
    case HEAD_TEXT:
        return "text";
    case HEAD_CLOCK:
        return "a time of day";
    case HEAD_TIME:
        return "a date";
    default:
        return "a number";
    }
}

void check_kinds(const struct table *table, const char *option, const struct bound *bound,
                 struct text first_key)
{
    struct key_span asked = {0}, first = {0};

    for (size_t i = 0; i < bound->parts; i++) {
        const struct key_part *part = &table->layout.keys.parts[i];
        asked = key_span_at(part, buffer_text(&bound->key), asked.end);
        first = key_span_at(part, first_key, first.end);
        const char *ours = kind_of(bound->key.data[asked.start]),
                   *theirs = kind_of(first_key.data[first.start]);
        if (ours && theirs && strcmp(ours, theirs) != 0)
            notice("%s has %s for column %s, where the first record has %s; they compare by kind, "
                   "not by value",
                   option, ours, table_column_label(table, part->column).string, theirs);
    }
}
