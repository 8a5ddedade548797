/* Opening the input as a series: its time column, its measures and its order. */
#include "csvresample/resample.h"

#include "key/extract.h"
#include "key/keylist.h"
#include "table/compose.h"

static struct lookup bind(void *context, struct columns columns)
{
    struct series *series = context;
    struct lookup lookup =
        column_find(columns, text_of(series->request->time), &series->time_column);

    /* Alone first, since as part of a list of aggregates it could be read as several. */
    if (!lookup.status && series->request->value)
        lookup = column_find(columns, text_of(series->request->value), &(size_t){0});
    return lookup.status ? lookup : aggregation_bind(&series->request->aggregation, columns);
}

static bool extract(const void *context, struct parser *parser, const struct fields *fields,
                    void *extra)
{
    const struct series *series = context;
    const struct aggregation *aggregation = &series->request->aggregation;
    struct point *point = extra;

    if (!timestamp_extract(&point->stamp, parser, fields, series->time_column))
        return false;
    if (UNLIKELY(point->stamp.kind == TIMESTAMP_EMPTY))
        return parser_fault(parser, fields, series->time_column, FAULT_NO_TIME);
    return aggregation->measures.size == 0 ||
           aggregation_extract(aggregation, parser, fields, point->samples);
}

/* The keys of the sort that would mend disorder. */
static char *wanted_order(const struct series *series)
{
    const struct key_spec *ids = &series->table.layout.keys;
    size_t count = series->request->interleaved ? 0 : ids->count;
    struct key_spec order = {allocate(count + 1, sizeof *order.parts), count + 1, false};

    for (size_t i = 0; i < count; i++)
        order.parts[i] = ids->parts[i];
    order.parts[count] = (struct key_part){series->time_column, KEY_TIME};
    char *list = keylist_of(&order, table_columns(&series->table));
    key_spec_free(&order);
    return list;
}

bool series_open(struct series *series, const struct settings *settings)
{
    struct request *request = series->request;
    bool sorted_ids = request->by.count && !request->interleaved;
    bool may_interleave = sorted_ids && !request->fill && !request->lttb;

    series->table = (struct table){
        settings,
        request->by.count ? &request->by : NULL,
        bind,
        series,
        &series->wanted_order,
        may_interleave ? "if the ids are mixed in time order, give --interleaved, or else " : NULL};
    series->feed = (struct feed){.stream = {&series->table, &settings->inputs},
                                 .ordered = sorted_ids,
                                 .flushed = &series->out};
    series->timeline =
        (struct timeline){request->thin.text ? &request->thin : &request->every, request->epoch};
    series->out = sink_on_output(settings->output);
    if (!feed_open(&series->feed))
        return false;
    words_add(&series->wanted_order, wanted_order(series));

    struct layout *layout = &series->table.layout;
    layout->drop_unfilled = true;
    layout->extract = extract;
    layout->context = series;
    layout->extra_size = sizeof(struct point) + aggregation_samples_size(&request->aggregation);
    aggregator_start(&series->aggregator, &request->aggregation, &series->table,
                     settings->memory / (request->interleaved ? 4 : 2));
    return true;
}

void series_add_id(struct series *series, struct buffer *out)
{
    struct fields fields = cursor_fields(&series->feed.cursor, &series->splitter);
    add_key_values(out, &series->table, &fields);
}
