/* The message about input that is out of order. */
#ifndef TABLE_DISORDER_H
#define TABLE_DISORDER_H

#include "table/table.h"

/* Dies because the row is out of order, and gives the csvxsort command that would sort it. */
noreturn void complain_of_disorder(const struct table *table, const struct batch *batch,
                                   const struct row *row, enum status status);

#endif
