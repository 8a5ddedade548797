/*
 * What computes --agg. An aggregation is the plan. For sum:price,mean:price,max:price it has one
 * measure (price, read as a number), two tallies (a total and a maximum) and three results.
 *
 * Parsing threads turn each record into one sample for each measure (aggregation_extract). An
 * aggregator adds the samples to a group's tallies (group_add), and prints the results at its end.
 */
#ifndef CALC_AGGREGATE_H
#define CALC_AGGREGATE_H

#include "calc/na_words.h"
#include "calc/percentile.h"
#include "calc/text_set.h"
#include "cli/options.h"
#include "io/spool.h"
#include "key/sample.h"
#include "table/table.h"
#include "value/decimal.h"

/* A column to read from each record. */
struct measure {
    size_t column;
    size_t weight; /* for a weighted function its second column, which is the next measure */
    bool numeric;  /* each value must be a number */
    bool ordered;  /* or else, if this is set, a number or a time */
    struct na_words na_words; /* if neither is set */
};

INLINE bool measure_takes_text(const struct measure *measure)
{
    return !measure->numeric && !measure->ordered;
}

/* A tally that each group has. */
struct tally_slot {
    const struct tally_type *type;
    size_t measure;
    size_t offset; /* in group->tallies */
};

#define NO_MEASURE SIZE_MAX

/* A column of the output. */
struct result {
    const struct aggregate *function; /* its row of the table in functions.c */
    size_t measure;                   /* NO_MEASURE for the number of rows */
    size_t offset;                    /* of its tally */
    struct decimal argument;          /* from the function's name: 0.95 for p95 */
    size_t name_start, name_size;     /* in the aggregation's names, if the item has one */
    char ending[24];                  /* of the column's name */
};

/* The plan. Set the first two fields. Once it is bound, threads can share it. */
struct aggregation {
    struct words lists; /* as --agg gives them */
    struct table *table;
    CACHE_GAP(before_measures);
    struct buffer measures, tallies, results, names;
    size_t tallies_size; /* in each group */
    CACHE_GAP(after_measures);
};

/* One thread's working state. It must not move, and each group keeps to one aggregator. */
struct aggregator {
    const struct aggregation *aggregation;
    const struct table *table;
    struct spill spill;
    struct splitter splitter;
    struct rank_finder ranks;
    struct text_sets sets;
    size_t spelling_memory;      /* what the long spellings of all groups take */
    const struct cursor *cursor; /* optional: on the record being added, to name it in a message */

    /*
     * Only for records that come out of order, or groups that will be combined: the time of the
     * record being added, and then its position in the input. They tell which value is the first.
     */
    wide time;
    uint64_t position;
};

/* It takes group_size bytes, starts as zeros, and may move. */
struct group {
    uint64_t rows;
    _Alignas(uint64_t) char tallies[];
};

/* For a table's bind function. */
struct lookup aggregation_bind(struct aggregation *aggregation, struct columns columns);

/* Finds the decimal marks of the results. Call it between the header and the first row. */
void aggregation_settle_marks(const struct aggregation *aggregation);

/* Call it once the table is open. Percentiles and sets may hold memory bytes before they spill. */
void aggregator_start(struct aggregator *aggregator, const struct aggregation *aggregation,
                      const struct table *table, size_t memory);

/* Call group_release on each of its groups first. */
void aggregator_free(struct aggregator *aggregator);

size_t aggregation_samples_size(const struct aggregation *aggregation);

/*
 * For a sort, if the samples lie at this offset in a row's extras. With results_only, their fields
 * are wanted only where a result is made of the text.
 */
struct sample_layout aggregation_sample_layout(const struct aggregation *aggregation, size_t offset,
                                               bool results_only);

/* For a layout's extract function. False after a fault, which it has noted. */
bool aggregation_extract(const struct aggregation *aggregation, struct parser *parser,
                         const struct fields *fields, struct sample *samples);

/* For a layout's extract_many. records.extras is where the first record's samples go. */
size_t aggregation_extract_many(const struct aggregation *aggregation, struct record_range records);

