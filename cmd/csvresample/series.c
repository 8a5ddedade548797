/* Opening the input as a series: its time column, its measures and its order. */
#include "csvresample/resample.h"

#include "io/output.h"
#include "table/compose.h"
#include "table/settle.h"

static struct lookup bind(void *context, struct columns columns)
{
    struct request *request = context;
    struct lookup lookup = time_columns_bind(&request->time_columns, columns, request->time);

    /* Alone first, since as part of a list of aggregates it could be read as several. */
    if (!lookup.status && request->value)
        lookup = column_find(columns, text_of(request->value), &(size_t){0});
    return lookup.status ? lookup : aggregation_bind(&request->aggregation, columns);
}

static bool extract(const void *context, struct parser *parser, const struct fields *fields,
                    void *extra)
{
    const struct request *request = context;
    const struct aggregation *aggregation = &request->aggregation;
    struct point *point = extra;

    if (!time_columns_extract(&request->time_columns, &point->stamp, parser, fields))
        return false;
    return aggregation->measures.size == 0 ||
           aggregation_extract(aggregation, parser, fields, point->samples);
}

static size_t extract_many(const void *context, struct record_range records)
{
    const struct request *request = context;

    records.count = time_columns_extract_many(&request->time_columns, records);
    records.extras += offsetof(struct point, samples);
    return aggregation_extract_many(&request->aggregation, records);
}

bool series_open(struct request *request, const struct settings *settings)
{
    bool sorted_ids = request->by.count && !request->interleaved;
    bool may_interleave = sorted_ids && !request->fill && !request->lttb;

    request->table = (struct table){
        settings,
        request->by.count ? &request->by : NULL,
        bind,
        request,
        &request->wanted_order,
        may_interleave
            ? "if the ids are mixed in time order, give --interleaved; or else give --sort, or "
        : request->interleaved ? NULL
                               : "give --sort, or "};
    request->feed = (struct feed){.stream = {&request->table, &settings->inputs},
                                  .ordered = sorted_ids,
                                  .flushed = &request->out};
    request->out = output_open(settings);
    if (!feed_open(&request->feed))
        return false;
    const struct duration *duration = request->thin.text  ? &request->thin
                                      : request->gap.text ? &request->gap
                                                          : &request->every;
    request->grid = (struct grid){
        {duration, settings->epoch, &request->table, request->time_columns.columns[0]},
        request->origin};
    words_add(&request->wanted_order,
              time_columns_order(&request->time_columns, &request->table, !request->interleaved));
    aggregation_settle_marks(&request->aggregation);
    if (request->every.text || request->gap.text)
        settle_output_mark(&request->table, request->time_columns.columns[0]);

    struct layout *layout = &request->table.layout;
    layout->drop_unfilled = true;
    layout->extract = extract;
    layout->extract_many = extract_many;
    layout->context = request;
    layout->extra_size = sizeof(struct point) + aggregation_samples_size(&request->aggregation);
    return true;
}

void series_add_id(struct series *series, struct buffer *out)
{
    if (add_plain_key(out, &series->table->layout.keys, series->cursor))
        return;
    struct fields fields = cursor_fields(series->cursor, &series->splitter);
    add_key_values(out, series->table, &fields);
}

void series_add_label(const struct series *series, struct bucket bucket, struct buffer *out)
{
    grid_print_label(&series->grid, bucket, out);
    buffer_add_byte(out, series->table->header.dialect.delimiter);
}

bool id_spellings_vary(const struct table *table)
{
    const struct key_spec *keys = &table->layout.keys;

    for (size_t i = 0; i < keys->count; i++)
        if (keys->parts[i].folded || key_type_of(&keys->parts[i])->by_value)
            return true;
    return false;
}
