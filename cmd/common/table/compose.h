/* Pieces of the new rows and headers that computing tools write. */
#ifndef TABLE_COMPOSE_H
#define TABLE_COMPOSE_H

#include "table/table.h"
#include "value/decimal.h"

INLINE void buffer_add_padded(struct buffer *out, struct text text)
{
    buffer_end_at(out, copy_padded(buffer_room(out, text.size), text));
}

/* For a number that comes from no column. */
#define NO_SOURCE_COLUMN SIZE_MAX

/* The decimal mark of the numbers that are computed from a column; see settle_output_mark. */
INLINE char output_mark(const struct table *table, size_t column)
{
    if (column < table->output_marks.size)
        return table->output_marks.data[column];
    return table->layout.rules.decimal == ',' ? ',' : '.';
}

/*
 * These append a number that was computed from a column, as a field: with output_mark, in quotes
 * if it needs them, and with a trailing zero if it would read two ways, as 1,375 does.
 */
void add_exact_number(struct buffer *out, const struct table *table, size_t column,
                      const struct decimal *value);
void add_rounded_number(struct buffer *out, const struct table *table, size_t column,
                        long double value);

/* The same for a number that the caller has appended from start on, with that mark. */
void finish_number(struct buffer *out, size_t start, const struct table *table, char mark);

/* The trailing zero alone, for output that has another dialect than the table. */
void keep_one_reading(struct buffer *out, size_t start, const struct table *table, char mark);

/* Appends a column's name with an ending, quoted if it could sway the guess of the delimiter. */
void add_column_name(struct buffer *out, const struct dialect *dialect, struct text name,
                     const char *ending);

/* Appends the names, or a record's values, of the key columns, each with a delimiter after it. */
void add_key_names(struct buffer *out, const struct table *table);
void add_key_values(struct buffer *out, const struct table *table, const struct fields *fields);

/* The same for one padded value. */
void add_key_value(struct buffer *out, const struct dialect *dialect, struct text value);

/* Puts what was appended from start on in quotes, if it holds the delimiter. */
void quote_if_needed(struct buffer *out, size_t start, char delimiter);

#endif
