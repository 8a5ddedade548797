/*
 * The memory budget: how -S is shared out. Whatever grows with the input takes its limit from here,
 * and the table in budget.c shows what each tool's shares add up to.
 */
#ifndef CLI_BUDGET_H
#define CLI_BUDGET_H

#include <stddef.h>

enum budget_item {
    SHARE_READING,
    SHARE_COMPRESSION,
    SHARE_GROUP,
    SHARE_UNSORTED_GROUPS,
    SHARE_UNSORTED_RUNS,
    SHARE_UNSORTED_CHUNKS,
    SHARE_UNSORTED_MERGE,
    SHARE_SORTED_GROUP,
    SHARE_RESAMPLE_IDS,
    SHARE_RESAMPLE_INTERLEAVED,
    SHARE_RESAMPLE_OVERFLOW,
    SHARE_PAIR_SIDE,
    SHARE_PAIR_GROUP,
    SHARE_TRANSLATION,
    SHARE_SORTED_PAIR_SORT,
    SHARE_SORTED_PAIR_SIDE,
    SHARE_SORTED_PAIR_GROUP,
    SHARE_SORTED_PAIR_REJECTS,
    SHARE_LOOKUP,
    SHARE_SPLIT_PIECES,
    SHARE_SPLIT_SAMPLE,
    SHARE_EXEC_PIECES,
    SHARE_EXEC_PRINTED,
    SHARE_LOAD_WIDE_ROWS,
    SHARE_LOAD_BLOCKS,
    SHARE_LOAD_CACHE,
    SHARE_RUN_RECORDS,
    SHARE_RUN_ROWS,
    SHARE_RUN_KEYS,
    SHARE_SORT_WORKING,
    SHARE_LONG_RUN_SORT,
    SHARE_LONG_RUN_HELD,
    SHARE_LONG_RUN_MERGE,
    SHARE_MERGE_BLOCKS,
    SHARE_MERGE_SLICES,
    SHARE_MERGE_LONG_RECORDS,
};

/* The share's bytes out of memory, which is -S, or the part of it that a thread or a merge has. */
size_t budget_share(size_t memory, enum budget_item item);

#endif
