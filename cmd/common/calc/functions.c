/* The types of tally with the functions that print from it, and at the end their table. */
#include "calc/functions.h"

#include "calc/choice.h"
#include "calc/distinct.h"
#include "calc/spread.h"
#include "calc/sum.h"

#include <stdlib.h>

/* count */

static void add_count(struct aggregator *aggregator, void *tally, const struct sample *sample,
                      const char *record)
{
    (void)aggregator, (void)sample, (void)record;
    ++*(uint64_t *)tally;
}

static bool subtract_count(void *tally, const struct sample *sample)
{
    (void)sample;
    --*(uint64_t *)tally;
    return true;
}

static void print_count(struct aggregator *aggregator, struct buffer *out, const void *tally,
                        const struct result *result)
{
    (void)aggregator, (void)result;
    whole_print(out, *(const uint64_t *)tally);
}

static const struct tally_type count_tally = {sizeof(uint64_t), add_count,
                                              .subtract = subtract_count};

/* sum and mean */

struct total {
    uint64_t count;
    struct sum sum;
};

static void add_total(struct aggregator *aggregator, void *tally, const struct sample *sample,
                      const char *record)
{
    struct total *total = tally;

    (void)aggregator, (void)record;
    if (total->count++ == 0)
        total->sum = sum_at_scale(sample->value.scale);
    sum_add(&total->sum, &sample->value);
}

static bool add_total_fast(void *tally, const struct sample *sample)
{
    struct total *total = tally;

    if (total->count == 0 || !decimal_add_fast(&total->sum.exact, &sample->value))
        return false;
    total->count++;
    return true;
}

static void add_totals(struct aggregator *aggregator, const struct additions *additions,
                       struct tally_slot slot)
{
    add_each(aggregator, additions, slot, add_total_fast);
}

static bool subtract_total(void *tally, const struct sample *sample)
{
    struct total *total = tally;

    if (total->sum.inexact || !decimal_subtract(&total->sum.exact, &sample->value))
        return false;
    total->count--;
    return true;
}

static void combine_totals(struct aggregator *aggregator, void *tally, const void *other)
{
    struct total *total = tally;
    const struct total *more = other;

    (void)aggregator;
    if (total->count == 0)
        total->sum = more->sum;
    else
        sum_combine(&total->sum, &more->sum);
}

static void print_sum(struct aggregator *aggregator, struct buffer *out, const void *tally,
                      const struct result *result)
{
    const struct total *total = tally;

    if (total->sum.inexact)
        result_print_rounded(aggregator, out, result, sum_value(&total->sum));
    else
        result_print_exact(aggregator, out, result, &total->sum.exact);
}

static void print_mean(struct aggregator *aggregator, struct buffer *out, const void *tally,
                       const struct result *result)
{
    const struct total *total = tally;
    struct decimal mean;

    if (!total->sum.inexact && decimal_divide(&mean, &total->sum.exact, total->count))
        result_print_exact(aggregator, out, result, &mean);
    else
        result_print_rounded(aggregator, out, result,
                             sum_value(&total->sum) / (long double)total->count);
}

static bool total_is_exact(const unsigned *bits, unsigned row_bits)
{
    return bits[0] + row_bits <= SUM_BITS;
}

static const struct tally_type total_tally = {sizeof(struct total),   add_total,
                                              combine_totals,         .is_exact = total_is_exact,
                                              .add_many = add_totals, .subtract = subtract_total};

/* wmean */

struct weighted {
    uint64_t count;
    struct sum products, weights;
};

static void add_weighted(struct aggregator *aggregator, void *tally, const struct sample *sample,
                         const char *record)
{
    struct weighted *weighted = tally;
    const struct sample *weight = sample + 1;

    (void)aggregator, (void)record;
    if (weight->size == 0)
        return;
    if (weighted->count++ == 0)
        weighted->products = weighted->weights = sum_at_scale(weight->value.scale);
    sum_add_product(&weighted->products, &sample->value, &weight->value);
    sum_add(&weighted->weights, &weight->value);
}

static void combine_weighted(struct aggregator *aggregator, void *tally, const void *other)
{
    struct weighted *weighted = tally;
    const struct weighted *more = other;

    (void)aggregator;
    if (weighted->count == 0)
        weighted->products = weighted->weights = sum_at_scale(0);
    sum_combine(&weighted->products, &more->products);
    sum_combine(&weighted->weights, &more->weights);
}

static void print_weighted_mean(struct aggregator *aggregator, struct buffer *out,
                                const void *tally, const struct result *result)
{
    const struct weighted *weighted = tally;
    long double weights = sum_value(&weighted->weights);

    if (weights != 0)
        result_print_rounded(aggregator, out, result, sum_value(&weighted->products) / weights);
}

static bool weighted_is_exact(const unsigned *bits, unsigned row_bits)
{
    return bits[0] + bits[1] + row_bits <= SUM_BITS;
}

static const struct tally_type weighted_tally = {sizeof(struct weighted), add_weighted,
                                                 combine_weighted, .is_exact = weighted_is_exact};

/* median and percentiles */

struct values {
    uint64_t count;
    struct spool *spool; /* of struct decimal; held apart, since a group may move and a spool not */
};

INLINE void keep_value(struct aggregator *aggregator, struct values *values,
                       const struct decimal *value)
{
    if (!values->spool) {
        values->spool = allocate(1, sizeof *values->spool);
        values->spool->spill = &aggregator->spill;
    }
    memcpy(spool_extend(values->spool, sizeof *value), value, sizeof *value);
}

static void add_value(struct aggregator *aggregator, void *tally, const struct sample *sample,
                      const char *record)
{
    struct values *values = tally;

    (void)record;
    values->count++;
    keep_value(aggregator, values, &sample->value);
}

