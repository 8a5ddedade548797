/* Finding an input's header: past titles, with the columns asked for, and like the first one. */
#ifndef COMMON_HEADING_H
#define COMMON_HEADING_H

#include "common/table.h"

/* Reads up to the first record, and sets the dialect. Returns false if there is no header. */
bool heading_read(struct table *table, struct reader *reader, const char *path);

/* Dies of a failed lookup, with a list of the columns that there are. */
noreturn void refuse_column(const char *file, struct columns columns, struct lookup lookup);

#endif
