/* --time: one column of times, or as in DATE,TIME, one of dates and one of times of day. */
#ifndef CALC_TIME_COLUMNS_H
#define CALC_TIME_COLUMNS_H

#include "key/extract.h"
#include "table/table.h"

enum { MOST_TIME_COLUMNS = 2 };

struct time_columns {
    size_t count;
    size_t columns[MOST_TIME_COLUMNS]; /* the first gives a label its name */
};

/* For a table's bind function. */
struct lookup time_columns_bind(struct time_columns *time, struct columns columns,
                                const char *list);

/* The key list, in new memory, that sorts by the time: alone, or within the table's keys. */
char *time_columns_order(const struct time_columns *time, const struct table *table,
                         bool within_keys);

/* For time_columns_extract: moves a date to the record's time of day. */
bool time_columns_add_clock(const struct time_columns *time, struct timestamp *stamp,
                            struct parser *parser, const struct fields *fields);

/* For a layout's extract function. An empty time is a fault. */
INLINE bool time_columns_extract(const struct time_columns *time, struct timestamp *stamp,
                                 struct parser *parser, const struct fields *fields)
{
    if (!timestamp_extract(stamp, parser, fields, time->columns[0]))
        return false;
    if (UNLIKELY(stamp->kind == TIMESTAMP_EMPTY))
        return parser_fault(parser, fields, time->columns[0], FAULT_NO_TIME);
    return time->count == 1 || time_columns_add_clock(time, stamp, parser, fields);
}

/* For a layout's extract_many, where each record's extra begins with its struct timestamp. */
size_t time_columns_extract_many(const struct time_columns *time, struct record_range records);

#endif
