/* From a record to its samples, and from those to a group's tallies. */
#include "calc/aggregate.h"

#include "value/timestamp.h"

#include <math.h>
#include <stdlib.h>

size_t aggregation_samples_size(const struct aggregation *aggregation)
{
    return MEASURE_COUNT(aggregation) * sizeof(struct sample);
}

/* min and max take times as well as numbers. */
static enum fault parse_ordered(struct decimal *value, unsigned *clues,
                                const struct value_rules *rules, struct text text)
{
    struct timestamp stamp;

    if (rules->time_format || !decimal_parse_short(value, clues, rules, text)) {
        enum fault fault = timestamp_parse(&stamp, clues, rules, text);
        if (!fault && stamp.kind != TIMESTAMP_NUMBER) {
            *value = (struct decimal){stamp.ticks, TICK_SCALE, false};
            return FAULT_NONE;
        }
        if (fault == FAULT_TWO_WAY_DATE || fault == FAULT_OTHER_DATE_ORDER ||
            (fault = decimal_parse_any(value, clues, rules, text)))
            return fault;
    }
    *clues |= CLUE_NUMERIC_TIME;
    return FAULT_NONE;
}

bool aggregation_extract(const struct aggregation *aggregation, struct parser *parser,
                         const struct fields *fields, struct sample *samples)
{
    const struct value_rules *rules = &parser->layout->rules;

    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        const struct measure *measure = &MEASURES(aggregation)[i];
        struct text raw = field_raw(fields, measure->column),
                    value = field_value(fields, measure->column);
        enum fault fault = FAULT_NONE;
        unsigned clues = 0;

        samples[i].start = (uint32_t)(raw.data - fields_record(fields).data);
        samples[i].size = value_is_missing(rules, value) ? 0 : (uint32_t)raw.size;
        if (samples[i].size && measure->numeric)
            fault = decimal_parse(&samples[i].value, &clues, rules, value);
        else if (samples[i].size && (measures(measure, STAT_MIN) || measures(measure, STAT_MAX)))
            fault = parse_ordered(&samples[i].value, &clues, rules, value);
        if (!parser_note(parser, fields, measure->column, fault, clues))
            return false;
    }
    return true;
}

size_t group_size(const struct aggregation *aggregation)
{
    return sizeof(struct group) + MEASURE_COUNT(aggregation) * sizeof(struct tally);
}

void aggregator_start(struct aggregator *aggregator, const struct aggregation *aggregation,
                      const struct table *table, size_t memory)
{
    *aggregator =
        (struct aggregator){aggregation, table, spill_with(table->settings->tmpdir, memory)};
}

void aggregator_free(struct aggregator *aggregator)
{
    spill_free(&aggregator->spill);
    splitter_free(&aggregator->splitter);
    rank_finder_free(&aggregator->ranks);
}

static void remember_long(struct aggregator *aggregator, struct buffer *large, struct text field)
{
    aggregator->spelling_memory -= large->capacity;
    buffer_set(large, field);
    aggregator->spelling_memory += large->capacity;
}

static void forget_long(struct aggregator *aggregator, struct buffer *large)
{
    aggregator->spelling_memory -= large->capacity;
    buffer_free(large);
}

INLINE void remember(struct aggregator *aggregator, struct spelling *spelling, struct text field)
{
    spelling->size = field.size;
    if (LIKELY(field.size <= sizeof spelling->small))
        memcpy(spelling->small, field.data, sizeof spelling->small);
    else
        remember_long(aggregator, &spelling->large, field);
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

static void add_to_spool(struct aggregator *aggregator, struct tally *tally,
                         const struct decimal *value)
{
    if (!tally->values) {
        tally->values = allocate(1, sizeof *tally->values);
        tally->values->spill = &aggregator->spill;
    }
    memcpy(spool_extend(tally->values, sizeof *value), value, sizeof *value);
}

INLINE void add_sample(struct aggregator *aggregator, struct measure measure, struct tally *tally,
                       const struct decimal *value, struct text field)
{
    bool first = tally->count++ == 0;

    if (measures(&measure, STAT_SUM) || measures(&measure, STAT_MEAN))
        add_to_sum(&tally->sum, value, first);
    if (measures(&measure, STAT_MIN) && (first || decimal_compare(value, &tally->least) < 0)) {
        tally->least = *value;
        remember(aggregator, &tally->min, field);
    }
    if (measures(&measure, STAT_MAX) && (first || decimal_compare(value, &tally->most) > 0)) {
        tally->most = *value;
        remember(aggregator, &tally->max, field);
    }
    if (measures(&measure, STAT_FIRST) && first)
        remember(aggregator, &tally->first, field);
    if (measures(&measure, STAT_LAST))
        remember(aggregator, &tally->last, field);
    if (measures(&measure, STAT_STDDEV))
        add_deviation(tally, value, first);
    if (measures(&measure, STAT_PERCENTILE))
        add_to_spool(aggregator, tally, value);
}

void group_add(struct aggregator *aggregator, struct group *group, const char *record,
               const struct sample *samples)
{
    group->rows++;
    for (size_t i = 0, count = MEASURE_COUNT(aggregator->aggregation); i < count; i++) {
        const struct measure *measure = &MEASURES(aggregator->aggregation)[i];
        if (samples[i].size == 0)
            continue;
        if (!measures(measure, STAT_WEIGHTED_MEAN))
            add_sample(aggregator, *measure, &group->tallies[i], &samples[i].value,
                       (struct text){record + samples[i].start, samples[i].size});
        else if (samples[i + 1].size)
            add_weighted(&group->tallies[i], &samples[i].value, &samples[i + 1].value);
    }
}

void group_release(struct aggregator *aggregator, struct group *group)
{
    for (struct tally *tally = group->tallies;
         tally < group->tallies + MEASURE_COUNT(aggregator->aggregation); tally++) {
        forget_long(aggregator, &tally->min.large);
        forget_long(aggregator, &tally->max.large);
        forget_long(aggregator, &tally->first.large);
        forget_long(aggregator, &tally->last.large);
        if (tally->values)
            spool_free(tally->values);
        free(tally->values);
    }
}
