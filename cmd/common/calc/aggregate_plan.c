/* From the text of --agg to measures, tallies and results. */
#include "calc/aggregate.h"
#include "value/list.h"

#include "calc/functions.h"
#include "table/settle.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

#define NO_WEIGHT SIZE_MAX
#define IS_WEIGHT (SIZE_MAX - 1)

/*
 * Results on one column share a measure, except that those which take any text have their own,
 * since NA may be a value there. A weighted mean has two of its own: value, then weight.
 */
static size_t find_measure(struct aggregation *aggregation, enum operand operand, size_t column,
                           size_t weight)
{
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        const struct measure *measure = &MEASURES(aggregation)[i];
        if (measure->column == column && measure->weight == weight &&
            measure_takes_text(measure) == (operand == OPERAND_ANY))
            return i;
    }
    *BUFFER_PUSH(&aggregation->measures, struct measure) = (struct measure){column, weight};
    return MEASURE_COUNT(aggregation) - 1;
}

static void demand_operand(struct aggregation *aggregation, size_t measure, enum operand operand)
{
    struct measure *used = BUFFER_ITEMS(&aggregation->measures, struct measure) + measure;

    used->numeric |= operand == OPERAND_NUMBER;
    used->ordered |= operand == OPERAND_NUMBER_OR_TIME;
}

size_t aggregation_add_measure(struct aggregation *aggregation, enum operand operand, size_t column)
{
    size_t measure = find_measure(aggregation, operand, column, NO_WEIGHT);

    demand_operand(aggregation, measure, operand);
    return measure;
}

/* Returns the tally's offset. Results on one measure share a tally of one type. */
static size_t find_tally(struct aggregation *aggregation, const struct tally_type *type,
                         size_t measure)
{
    size_t offset = aggregation->tallies_size;

    assert(type->size && type->size % sizeof(uint64_t) == 0);
    for (size_t i = 0; i < TALLY_COUNT(aggregation); i++)
        if (TALLIES(aggregation)[i].type == type && TALLIES(aggregation)[i].measure == measure)
            return TALLIES(aggregation)[i].offset;
    *BUFFER_PUSH(&aggregation->tallies, struct tally_slot) =
        (struct tally_slot){type, measure, offset};
    aggregation->tallies_size += type->size;
    return offset;
}

static struct result read_function(const char *name)
{
    struct result result = {0};

    result.function = aggregate_named(name, &result.argument);
    return result;
}

static void add_result(struct aggregation *aggregation, struct result result, size_t measure,
                       const char *name)
{
    const struct aggregate *function = result.function;

    demand_operand(aggregation, measure, function->operand);
    if (function->parts) {
        for (const struct aggregate_part *part = function->parts; part->name; part++)
            add_result(aggregation, read_function(part->function), measure, part->name);
        return;
    }
    result.measure = measure;
    result.offset = find_tally(aggregation, function->tally, measure);
    snprintf(result.ending, sizeof result.ending, "_%s", name);
    *BUFFER_PUSH(&aggregation->results, struct result) = result;
}

/* Names may hold colons, so each one is tried as the one between value and weight. */
static struct lookup add_weighted(struct aggregation *aggregation, struct result result,
                                  struct columns columns, struct text *rest)
{
    struct lookup first = {LOOKUP_OK, {0}};

    for (const char *colon = rest->data; (colon = strchr(colon, ':')); colon++) {
        struct text weight_name = column_list_item(columns, text_of(colon + 1));
        size_t value, weight;
        struct lookup lookup = column_find_listed(
            columns, (struct text){rest->data, (size_t)(colon - rest->data)}, &value);
        if (!lookup.status &&
            !(lookup = column_find_listed(columns, weight_name, &weight)).status) {
            size_t count = MEASURE_COUNT(aggregation),
                   measure = find_measure(aggregation, result.function->operand, value, weight);
            if (measure == count)
                *BUFFER_PUSH(&aggregation->measures, struct measure) =
                    (struct measure){weight, IS_WEIGHT, .numeric = true};
            add_result(aggregation, result, measure, result.function->name);
            *rest = text_of(weight_name.data + weight_name.size);
            return lookup;
        }
        first = first.status ? first : lookup;
    }
    if (!first.status)
        die("%s in --agg needs two columns, as in %s:price:size", result.function->name,
            result.function->name);
    return first;
}

/* For an item written as in SQL: sum(size), count(*) or count(distinct user). */
static noreturn void refuse_call_form(struct text item)
{
    size_t open = strcspn(item.data, "("), close = open + strcspn(item.data + open, ")");
    struct text name = text_trim((struct text){item.data, open});
    struct text columns = text_trim((struct text){item.data + open + 1, close - open - 1});
    struct buffer form = {0};

    if (strncasecmp(columns.data, "distinct ", strlen("distinct ")) == 0 &&
        columns.size > strlen("distinct ")) {
        name = text_of("distinct");
        columns = text_trim(text_from(columns, name.size));
    }
    for (size_t i = 0; i < name.size; i++)
        buffer_add_byte(&form,
                        is_letter(name.data[i]) ? (char)(name.data[i] | 0x20) : name.data[i]);
    if (columns.size && !text_equal(columns, text_of("*"))) {
        buffer_add_byte(&form, ':');
        for (size_t i = 0; i < columns.size; i++)
            buffer_add_byte(&form, columns.data[i] == ',' ? (char)':' : columns.data[i]);
    }
    die("--agg takes FUNCTION:COLUMN, with no parentheses; write %s", QUOTED(buffer_text(&form)));
}

