/* Tallying a group's samples, and printing the results. */
#include "common/aggregate.h"

#include "common/rank.h"
#include "common/rows.h"

#include <math.h>
#include <stdlib.h>

size_t group_size(const struct aggregation *aggregation)
{
    return sizeof(struct group) + MEASURE_COUNT(aggregation) * sizeof(struct tally);
}

static void remember_long(struct aggregation *aggregation, struct buffer *large, struct text field)
{
    aggregation->spelling_memory -= large->capacity;
    buffer_set(large, field);
    aggregation->spelling_memory += large->capacity;
}

static void forget_long(struct aggregation *aggregation, struct buffer *large)
{
    aggregation->spelling_memory -= large->capacity;
    buffer_free(large);
}

INLINE void remember(struct aggregation *aggregation, struct spelling *spelling, struct text field)
{
    spelling->size = field.size;
    if (LIKELY(field.size <= sizeof spelling->small))
        memcpy(spelling->small, field.data, sizeof spelling->small);
    else
        remember_long(aggregation, &spelling->large, field);
}

/* Neumaier's compensated sum. */
static void add_inexact(struct sum *sum, long double value)
{
    long double total = sum->rest + value;

    if (isfinite(total))
        sum->lost += fabsl(sum->rest) >= fabsl(value) ? sum->rest - total + value
                                                      : value - total + sum->rest;
    sum->rest = total;
    sum->inexact = true;
}

INLINE void add_to_sum(struct sum *sum, const struct decimal *value, bool first)
{
    if (first)
        *sum = (struct sum){.exact.scale = value->scale};
    if (UNLIKELY(!decimal_add(&sum->exact, value)))
        add_inexact(sum, decimal_approximate(value));
}

static long double sum_value(const struct sum *sum)
{
    long double exact = decimal_approximate(&sum->exact);
    return sum->inexact ? exact + sum->rest + sum->lost : exact;
}

static void add_weighted(struct tally *tally, const struct decimal *value,
                         const struct decimal *weight)
{
    struct decimal product = *value;
    bool first = tally->count++ == 0, exact = decimal_multiply(&product, weight);

    add_to_sum(&tally->sum, exact ? &product : &(struct decimal){0}, first);
    if (!exact)
        add_inexact(&tally->sum, decimal_approximate(value) * decimal_approximate(weight));
    add_to_sum(&tally->weights, weight, first);
}

/* Measured from the first value, large numbers that differ little keep their precision. */
static void add_deviation(struct tally *tally, const struct decimal *value, bool first)
{
    if (first) {
        tally->origin = *value;
        tally->deviations = tally->squares = 0;
    }
    long double deviation = decimal_difference(value, &tally->origin);
    tally->deviations += deviation;
    tally->squares += deviation * deviation;
}

static void add_to_spool(struct aggregation *aggregation, struct tally *tally,
                         const struct decimal *value)
{
    if (!tally->values) {
        tally->values = allocate(1, sizeof *tally->values);
        tally->values->spill = &aggregation->spill;
    }
    memcpy(spool_extend(tally->values, sizeof *value), value, sizeof *value);
}

INLINE void add_sample(struct aggregation *aggregation, struct measure measure, struct tally *tally,
                       const struct decimal *value, struct text field)
{
    bool first = tally->count++ == 0;

    if (measures(&measure, STAT_SUM) || measures(&measure, STAT_MEAN))
        add_to_sum(&tally->sum, value, first);
    if (measures(&measure, STAT_MIN) && (first || decimal_compare(value, &tally->least) < 0)) {
        tally->least = *value;
        remember(aggregation, &tally->min, field);
    }
    if (measures(&measure, STAT_MAX) && (first || decimal_compare(value, &tally->most) > 0)) {
        tally->most = *value;
        remember(aggregation, &tally->max, field);
    }
    if (measures(&measure, STAT_FIRST) && first)
        remember(aggregation, &tally->first, field);
    if (measures(&measure, STAT_LAST))
        remember(aggregation, &tally->last, field);
    if (measures(&measure, STAT_STDDEV))
        add_deviation(tally, value, first);
    if (measures(&measure, STAT_PERCENTILE))
        add_to_spool(aggregation, tally, value);
}

void group_add(struct aggregation *aggregation, struct group *group, const char *record,
               const struct sample *samples)
{
    group->rows++;
    for (size_t i = 0, count = MEASURE_COUNT(aggregation); i < count; i++) {
        const struct measure *measure = &MEASURES(aggregation)[i];
        if (samples[i].size == 0)
            continue;
        if (!measures(measure, STAT_WEIGHTED_MEAN))
            add_sample(aggregation, *measure, &group->tallies[i], &samples[i].value,
                       (struct text){record + samples[i].start, samples[i].size});
        else if (samples[i + 1].size)
            add_weighted(&group->tallies[i], &samples[i].value, &samples[i + 1].value);
    }
}

/* Only then can a number hold the delimiter. */
static void quote_number(const struct aggregation *aggregation, struct buffer *out, size_t start)
{
    char delimiter = aggregation->table->header.dialect.delimiter;

    if (delimiter == output_mark(aggregation->table) || delimiter == '-')
        quote_if_needed(out, start, delimiter);
}

