/* The names of the results, and a group's results. */
#include "calc/aggregate.h"

#include "calc/percentile.h"
#include "table/compose.h"

#include <math.h>

void aggregation_print_names(const struct aggregation *aggregation, const struct header *header,
                             struct buffer *out)
{
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++) {
        const struct result *result = &RESULTS(aggregation)[i];
        struct text name = result->statistic == STAT_ROWS
                               ? text_of("")
                               : header_name(header, MEASURES(aggregation)[result->measure].column);
        if (i)
            buffer_add_byte(out, header->dialect.delimiter);
        add_column_name(out, &header->dialect, name, result->ending);
    }
}

static long double sum_value(const struct sum *sum)
{
    long double exact = decimal_approximate(&sum->exact);
    return sum->inexact ? exact + sum->rest + sum->lost : exact;
}

/* Only then can a number hold the delimiter. */
static void quote_number(const struct aggregator *aggregator, struct buffer *out, size_t start)
{
    char delimiter = aggregator->table->header.dialect.delimiter;

    if (delimiter == output_mark(aggregator->table) || delimiter == '-')
        quote_if_needed(out, start, delimiter);
}

void aggregator_print_number(const struct aggregator *aggregator, struct buffer *out,
                             long double value)
{
    size_t start = out->size;

    computed_print(out, value, output_mark(aggregator->table));
    quote_number(aggregator, out, start);
}

static void print_exact(const struct aggregator *aggregator, struct buffer *out,
                        const struct decimal *value)
{
    size_t start = out->size;

    decimal_print(out, value, output_mark(aggregator->table));
    quote_number(aggregator, out, start);
}

static void print_spelling(struct aggregator *aggregator, struct buffer *out,
                           const struct spelling *spelling)
{
    const struct dialect *dialect = &aggregator->table->header.dialect;
    struct text raw = {spelling->size <= sizeof spelling->small ? spelling->small
                                                                : spelling->large.data,
                       spelling->size};

    if (dialect->quotes && (unsigned char)raw.data[0] <= '"')
        field_encode(out, dialect, field_decode(&aggregator->splitter, raw));
    else
        buffer_add_padded(out, raw);
}

static void print_percentile(struct aggregator *aggregator, struct buffer *out,
                             const struct tally *tally, struct decimal fraction)
{
    wide place = fraction.digits * (tally->count - 1), unit = powers_of_ten[fraction.scale];
    struct decimal found[2], share = {place % unit, fraction.scale, false};

    find_rank(&aggregator->ranks, tally->values, (uint64_t)(place / unit), found);
    struct decimal result = {-found[0].digits, found[0].scale, found[0].rounded};
    if (share.digits == 0 || decimal_compare(&found[0], &found[1]) == 0)
        print_exact(aggregator, out, &found[0]);
    else if (decimal_add_any(&result, &found[1]) && decimal_multiply(&result, &share) &&
             decimal_add(&result, &found[0]))
        print_exact(aggregator, out, &result);
    else
        aggregator_print_number(aggregator, out,
                                decimal_approximate(&found[0]) * (1 - decimal_approximate(&share)) +
                                    decimal_approximate(&found[1]) * decimal_approximate(&share));
}

static void print_mean(const struct aggregator *aggregator, struct buffer *out,
                       const struct tally *tally)
{
    struct decimal mean;

    if (!tally->sum.inexact && decimal_divide(&mean, &tally->sum.exact, tally->count))
        print_exact(aggregator, out, &mean);
    else
        aggregator_print_number(aggregator, out,
                                sum_value(&tally->sum) / (long double)tally->count);
}

static void print_stddev(const struct aggregator *aggregator, struct buffer *out,
                         const struct tally *tally)
{
    long double count = (long double)tally->count;
    long double squares = tally->squares - tally->deviations * tally->deviations / count;

    if (tally->count > 1)
        aggregator_print_number(aggregator, out, squares < 0 ? 0 : sqrtl(squares / (count - 1)));
}

static void print_result(struct aggregator *aggregator, struct buffer *out,
                         const struct result *result, const struct tally *tally)
{
    switch (result->statistic) {
    case STAT_SUM:
        if (tally->sum.inexact)
            aggregator_print_number(aggregator, out, sum_value(&tally->sum));
        else
            print_exact(aggregator, out, &tally->sum.exact);
        break;
    case STAT_MEAN:
        print_mean(aggregator, out, tally);
        break;
    case STAT_WEIGHTED_MEAN:
        if (sum_value(&tally->weights) != 0)
            aggregator_print_number(aggregator, out,
                                    sum_value(&tally->sum) / sum_value(&tally->weights));
        break;
    case STAT_STDDEV:
        print_stddev(aggregator, out, tally);
        break;
    case STAT_PERCENTILE:
        print_percentile(aggregator, out, tally, result->fraction);
        break;
    default:
        print_spelling(aggregator, out,
                       result->statistic == STAT_MIN     ? &tally->min
                       : result->statistic == STAT_MAX   ? &tally->max
                       : result->statistic == STAT_FIRST ? &tally->first
                                                         : &tally->last);
    }
}

void group_print(struct aggregator *aggregator, struct group *group, struct buffer *out)
{
    for (size_t i = 0; i < RESULT_COUNT(aggregator->aggregation); i++) {
        const struct result *result = &RESULTS(aggregator->aggregation)[i];
        uint64_t count =
            result->statistic == STAT_ROWS ? group->rows : group->tallies[result->measure].count;
        if (i)
            buffer_add_byte(out, aggregator->table->header.dialect.delimiter);
        if (result->statistic == STAT_ROWS || result->statistic == STAT_COUNT)
            whole_print(out, count);
        else if (count)
            print_result(aggregator, out, result, &group->tallies[result->measure]);
    }
    group->rows = 0;
    for (size_t i = 0; i < MEASURE_COUNT(aggregator->aggregation); i++) {
        group->tallies[i].count = 0;
        if (group->tallies[i].values)
            spool_clear(group->tallies[i].values);
    }
}