/* The names of the results, with delimiters between. */
void aggregation_print_names(const struct aggregation *aggregation, const struct header *header,
                             struct buffer *out);

size_t group_size(const struct aggregation *aggregation);
void group_add(struct aggregator *aggregator, struct group *group, const char *record,
               const struct sample *samples);

/* Some rows of one batch, each with its group. */
struct additions {
    const struct batch *batch;
    ptrdiff_t time_offset; /* from a row's samples to the ticks of its time, or 0 for none */
    const struct addition {
        struct group *group;
        const struct sample *samples;
        size_t row;
    } * list, *end;
};

/* Sets the aggregator's time and position to those of the row, and returns its record. */
INLINE const char *aggregator_move_to(struct aggregator *aggregator,
                                      const struct additions *additions, const struct addition *row)
{
    aggregator->position = additions->batch->rows_before + row->row;
    if (additions->time_offset)
        memcpy(&aggregator->time, (const char *)row->samples + additions->time_offset,
               sizeof(wide));
    return row_record(additions->batch, batch_rows(additions->batch) + row->row).data;
}

/* A faster group_add, a tally at a time, for rows whose samples have no currency sign or %. */
void groups_add(struct aggregator *aggregator, const struct additions *additions);

/*
 * Adds the rows of another group, which stays as it is. It may belong to another aggregator of the
 * same plan, if that is idle. At equal positions, the other's rows count as the later ones. The
 * order of combining shows only in the rounding of stddev and var beyond the limit in spread.c, and
 * of sums beyond 38 digits.
 */
void group_combine(struct aggregator *aggregator, struct group *group, const struct group *other);

/* Prints the results, with delimiters between, and empties the group. */
void group_print(struct aggregator *aggregator, struct group *group, struct buffer *out);

/* Frees what a group holds. */
void group_release(struct aggregator *aggregator, struct group *group);

/* These print a number that was computed for a result, as a field. */
void result_print_rounded(const struct aggregator *aggregator, struct buffer *out,
                          const struct result *result, long double value);
void result_print_exact(const struct aggregator *aggregator, struct buffer *out,
                        const struct result *result, const struct decimal *value);

/* The sample's field, with any quotes. */
INLINE struct text sample_field(const struct sample *sample, const char *record)
{
    return (struct text){record + sample->start, sample->size};
}

/* Blanks, which may precede a quote, are smaller bytes than it. */
INLINE bool field_may_be_quoted(const struct aggregator *aggregator, struct text field)
{
    return aggregator->table->header.dialect.quotes && (unsigned char)field.data[0] <= '"';
}

#define MEASURES(aggregation) BUFFER_ITEMS(&(aggregation)->measures, const struct measure)
#define MEASURE_COUNT(aggregation) BUFFER_COUNT(&(aggregation)->measures, struct measure)
#define TALLIES(aggregation) BUFFER_ITEMS(&(aggregation)->tallies, const struct tally_slot)
#define TALLY_COUNT(aggregation) BUFFER_COUNT(&(aggregation)->tallies, struct tally_slot)
#define RESULTS(aggregation) BUFFER_ITEMS(&(aggregation)->results, const struct result)
#define RESULT_COUNT(aggregation) BUFFER_COUNT(&(aggregation)->results, struct result)

/* After its tallies, a group has the currency sign or % that each measure has shown, or 0. */
INLINE uint16_t *group_symbols(const struct aggregation *aggregation, struct group *group)
{
    return (void *)(group->tallies + aggregation->tallies_size);
}

/* The column that a result is computed from. It must have one. */
INLINE size_t result_column(const struct aggregation *aggregation, const struct result *result)
{
    return MEASURES(aggregation)[result->measure].column;
}

/* Whether a result is made of its column's text, and not only of the values. */
bool result_uses_text(const struct result *result);

/* For the struct tool of a tool with --agg. */
extern const struct vocabulary aggregate_vocabulary;

#endif
