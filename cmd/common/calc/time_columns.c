#include "calc/time_columns.h"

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
