/* Finding an input's header: past titles, with the columns asked for, and like the first one. */
#ifndef TABLE_FIND_HEADER_H
#define TABLE_FIND_HEADER_H

#include "table/header_search.h"
#include "table/input.h"

/* Reads up to the first record, and sets the dialect. Returns false if there is no header. */
bool find_header(struct table *table, struct input *input, const char *path);

#endif
