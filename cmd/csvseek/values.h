/* VALUES, a list such as V7,2024-05-12, is read as the file's key columns are. */
#ifndef CSVSEEK_VALUES_H
#define CSVSEEK_VALUES_H

#include "csvseek/index.h"
#include "csvseek/ranges.h"

/* option names the list in messages. */
struct bound bound_from_values(const struct index *index, const char *option, struct text list);

/* Gives a notice if the bound has, say, a time where the file's first key has a number. */
void check_kinds(const struct table *table, const char *option, const struct bound *bound,
                 struct text first_key);

#endif
