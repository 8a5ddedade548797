/* The modes that read the inputs one after another, and merge nothing. */
#ifndef CSVMERGE_SEQUENCE_H
#define CSVMERGE_SEQUENCE_H

#include "table/table.h"

/* --check */
void check_order(struct table *table);

/* --concatenate */
void copy_in_order(struct table *table);

#endif
