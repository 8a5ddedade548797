/* The parallel merge of sorted streams, which checks their order as it goes. */
#ifndef COMMON_MERGE_H
#define COMMON_MERGE_H

#include "common/table.h"

/* The least memory that a merge takes for each input. */
#define MERGE_INPUT_MEMORY (128 * KIB)

struct merge_order {
    struct table *table;
    struct reader **readers; /* at most MAX_PLAYERS; ties go to the earlier */
    size_t count;
    struct sink *sink; /* with the header already written */
    size_t memory, jobs;
};

/* The records written, before any compression. */
struct merged {
    uint64_t rows, bytes;
};

/* Obeys -u and --limit. */
struct merged merge(const struct merge_order *order);

#endif
