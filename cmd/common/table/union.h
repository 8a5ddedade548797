/*
 * --union: the table has the columns of all its inputs, matched by name. Each input is opened as a
 * table of its own, and a layer moves its fields to their places in the whole.
 */
#ifndef TABLE_UNION_H
#define TABLE_UNION_H

#include "table/input.h"

/* input_open_again for such a table. The first call reads the headers of all its inputs. */
bool union_open(struct input *input, struct table *table, const char *path);

/* Closes the pipes whose headers were read, and that were then never opened. */
void union_free(struct table *table);

#endif
