/* Pieces of the new rows and headers that computing tools write. */
#ifndef TABLE_COMPOSE_H
#define TABLE_COMPOSE_H

#include "table/table.h"

INLINE void buffer_add_padded(struct buffer *out, struct text text)
{
    buffer_end_at(out, copy_padded(buffer_room(out, text.size), text));
}

/* The decimal mark of computed numbers. */
INLINE char output_mark(const struct table *table)
{
    return table->layout.rules.decimal == ',' ? ',' : '.';
}

/* Appends a column's name with an ending, quoted if it could sway the guess of the delimiter. */
void add_column_name(struct buffer *out, const struct dialect *dialect, struct text name,
                     const char *ending);

/* Appends the names, or a record's values, of the key columns, each with a delimiter after it. */
void add_key_names(struct buffer *out, const struct table *table);
void add_key_values(struct buffer *out, const struct table *table, const struct fields *fields);

/* Puts what was appended from start on in quotes, if it holds the delimiter. */
void quote_if_needed(struct buffer *out, size_t start, char delimiter);

#endif
