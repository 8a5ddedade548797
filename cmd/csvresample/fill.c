#include "csvresample/fill.h"

#include "calc/functions.h"
#include "table/compose.h"

enum filling { FILL_VALUE = -1, FILL_EMPTY, FILL_PREVIOUS, FILL_LINEAR };

#define FILLINGS "empty|previous|linear"
#define TEXT_PREFIX "text:"

struct gap {
    const struct aggregation *aggregation;
    const struct aggregator *aggregator;
    const char *value;
    enum filling filling;
    struct fields before, after;
};

static bool is_text(const char *value)
{
    return strncmp(value, TEXT_PREFIX, strlen(TEXT_PREFIX)) == 0;
}

/* It has no separators but a decimal mark. */
static bool is_plain_number(const char *value)
{
    const char *mark = strpbrk(value, ".,");

    return decimal_from_string(&(struct decimal){0}, text_of(value)) &&
           !(mark && strpbrk(mark + 1, ".,"));
}

const char *read_fill(void *target, const char *argument)
{
    *(const char **)target = argument;
    if (find_choice(FILLINGS, argument) >= 0 || is_text(argument) || is_plain_number(argument))
        return NULL;
    return "empty, previous, linear, a number or text:WORD";
}

/* A number is written as it was given, but with the decimal mark of the results around it. */
static void add_value(const struct gap *gap, size_t index, struct buffer *out)
{
    const struct table *table = gap->aggregator->table;
    size_t start = out->size;

    if (is_text(gap->value)) {
        field_encode(out, &table->header.dialect, text_of(gap->value + strlen(TEXT_PREFIX)));
        return;
    }
    char mark =
        output_mark(table, result_column(gap->aggregation, &RESULTS(gap->aggregation)[index]));
    const char *given_mark = strpbrk(gap->value, ".,");
    buffer_add(out, text_of(gap->value));
    if (given_mark)
        out->data[start + (size_t)(given_mark - gap->value)] = mark;
    finish_number(out, start, table, mark);
}

static bool read_number(const struct gap *gap, const struct fields *fields, size_t index,
                        struct decimal *number)
{
    const struct result *result = &RESULTS(gap->aggregation)[index];
    size_t column = result_column(gap->aggregation, result);
    struct value_rules rules = *layout_rules(&gap->aggregator->table->layout, column);
    struct text text = field_value(fields, index);
    unsigned clues;

    if (result->function->outcome != OUTCOME_FIELD) /* our own spelling */
        rules.decimal = output_mark(gap->aggregator->table, column);
    return text.size && !decimal_parse(number, &clues, &rules, text);
}

static void add_cell(const struct gap *gap, size_t index, long double share, struct buffer *out)
{
    enum outcome outcome = RESULTS(gap->aggregation)[index].function->outcome;
    struct decimal from, to;

    if (outcome == OUTCOME_COUNT)
        buffer_add_byte(out, '0');
    else if (gap->filling == FILL_VALUE)
        add_value(gap, index, out);
    else if (outcome == OUTCOME_TOTAL)
        return;
    else if (gap->filling == FILL_PREVIOUS)
        buffer_add(out, field_raw(&gap->before, index));
    else if (gap->filling == FILL_LINEAR && read_number(gap, &gap->before, index, &from) &&
             read_number(gap, &gap->after, index, &to)) {
        long double start = decimal_approximate(&from),
                    value = start + decimal_difference(&to, &from) * share;
        /* Where the line crosses zero, only rounding error is left. */
        result_print_rounded(gap->aggregator, out, &RESULTS(gap->aggregation)[index],
                             value * value < start * start * 1e-34L ? 0 : value);
    }
}

void fill_between(struct series *series, struct text id, const struct bar *before,
                  const struct bar *after)
{
    struct grid *grid = &series->grid;
    struct splitter *splitters = series->bar_splitters;
    const struct dialect *dialect = &series->table->header.dialect;
    struct buffer *row = &series->out->pending;
    struct gap gap = {&series->request->aggregation,
                      &series->aggregator,
                      series->request->fill,
                      (enum filling)find_choice(FILLINGS, series->request->fill),
                      fields_split(&splitters[0], dialect, buffer_text(&before->results)),
                      fields_split(&splitters[1], dialect, buffer_text(&after->results))};

    for (struct bucket bucket = before->bucket; bucket.end < after->bucket.start;) {
        bucket = grid_bucket(grid, bucket.end);
        long double share = (long double)(bucket.start - before->bucket.start) /
                            (long double)(after->bucket.start - before->bucket.start);
        buffer_add(row, id);
        series_add_label(series, bucket, row);
        for (size_t i = 0; i < RESULT_COUNT(gap.aggregation); i++) {
            if (i)
                buffer_add_byte(row, dialect->delimiter);
            add_cell(&gap, i, share, row);
        }
        sink_end_record(series->out);
    }
}
