/*
 * Whether rows may be added up in any order. They may while every sum is exact, and no column has
 * shown two currencies. Batches are judged in input order, so the answer does not depend on -j.
 */
#ifndef CALC_EXACTNESS_H
#define CALC_EXACTNESS_H

#include "calc/aggregate.h"

#include <pthread.h>

/* Threads share it. */
struct exactness {
    const struct aggregation *aggregation;
    size_t samples_offset; /* in a row's extras */
    pthread_mutex_t lock;
    pthread_cond_t judged;
    uint64_t rows; /* that have been judged */
    bool lost, has_symbols;
    struct value_range *ranges; /* one for each measure */
    unsigned *bits;             /* for each measure: how many its values need */
};

void exactness_start(struct exactness *exactness, const struct aggregation *aggregation,
                     size_t samples_offset);

enum verdict { EXACT_AND_PLAIN, EXACT_WITH_SYMBOLS, ORDER_MATTERS };

/* For all rows up to the end of this batch. Each batch waits for those before it. */
enum verdict exactness_judge(struct exactness *exactness, const struct batch *batch,
                             size_t extra_size);

#endif