/* Reads one item, and moves rest to its end. */
static struct lookup add_item(struct aggregation *aggregation, struct columns columns,
                              struct text *rest)
{
    struct text word = {rest->data, strcspn(rest->data, ":,")}, trimmed = text_trim(word);
    char name[20];
    size_t column;

    if (memchr(word.data, '(', word.size))
        refuse_call_form(*rest);
    snprintf(name, sizeof name, "%.*s", (int)trimmed.size, trimmed.data);
    struct result result = read_function(name);
    *rest = text_from(*rest, word.size);
    if (rest->data[0] != ':') {
        if (!result.function->column_optional)
            die("%s in --agg needs a column, as in %s:price", name, name);
        *BUFFER_PUSH(&aggregation->results, struct result) =
            (struct result){result.function, NO_MEASURE, .ending = "count"};
        return (struct lookup){LOOKUP_OK, word};
    }
    *rest = text_from(*rest, 1);
    if (result.function->weighted)
        return add_weighted(aggregation, result, columns, rest);
    word = column_list_item(columns, *rest);
    *rest = text_from(*rest, word.size);
    struct lookup lookup = column_find_listed(columns, word, &column);
    if (!lookup.status)
        add_result(aggregation, result,
                   find_measure(aggregation, result.function->operand, column, NO_WEIGHT), name);
    return lookup;
}

/* add_item for an item that may begin with NAME=. None of the bytes in enders is part of a name. */
static struct lookup add_named_item(struct aggregation *aggregation, struct columns columns,
                                    struct text *rest, const char *enders)
{
    size_t size = strcspn(rest->data, enders), first = RESULT_COUNT(aggregation);

    if (rest->data[size] != '=')
        return add_item(aggregation, columns, rest);
    struct text name = text_trim((struct text){rest->data, size});
    if (name.size == 0)
        die("an item of --agg has no name before its '='; write it as in hits=count");
    *rest = text_from(*rest, size + 1);

    struct lookup lookup = add_item(aggregation, columns, rest);
    for (size_t i = first; i < RESULT_COUNT(aggregation); i++) {
        struct result *result = BUFFER_ITEMS(&aggregation->results, struct result) + i;
        result->name_start = aggregation->names.size;
        result->name_size = name.size;
        if (RESULT_COUNT(aggregation) == first + 1) /* those of ohlc keep their endings */
            result->ending[0] = '\0';
    }
    buffer_add(&aggregation->names, name);
    return lookup;
}

/* The same for an item that may be in quotes as a whole, such as "sum:net, EUR". */
static struct lookup add_listed_item(struct aggregation *aggregation, struct columns columns,
                                     struct text *rest)
{
    if (rest->data[strspn(rest->data, " \t")] != '"')
        return add_named_item(aggregation, columns, rest, "=:,");

    struct buffer value = {0};
    struct text item = list_first(*rest, &value), bare = text_of(buffer_string(&value));
    struct lookup lookup = {add_named_item(aggregation, columns, &bare, "=:").status, item};

    if (!lookup.status && bare.size)
        lookup.status = LOOKUP_NO_SUCH_NAME;
    *rest = text_from(*rest, item.size);
    buffer_free(&value);
    return lookup;
}

struct lookup aggregation_bind(struct aggregation *aggregation, struct columns columns)
{
    struct lookup lookup = {LOOKUP_OK, {0}};

    aggregation->measures.size = aggregation->results.size = aggregation->names.size = 0;
    aggregation->tallies.size = aggregation->tallies_size = 0;
    for (size_t i = 0; i < aggregation->lists.count && !lookup.status; i++) {
        struct text rest = text_of(aggregation->lists.items[i]);
        while (!(lookup = add_listed_item(aggregation, columns, &rest)).status && rest.size)
            rest = text_from(rest, 1);
    }
    return lookup;
}

void aggregation_settle_marks(const struct aggregation *aggregation)
{
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        const struct measure *measure = BUFFER_ITEMS(&aggregation->measures, struct measure) + i;
        if (measure->numeric)
            settle_output_mark(aggregation->table, measure->column);
    }
}

bool result_uses_text(const struct result *result)
{
    return result->function->outcome == OUTCOME_FIELD ||
           (result->measure != NO_MEASURE && result->function->tally->uses_sets);
}

struct sample_layout aggregation_sample_layout(const struct aggregation *aggregation, size_t offset,
                                               bool results_only)
{
    struct sample_use *uses = allocate(MEASURE_COUNT(aggregation), sizeof *uses);

    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++)
        uses[i] =
            (struct sample_use){!measure_takes_text(&MEASURES(aggregation)[i]), !results_only};
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++)
        if (result_uses_text(&RESULTS(aggregation)[i]))
            uses[RESULTS(aggregation)[i].measure].field = true;
    return (struct sample_layout){offset, MEASURE_COUNT(aggregation), uses};
}
