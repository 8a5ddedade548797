/* Finding an input's header: past titles, with the columns asked for, and like the first one. */
#ifndef TABLE_FIND_HEADER_H
#define TABLE_FIND_HEADER_H

#include "table/table.h"

/* Reads up to the first record, and sets the dialect. Returns false if there is no header. */
bool find_header(struct table *table, struct reader *reader, const char *path);

/* Dies of a failed lookup, with a list of the columns that there are. */
noreturn void refuse_column(const char *file, struct columns columns, struct lookup lookup);

#endif
