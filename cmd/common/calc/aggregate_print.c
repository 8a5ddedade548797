/* The names of the results, and a group's results. */
#include "calc/aggregate.h"

#include "calc/functions.h"
#include "table/compose.h"

void aggregation_print_names(const struct aggregation *aggregation, const struct header *header,
                             struct buffer *out)
{
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++) {
        const struct result *result = &RESULTS(aggregation)[i];
        struct text name = result->measure == NO_MEASURE
                               ? text_of("")
                               : header_name(header, MEASURES(aggregation)[result->measure].column);
        if (i)
            buffer_add_byte(out, header->dialect.delimiter);
        add_column_name(out, &header->dialect, name, result->ending);
    }
}

/* A number can hold the delimiter only if that is the decimal mark or the minus sign. */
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

void aggregator_print_exact(const struct aggregator *aggregator, struct buffer *out,
                            const struct decimal *value)
{
    size_t start = out->size;

    decimal_print(out, value, output_mark(aggregator->table));
    quote_number(aggregator, out, start);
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
    for (size_t i = 0, count = TALLY_COUNT(aggregation); i < count; i++) {
        const struct tally_slot *slot = &TALLIES(aggregation)[i];
        uint64_t *tally = (void *)(group->tallies + slot->offset);
        *tally = 0;
        if (slot->type->clear)
            slot->type->clear(tally);
    }
}
