/*
 * The aggregator behind --agg. An aggregation is the plan: which columns are measured, and which
 * results follow from the measures. Parsing threads turn each record into one sample per measure
 * (aggregation_extract); the tool adds those to a group's tallies, and prints them at its end.
 */
#ifndef CALC_AGGREGATE_H
#define CALC_AGGREGATE_H

#include "calc/percentile.h"
#include "io/spool.h"
#include "table/table.h"
#include "value/decimal.h"

enum statistic {
    STAT_COUNT,
    STAT_SUM,
    STAT_MEAN,
    STAT_MIN,
    STAT_MAX,
    STAT_FIRST,
    STAT_LAST,
    STAT_STDDEV,
    STAT_PERCENTILE,
    STAT_WEIGHTED_MEAN,
    STAT_ROWS,
};

struct measure {
    size_t column, weight; /* weight is a column too, for a weighted mean */
    unsigned statistics;   /* a bit for each */
    bool numeric;          /* else only min and max, if those, ask for a number or a time */
};

struct result {
    enum statistic statistic;
    size_t measure;
    struct decimal fraction; /* of a percentile, from 0 to 1 */
    char ending[24];         /* of the column's name */
};

/* The plan. Once it is bound it is only read, so threads can share it. */
struct aggregation {
    struct words lists; /* as --agg gives them */
    CACHE_GAP(before_measures);
    struct buffer measures, results;
    CACHE_GAP(after_measures);
};

/* One thread's working state. It must not move, and each group keeps to one aggregator. */
struct aggregator {
    const struct aggregation *aggregation;
    const struct table *table;
    struct spill spill;
    struct splitter splitter;
    struct rank_finder ranks;
    size_t spelling_memory; /* what the long spellings of all groups take */
};

struct sample {
    struct decimal value;
    uint32_t start, size; /* of the field, in its record; size is 0 for no value */
};

/* A field that outlives its record. */
struct spelling {
    size_t size;
    char small[32];
    struct buffer large; /* and the fields after it are small's padding */
};

/* Exact while it can be; whatever does not fit goes into rest. */
struct sum {
    struct decimal exact;
    long double rest, lost; /* lost: what rounding took from rest */
    bool inexact;
};

/* What is known of one measure in one group. All zeros is a new one. */
struct tally {
    uint64_t count;
    struct sum sum;
    struct decimal least, most, origin;
    struct spelling min, max, first, last;
    long double deviations, squares; /* from origin, the first value */
    struct sum weights;
    struct spool *values;
};

struct group {
    uint64_t rows;
    struct tally tallies[];
};

/* For a table's bind function. */
struct lookup aggregation_bind(struct aggregation *aggregation, struct columns columns);

/* Once the table is open. Spools get memory bytes. */
void aggregator_start(struct aggregator *aggregator, const struct aggregation *aggregation,
                      const struct table *table, size_t memory);

/* Call group_release on each of its groups first. */
void aggregator_free(struct aggregator *aggregator);

size_t aggregation_samples_size(const struct aggregation *aggregation);
bool aggregation_extract(const struct aggregation *aggregation, struct parser *parser,
                         const struct fields *fields, struct sample *samples);

/* The names of the results, with delimiters between. */
void aggregation_print_names(const struct aggregation *aggregation, const struct header *header,
                             struct buffer *out);

size_t group_size(const struct aggregation *aggregation);
void group_add(struct aggregator *aggregator, struct group *group, const char *record,
               const struct sample *samples);

/* Prints the results, with delimiters between, and empties the group. */
void group_print(struct aggregator *aggregator, struct group *group, struct buffer *out);

/* Frees what a group holds. */
void group_release(struct aggregator *aggregator, struct group *group);

/* Prints a computed number as the options say, in quotes if it needs them. */
void aggregator_print_number(const struct aggregator *aggregator, struct buffer *out,
                             long double value);

INLINE bool measures(const struct measure *measure, enum statistic statistic)
{
    return measure->statistics >> statistic & 1;
}

#define MEASURES(aggregation) BUFFER_ITEMS(&(aggregation)->measures, const struct measure)
#define MEASURE_COUNT(aggregation) BUFFER_COUNT(&(aggregation)->measures, struct measure)
#define RESULTS(aggregation) BUFFER_ITEMS(&(aggregation)->results, const struct result)
#define RESULT_COUNT(aggregation) BUFFER_COUNT(&(aggregation)->results, struct result)

#endif
