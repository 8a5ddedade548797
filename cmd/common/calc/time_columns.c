#include "calc/time_columns.h"

#include "key/keylist.h"
#include "sys/tuned.h"

struct lookup time_columns_bind(struct time_columns *time, struct columns columns, const char *list)
{
    struct text whole = text_of(list), first = column_list_item(columns, whole);
    struct lookup lookup = column_find_listed(columns, whole, &time->columns[0]);

    time->count = 1;
    if (!lookup.status || first.size == whole.size)
        return lookup;
    time->count = 2;
    lookup = column_find_listed(columns, first, &time->columns[0]);
    return lookup.status
               ? lookup
               : column_find_listed(columns, text_from(whole, first.size + 1), &time->columns[1]);
}

char *time_columns_order(const struct time_columns *time, const struct table *table,
                         bool within_keys)
{
    const struct key_spec *ids = &table->layout.keys;
    size_t count = within_keys ? ids->count : 0;
    struct key_spec order = {allocate(count + time->count, sizeof *order.parts),
                             count + time->count, false};

    for (size_t i = 0; i < count; i++)
        order.parts[i] = ids->parts[i];
    for (size_t i = 0; i < time->count; i++)
        order.parts[count + i] = (struct key_part){time->columns[i], KEY_TIME};
    char *list = keylist_of(&order, table_columns(table));
    key_spec_free(&order);
    return list;
}

bool time_columns_add_clock(const struct time_columns *time, struct timestamp *stamp,
                            struct parser *parser, const struct fields *fields)
{
    struct timestamp clock;

    if (!timestamp_extract(&clock, parser, fields, time->columns[1]))
        return false;
    if (clock.kind != TIMESTAMP_CLOCK)
        return parser_fault(parser, fields, time->columns[1],
                            clock.kind == TIMESTAMP_EMPTY ? FAULT_NO_TIME : FAULT_NOT_CLOCK);
    if (timestamp_join(stamp, *stamp, clock, parser->layout->rules.zone))
        return parser_fault(parser, fields, time->columns[0], FAULT_NOT_DAY);
    return true;
}

INLINE size_t read_plain_times(size_t column, struct record_range records, bool even)
{
    const struct parser *parser = records.parser;
    const struct scan scan = parser->splitter.scan;
    const struct value_rules rules = *layout_rules(parser->layout, column);
    const unsigned new_clues = ~parser_clues(parser, column);
    const size_t stride = parser->layout->extra_size;

    if (rules.time_format || rules.numbers_may_be_missing) /* tested once, and not for each row */
        return 0;
    for (size_t i = 0; i < records.count; i++, records.extras += stride) {
        struct fields fields = range_fields(&records, &scan, i, even);
        unsigned clues = 0;
        prefetch_for_writing(records.extras + 2048);
        if (UNLIKELY(column >= fields.count ||
                     !timestamp_parse_plain((void *)records.extras, &clues, &rules,
                                            field_in(&fields, column, even)) ||
                     clues & new_clues))
            return i;
    }
    return records.count;
}

DEFINE_TUNED(size_t, read_times, (size_t column, struct record_range records), (column, records),
             records.even_width ? read_plain_times(column, records, true)
                                : read_plain_times(column, records, false))

size_t time_columns_extract_many(const struct time_columns *time, struct record_range records)
{
    return time->count == 1 ? read_times(time->columns[0], records) : 0;
}
