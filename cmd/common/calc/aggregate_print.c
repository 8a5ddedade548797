/* The names of the results, and a group's results. */
#include "calc/aggregate.h"

#include "calc/functions.h"
#include "table/compose.h"

/* What the result's name has before its ending. */
static struct text name_stem(const struct aggregation *aggregation, const struct header *header,
                             const struct result *result)
{
    if (result->name_size)
        return (struct text){aggregation->names.data + result->name_start, result->name_size};
    if (result->measure == NO_MEASURE)
        return text_of("");
    return header_name(header, result_column(aggregation, result));
}

void aggregation_print_names(const struct aggregation *aggregation, const struct header *header,
                             struct buffer *out)
{
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++) {
        const struct result *result = &RESULTS(aggregation)[i];
        if (i)
            buffer_add_byte(out, header->dialect.delimiter);
        add_column_name(out, &header->dialect, name_stem(aggregation, header, result),
                        result->ending);
    }
}

void result_print_rounded(const struct aggregator *aggregator, struct buffer *out,
                          const struct result *result, long double value)
{
    add_rounded_number(out, aggregator->table, result_column(aggregator->aggregation, result),
                       value);
}

void result_print_exact(const struct aggregator *aggregator, struct buffer *out,
                        const struct result *result, const struct decimal *value)
{
    add_exact_number(out, aggregator->table, result_column(aggregator->aggregation, result), value);
}

static void print_result(struct aggregator *aggregator, struct buffer *out,
                         const struct group *group, const struct result *result)
{
    const uint64_t *tally = result->measure == NO_MEASURE
                                ? &group->rows
                                : (const void *)(group->tallies + result->offset);

    if (*tally)
        result->function->print(aggregator, out, tally, result);
    else if (result->function->outcome == OUTCOME_COUNT)
        buffer_add_byte(out, '0');
}

void group_print(struct aggregator *aggregator, struct group *group, struct buffer *out)
{
    const struct aggregation *aggregation = aggregator->aggregation;

    for (size_t i = 0, count = RESULT_COUNT(aggregation); i < count; i++) {
        if (i)
            buffer_add_byte(out, aggregator->table->header.dialect.delimiter);
        print_result(aggregator, out, group, &RESULTS(aggregation)[i]);
    }
    group->rows = 0;
    for (size_t i = 0, count = MEASURE_COUNT(aggregation); i < count; i++)
        group_symbols(aggregation, group)[i] = 0;
    for (size_t i = 0, count = TALLY_COUNT(aggregation); i < count; i++) {
        const struct tally_slot *slot = &TALLIES(aggregation)[i];
        uint64_t *tally = (void *)(group->tallies + slot->offset);
        *tally = 0;
        if (slot->type->clear)
            slot->type->clear(tally);
    }
}