void aggregation_print_number(const struct aggregation *aggregation, struct buffer *out,
                              long double value)
{
    size_t start = out->size;

    computed_print(out, value, output_mark(aggregation->table));
    quote_number(aggregation, out, start);
}

static void print_exact(const struct aggregation *aggregation, struct buffer *out,
                        const struct decimal *value)
{
    size_t start = out->size;

    decimal_print(out, value, output_mark(aggregation->table));
    quote_number(aggregation, out, start);
}

static void print_spelling(struct aggregation *aggregation, struct buffer *out,
                           const struct spelling *spelling)
{
    const struct dialect *dialect = &aggregation->table->header.dialect;
    struct text raw = {spelling->size <= sizeof spelling->small ? spelling->small
                                                                : spelling->large.data,
                       spelling->size};

    if (dialect->quotes && (unsigned char)raw.data[0] <= '"')
        field_encode(out, dialect, field_decode(&aggregation->splitter, raw));
    else
        buffer_add_padded(out, raw);
}

static void print_percentile(const struct aggregation *aggregation, struct buffer *out,
                             const struct tally *tally, struct decimal fraction)
{
    wide place = fraction.digits * (tally->count - 1), unit = powers_of_ten[fraction.scale];
    struct decimal found[2], share = {place % unit, fraction.scale, false};

    find_rank(tally->values, (uint64_t)(place / unit), found);
    struct decimal result = {-found[0].digits, found[0].scale, found[0].rounded};
    if (share.digits == 0 || decimal_compare(&found[0], &found[1]) == 0)
        print_exact(aggregation, out, &found[0]);
    else if (decimal_add_any(&result, &found[1]) && decimal_multiply(&result, &share) &&
             decimal_add(&result, &found[0]))
        print_exact(aggregation, out, &result);
    else
        aggregation_print_number(aggregation, out,
                                 decimal_approximate(&found[0]) *
                                         (1 - decimal_approximate(&share)) +
                                     decimal_approximate(&found[1]) * decimal_approximate(&share));
}

static void print_mean(const struct aggregation *aggregation, struct buffer *out,
                       const struct tally *tally)
{
    struct decimal mean;

    if (!tally->sum.inexact && decimal_divide(&mean, &tally->sum.exact, tally->count))
        print_exact(aggregation, out, &mean);
    else
        aggregation_print_number(aggregation, out,
                                 sum_value(&tally->sum) / (long double)tally->count);
}

static void print_stddev(const struct aggregation *aggregation, struct buffer *out,
                         const struct tally *tally)
{
    long double count = (long double)tally->count;
    long double squares = tally->squares - tally->deviations * tally->deviations / count;

    if (tally->count > 1)
        aggregation_print_number(aggregation, out, squares < 0 ? 0 : sqrtl(squares / (count - 1)));
}

static void print_result(struct aggregation *aggregation, struct buffer *out,
                         const struct result *result, const struct tally *tally)
{
    switch (result->statistic) {
    case STAT_SUM:
        if (tally->sum.inexact)
            aggregation_print_number(aggregation, out, sum_value(&tally->sum));
        else
            print_exact(aggregation, out, &tally->sum.exact);
        break;
    case STAT_MEAN:
        print_mean(aggregation, out, tally);
        break;
    case STAT_WEIGHTED_MEAN:
        if (sum_value(&tally->weights) != 0)
            aggregation_print_number(aggregation, out,
                                     sum_value(&tally->sum) / sum_value(&tally->weights));
        break;
    case STAT_STDDEV:
        print_stddev(aggregation, out, tally);
        break;
    case STAT_PERCENTILE:
        print_percentile(aggregation, out, tally, result->fraction);
        break;
    default:
        print_spelling(aggregation, out,
                       result->statistic == STAT_MIN     ? &tally->min
                       : result->statistic == STAT_MAX   ? &tally->max
                       : result->statistic == STAT_FIRST ? &tally->first
                                                         : &tally->last);
    }
}

void group_print(struct aggregation *aggregation, struct group *group, struct buffer *out)
{
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++) {
        const struct result *result = &RESULTS(aggregation)[i];
        uint64_t count =
            result->statistic == STAT_ROWS ? group->rows : group->tallies[result->measure].count;
        if (i)
            buffer_add_byte(out, aggregation->table->header.dialect.delimiter);
        if (result->statistic == STAT_ROWS || result->statistic == STAT_COUNT)
            whole_print(out, count);
        else if (count)
            print_result(aggregation, out, result, &group->tallies[result->measure]);
    }
    group->rows = 0;
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        group->tallies[i].count = 0;
        if (group->tallies[i].values)
            spool_clear(group->tallies[i].values);
    }
}

void group_release(struct aggregation *aggregation, struct group *group)
{
    for (struct tally *tally = group->tallies; tally < group->tallies + MEASURE_COUNT(aggregation);
         tally++) {
        forget_long(aggregation, &tally->min.large);
        forget_long(aggregation, &tally->max.large);
        forget_long(aggregation, &tally->first.large);
        forget_long(aggregation, &tally->last.large);
        free(tally->values);
    }
}
