/* From the text of --agg to measures and results. */
#include "calc/aggregate.h"
#include "value/list.h"

#include <stdio.h>

#define NAMED_FUNCTIONS                                                                            \
    "count|sum|mean|min|max|first|last|stddev|median|wmean" /* as in enum statistic */
#define NO_WEIGHT SIZE_MAX
#define IS_WEIGHT (SIZE_MAX - 1)

/* Results on one column share a measure. A weighted mean has two of its own: value, then weight. */
static size_t find_measure(struct aggregation *aggregation, size_t column, size_t weight)
{
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++)
        if (MEASURES(aggregation)[i].column == column && MEASURES(aggregation)[i].weight == weight)
            return i;
    *BUFFER_PUSH(&aggregation->measures, struct measure) =
        (struct measure){column, weight, 0, false};
    return MEASURE_COUNT(aggregation) - 1;
}

static void add_result(struct aggregation *aggregation, struct result result, size_t measure,
                       const char *name)
{
    struct measure *used = BUFFER_ITEMS(&aggregation->measures, struct measure) + measure;
    enum statistic statistic = result.statistic;

    used->statistics |= 1U << statistic;
    used->numeric |= statistic == STAT_SUM || statistic == STAT_MEAN || statistic >= STAT_STDDEV;
    result.measure = measure;
    snprintf(result.ending, sizeof result.ending, "_%s", name);
    *BUFFER_PUSH(&aggregation->results, struct result) = result;
}

static void add_bars(struct aggregation *aggregation, size_t measure)
{
    static const enum statistic statistics[] = {STAT_FIRST, STAT_MAX, STAT_MIN, STAT_LAST};
    static const char *const names[] = {"open", "high", "low", "close"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_result(aggregation, (struct result){.statistic = statistics[i]}, measure, names[i]);
    BUFFER_ITEMS(&aggregation->measures, struct measure)[measure].numeric = true;
}

static struct result read_function(const char *name)
{
    int named = find_choice(NAMED_FUNCTIONS, name);
    struct result result = {named < 0 ? STAT_PERCENTILE : (enum statistic)named,
                            .fraction = {5, 1, false}};

    if (named >= 0)
        return result;
    if (name[0] != 'p' || !is_digit(name[1]) ||
        !decimal_from_string(&result.fraction, text_of(name + 1)) || result.fraction.scale < 0 ||
        result.fraction.scale > 12 ||
        decimal_compare(&result.fraction, &(struct decimal){100, 0, false}) > 0)
        die("unknown function %s in --agg; use count, sum, mean, min, max, first, last, stddev, "
            "median, p0 to p100, ohlc or wmean",
            QUOTED(text_of(name)));
    result.fraction.scale += 2;
    return result;
}

/* Names may hold colons, so each one is tried as the one between value and weight. */
static struct lookup add_weighted_mean(struct aggregation *aggregation, struct columns columns,
                                       struct text *rest)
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
                   measure = find_measure(aggregation, value, weight);
            if (measure == count)
                *BUFFER_PUSH(&aggregation->measures, struct measure) =
                    (struct measure){weight, IS_WEIGHT, 0, true};
            add_result(aggregation, (struct result){.statistic = STAT_WEIGHTED_MEAN}, measure,
                       "wmean");
            *rest = text_of(weight_name.data + weight_name.size);
            return lookup;
        }
        first = first.status ? first : lookup;
    }
    if (!first.status)
        die("wmean in --agg needs two columns, as in wmean:price:size");
    return first;
}

/* Reads one item, and moves rest to its end. */
static struct lookup add_item(struct aggregation *aggregation, struct columns columns,
                              struct text *rest)
{
    struct text word = {rest->data, strcspn(rest->data, ":,")}, trimmed = text_trim(word);
    char name[20];
    size_t column;

    snprintf(name, sizeof name, "%.*s", (int)trimmed.size, trimmed.data);
    bool bars = strcmp(name, "ohlc") == 0;
    struct result result = read_function(bars ? "first" : name);
    *rest = text_from(*rest, word.size);
    if (rest->data[0] != ':') {
        if (result.statistic != STAT_COUNT)
            die("%s in --agg needs a column, as in %s:price", name, name);
        *BUFFER_PUSH(&aggregation->results, struct result) =
            (struct result){STAT_ROWS, .ending = "count"};
        return (struct lookup){LOOKUP_OK, word};
    }
    *rest = text_from(*rest, 1);
    if (result.statistic == STAT_WEIGHTED_MEAN)
        return add_weighted_mean(aggregation, columns, rest);
    word = column_list_item(columns, *rest);
    *rest = text_from(*rest, word.size);
    struct lookup lookup = column_find_listed(columns, word, &column);
    if (!lookup.status && bars)
        add_bars(aggregation, find_measure(aggregation, column, NO_WEIGHT));
    else if (!lookup.status)
        add_result(aggregation, result, find_measure(aggregation, column, NO_WEIGHT), name);
    return lookup;
}

/* add_item for an item that may be in quotes as a whole, such as "sum:net, EUR". */
static struct lookup add_listed_item(struct aggregation *aggregation, struct columns columns,
                                     struct text *rest)
{
    if (rest->data[strspn(rest->data, " \t")] != '"')
        return add_item(aggregation, columns, rest);

    struct buffer value = {0};
    struct text item = list_first(*rest, &value), bare = text_of(buffer_string(&value));
    struct lookup lookup = {add_item(aggregation, columns, &bare).status, item};

    if (!lookup.status && bare.size)
        lookup.status = LOOKUP_NO_SUCH_NAME;
    *rest = text_from(*rest, item.size);
    buffer_free(&value);
    return lookup;
}

struct lookup aggregation_bind(struct aggregation *aggregation, struct columns columns)
{
    struct lookup lookup = {LOOKUP_OK, {0}};

    aggregation->measures.size = aggregation->results.size = 0;
    for (size_t i = 0; i < aggregation->lists.count && !lookup.status; i++) {
        struct text rest = text_of(aggregation->lists.items[i]);
        while (!(lookup = add_listed_item(aggregation, columns, &rest)).status && rest.size)
            rest = text_from(rest, 1);
    }
    return lookup;
}
