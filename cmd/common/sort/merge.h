/* The parallel merge of sorted streams, which checks their order as it goes. */
#ifndef SORT_MERGE_H
#define SORT_MERGE_H

#include "table/table.h"

enum { MAX_MERGE_INPUTS = 1024 };

/* The least memory that a merge takes for each input. */
#define MERGE_INPUT_MEMORY (128 * KIB)

struct merge_order {
    struct table *table;
    struct reader **readers; /* at most MAX_MERGE_INPUTS; ties go to the earlier */
    size_t count;
    struct sink *sink; /* with the header already written */
    size_t memory, jobs;
};

/* Obeys -u and --limit. Returns how many records it wrote. */
uint64_t merge(const struct merge_order *order);

#endif