static void combine_values(struct aggregator *aggregator, void *tally, const void *other)
{
    const struct values *more = other;
    struct spool_reader reader = {more->spool};
    struct decimal value;

    for (uint64_t i = 0; i < more->count; i++) {
        memcpy(&value, spool_read(&reader, sizeof value), sizeof value);
        keep_value(aggregator, tally, &value);
    }
    buffer_free(&reader.window);
}

static void clear_values(void *tally)
{
    struct values *values = tally;

    if (values->spool)
        spool_clear(values->spool);
}

static void release_values(struct aggregator *aggregator, void *tally)
{
    struct values *values = tally;

    (void)aggregator;
    if (values->spool)
        spool_free(values->spool);
    free(values->spool);
}

/* The result's argument is a fraction from 0 to 1. Between two ranks, the value is interpolated. */
static void print_percentile(struct aggregator *aggregator, struct buffer *out, const void *tally,
                             const struct result *result)
{
    const struct values *values = tally;
    struct decimal fraction = result->argument;
    wide place = fraction.digits * (values->count - 1), unit = powers_of_ten[fraction.scale];
    struct decimal found[2], share = {place % unit, fraction.scale, false};

    find_rank(&aggregator->ranks, values->spool, (uint64_t)(place / unit), found);
    struct decimal between = {-found[0].digits, found[0].scale, found[0].rounded};
    if (share.digits == 0 || decimal_compare(&found[0], &found[1]) == 0)
        result_print_exact(aggregator, out, result, &found[0]);
    else if (decimal_add_any(&between, &found[1]) && decimal_multiply(&between, &share) &&
             decimal_add(&between, &found[0]))
        result_print_exact(aggregator, out, result, &between);
    else
        result_print_rounded(aggregator, out, result,
                             decimal_approximate(&found[0]) * (1 - decimal_approximate(&share)) +
                                 decimal_approximate(&found[1]) * decimal_approximate(&share));
}

static bool read_median(const char *name, struct decimal *fraction)
{
    *fraction = (struct decimal){5, 1, false};
    return strcmp(name, "median") == 0;
}

static bool read_percentile(const char *name, struct decimal *fraction)
{
    if (name[0] != 'p' || !is_digit(name[1]) || !decimal_from_string(fraction, text_of(name + 1)) ||
        fraction->scale < 0 || fraction->scale > 12 ||
        decimal_compare(fraction, &(struct decimal){100, 0, false}) > 0)
        return false;
    fraction->scale += 2;
    return true;
}

static const struct tally_type values_tally = {sizeof(struct values), add_value, combine_values,
                                               clear_values, release_values};

/* The table */

static const struct aggregate_part ohlc[] = {
    {"open", "first"}, {"high", "max"}, {"low", "min"}, {"close", "last"}, {0}};

static const struct aggregate aggregates[] = {
    {"count", OPERAND_ANY, OUTCOME_COUNT, &count_tally, print_count, .column_optional = true},
    {"distinct", OPERAND_ANY, OUTCOME_COUNT, &distinct_tally, print_distinct},
    {"sum", OPERAND_NUMBER, OUTCOME_TOTAL, &total_tally, print_sum},
    {"mean", OPERAND_NUMBER, OUTCOME_COMPUTED, &total_tally, print_mean},
    {"avg", OPERAND_NUMBER, OUTCOME_COMPUTED, &total_tally, print_mean},
    {"min", OPERAND_NUMBER_OR_TIME, OUTCOME_FIELD, &min_tally, print_choice},
    {"max", OPERAND_NUMBER_OR_TIME, OUTCOME_FIELD, &max_tally, print_choice},
    {"first", OPERAND_ANY, OUTCOME_FIELD, &first_tally, print_choice},
    {"last", OPERAND_ANY, OUTCOME_FIELD, &last_tally, print_choice},
    {"stddev", OPERAND_NUMBER, OUTCOME_COMPUTED, &spread_tally, print_stddev},
    {"var", OPERAND_NUMBER, OUTCOME_COMPUTED, &spread_tally, print_variance},
    {"median", OPERAND_NUMBER, OUTCOME_COMPUTED, &values_tally, print_percentile,
     .read_name = read_median},
    {"p0 to p100", OPERAND_NUMBER, OUTCOME_COMPUTED, &values_tally, print_percentile,
     .read_name = read_percentile},
    {"ohlc", OPERAND_NUMBER, .parts = ohlc},
    {"wmean", OPERAND_NUMBER, OUTCOME_COMPUTED, &weighted_tally, print_weighted_mean,
     .weighted = true},
};

static const char *aggregate_name(size_t index)
{
    return index < COUNT_OF(aggregates) ? aggregates[index].name : NULL;
}

const struct vocabulary aggregate_vocabulary = {
    "agg", "Aggregates, as in count,total=sum:amount,wmean:price:size", aggregate_name};

const struct aggregate *aggregate_named(const char *name, struct decimal *argument)
{
    const size_t count = COUNT_OF(aggregates);
    struct buffer names = {0};

    for (const struct aggregate *each = aggregates; each < aggregates + count; each++)
        if (each->read_name ? each->read_name(name, argument) : strcmp(name, each->name) == 0)
            return each;
    for (size_t i = 0; i < count; i++)
        buffer_format(&names, "%s%s",
                      i == 0          ? ""
                      : i + 1 < count ? ", "
                                      : " or ",
                      aggregates[i].name);
    die("unknown function %s in --agg; use %s%s", QUOTED(text_of(name)), buffer_string(&names),
        nearest_hint_among(text_of(name), aggregate_name));
}
