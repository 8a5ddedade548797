/* What csvgroup does with each group. */
#ifndef CSVGROUP_GROUP_H
#define CSVGROUP_GROUP_H

#include "calc/summaries.h"
#include "table/pipeline.h"

/* The groups first to last, counted from 1. */
struct span {
    uint64_t first, last;
};

struct request {
    struct words keys;
    struct aggregation aggregation;
    uint64_t head, tail; /* or NO_LIMIT */
    struct buffer spans; /* of struct span: the groups wanted, if not all are */
    const char *command;
    bool any_order; /* --sort */

    struct table table;
    struct feed feed;
    struct feed_sort sort;
    struct summaries summaries;
    struct sink out;
    struct pipeline pipeline; /* its threads outlive the work if --groups stops early */
};

/* Once the feed is open. */
void work_through_groups(struct request *request);

#endif
