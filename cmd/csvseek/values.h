/* VALUES, a list such as V7,2024-05-12, is read as the file's key columns are. */
#ifndef CSVSEEK_VALUES_H
#define CSVSEEK_VALUES_H

#include "csvseek/index.h"
#include "csvseek/ranges.h"

/* option names the list in messages. */
struct bound bound_from_values(const struct index *index, const char *option, struct text list);

/*
 * A value of a kind that its column lacks, such as the text 2024-05-32 among dates, lies beyond all
 * the column's values. That is an error at the end of a range of numbers or times, or else a
 * notice.
 */
void check_kinds(const struct index *index, const char *option, const struct bound *bound);

#endif
