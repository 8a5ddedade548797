/*
 * A column settles its own reading. When a parser meets a value that reads two ways, such as
 * 03/04/2024 or 4,000, the column is looked through until only one reading fits what has been seen.
 * The column then gets rules of its own (layout_rules), and the parser reads its record again.
 *
 * With --settled FILE, the readings are kept for a later stage that sees only a part of the column.
 */
#ifndef TABLE_SETTLE_H
#define TABLE_SETTLE_H

#include "table/table.h"

/* Call once the first header has been read. */
void settling_start(struct table *table);
void settling_free(struct table *table);

/* Gives the column rules that end this kind of doubt, if anything settles it. */
bool settle_column(struct table *table, size_t column, enum fault doubt);

/* Gives a column the rules of another table's column, as that has them now. */
void settle_like(struct table *table, size_t column, const struct table *model,
                 size_t model_column);

/* Gives a column the clues that an earlier reading of it found. */
void settle_as(struct table *table, size_t column, unsigned clues);

/*
 * Finds the decimal mark for numbers computed from a column: that of its first values. Call it
 * before the first row is read; output_mark then gives it.
 */
void settle_output_mark(struct table *table, size_t column);

#endif
