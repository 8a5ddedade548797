/*
 * A value for a number, date or time column, in the plain form that every database reads alike:
 * -1234.5, 2024-01-31, 2024-01-31 09:30:00.25 and 09:30:00.
 */
#ifndef CSVLOAD_PLAIN_H
#define CSVLOAD_PLAIN_H

#include "csvload/types.h"
#include "table/diagnose.h"
#include "value/scalar.h"

/* How much longer than its field a plain form may be, as that of 1e60 is. */
enum { PLAIN_GROWTH = 80 };

/* One of the file's columns. */
struct filled_column {
    struct column_type type;
    const char *type_name;
    struct value_rules rules;
    wide epoch; /* as in struct settings */
};

/* Reads padded text that is not missing as the column's kind. */
enum fault plain_read(struct scalar *scalar, const struct filled_column *column, struct text text);

/* The words for a fault of plain_read. */
struct complaint plain_complaint(const struct filled_column *column, enum fault fault);

/*
 * Appends the plain form. If the column would not keep all of the value, it returns what would
 * become of it, such as "would be rounded"; otherwise NULL.
 */
const char *plain_print(struct buffer *out, const struct filled_column *column,
                        const struct scalar *scalar, const char *utc_suffix);

#endif
