/* The parallel merge of sorted streams, which checks their order as it goes. */
#ifndef SORT_MERGE_H
#define SORT_MERGE_H

#include "table/table.h"

enum { MAX_MERGE_INPUTS = 1024 };

/* The least memory that a merge takes for each input. */
#define MERGE_INPUT_MEMORY (128 * KIB)

struct merge_request {
    struct table *table;     /* the keys and settings that all inputs share */
    struct reader **readers; /* at most MAX_MERGE_INPUTS; ties go to the earlier */
    size_t count;
    struct sink *sink; /* with the header already written */
    size_t memory;     /* in bytes, for all threads together */
    size_t jobs;       /* the most threads */
};

/* Obeys -u and --limit. Returns how many records it wrote. */
uint64_t merge(const struct merge_request *request);

/* Divides the memory, and allocates the inputs. merge does this itself; see also merger_new. */
struct merge_pass merge_prepare(const struct merge_request *request);

#endif
