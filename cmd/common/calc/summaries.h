/*
 * The fast route for --sort with --agg. Each thread adds up rows in a hash table of its own, and
 * gives the sort one summary for each group there. Once a table is full, the rows of other groups
 * go to the sort themselves, trimmed to what the aggregates need. So the tool gets a sorted feed of
 * summaries and rows, and combines those of each group with group_take.
 */
#ifndef CALC_SUMMARIES_H
#define CALC_SUMMARIES_H

#include "calc/exactness.h"
#include "calc/grid.h"
#include "calc/reduce.h"
#include "sort/feed_sort.h"

/* Set the first four fields. It must last until the process ends. */
struct summaries {
    const struct aggregation *aggregation;
    size_t samples_offset;   /* in a row's extras */
    const struct grid *grid; /* for a timed sort, and not yet settled: a group is then a bucket */
    bool only_trim;

    struct exactness exactness;
    struct buffer tables; /* of struct summarizer *, which the summaries lie in */
};

struct reducer summaries_reducer(struct summaries *summaries);

struct group_summary {
    struct summary place; /* of its first row */
    uint64_t position;    /* of that row, or of the first with the earliest time */
    size_t kept;          /* where that row's record is, in its table's store */
    uint32_t record_size;
    enum timestamp_kind kind; /* of its time */
    wide time;                /* the earliest */
    _Alignas(struct group) char group[];
};

/* group_add for the cursor's row, which may have been through the sort. */
INLINE void group_take(struct aggregator *aggregator, struct group *group,
                       const struct cursor *cursor, const struct sample *samples)
{
    const char *record = cursor_record(cursor).data;

    if (UNLIKELY(cursor->batch->packed)) {
        struct origin origin = origin_of(record);
        if (origin.line == IS_SUMMARY) {
            const struct group_summary *summary = origin.source;
            group_combine(aggregator, group, (const void *)summary->group);
            return;
        }
        aggregator->position = origin.position;
    }
    group_add(aggregator, group, record, samples);
}

#endif
