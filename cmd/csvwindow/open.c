/* Opening the input: its columns, what is read from each record, and the output's header. */
#include "csvwindow/window.h"

#include "io/output.h"
#include "table/compose.h"
#include "table/settle.h"

static struct lookup bind(void *context, struct columns columns)
{
    struct request *request = context;
    struct lookup lookup = {LOOKUP_OK};

    if (request->time)
        lookup = time_columns_bind(&request->time_columns, columns, request->time);
    return lookup.status ? lookup : plan_bind(request, columns);
}

INLINE struct span span_of(const struct fields *fields, size_t column)
{
    struct text field = field_raw(fields, column);

    return (struct span){(uint32_t)(field.data - fields_record(fields).data), (uint32_t)field.size};
}

static bool extract(const void *context, struct parser *parser, const struct fields *fields,
                    void *extra)
{
    const struct request *request = context;
    struct point *point = extra;
    struct span *spans = (void *)(point->samples + MEASURE_COUNT(&request->aggregation));
    size_t width = request->table.header.columns;
    struct span last = span_of(fields, width - 1);

    point->size = last.start + last.size;
    point->lacking = (uint32_t)(width - min_size(fields->count, width));
    for (size_t i = 0; i < BUFFER_COUNT(&request->copied, size_t); i++)
        spans[i] = span_of(fields, BUFFER_ITEMS(&request->copied, size_t)[i]);
    if (request->time &&
        !time_columns_extract(&request->time_columns, &point->stamp, parser, fields))
        return false;
    return aggregation_extract(&request->aggregation, parser, fields, point->samples);
}

static void check_names_differ(const struct request *request)
{
    const struct added_column *each = ADDITIONS(request);

    for (size_t i = 0; i < ADDITION_COUNT(request); i++) {
        for (size_t j = 0; j < i; j++) {
            bool clash = each[i].place != APPENDED ? each[i].place == each[j].place
                                                   : !request->table.settings->no_header &&
                                                         strcmp(each[i].name, each[j].name) == 0;
            if (clash)
                die("--add gives two columns called %s; choose another name for one",
                    QUOTED(text_of(each[i].name)));
        }
    }
}

static void write_header(struct request *request)
{
    const struct header *header = &request->table.header;
    struct buffer *row = &request->out.pending;

    table_begin_output(&request->table, &request->out);
    if (request->table.settings->no_header)
        return;
    buffer_add(row, buffer_text(&header->record));
    for (size_t i = request->replacements; i < ADDITION_COUNT(request); i++) {
        buffer_add_byte(row, header->dialect.delimiter);
        add_column_name(row, &header->dialect, text_of(ADDITIONS(request)[i].name), "");
    }
    sink_end_record(&request->out);
}

bool window_open(struct request *request, const struct settings *settings)
{
    struct table *table = &request->table;

    *table = (struct table){
        settings,          request->by.count ? &request->by : NULL,       bind,
        request,           request->time ? &request->wanted_order : NULL, "give --sort, or ",
        .never_wide = true};
    request->feed = (struct feed){.stream = {table, &settings->inputs},
                                  .ordered = request->by.count > 0,
                                  .flushed = &request->out};
    request->out = output_open(settings);
    if (!feed_open(&request->feed))
        return false;
    check_names_differ(request);
    if (request->time)
        words_add(&request->wanted_order, time_columns_order(&request->time_columns, table, true));
    for (size_t i = 0; i < ADDITION_COUNT(request); i++)
        if (ADDITIONS(request)[i].function->computes)
            settle_output_mark(table, ADDITIONS(request)[i].column);

    table->layout.width = table->header.columns; /* even under --ragged */
    table->layout.drop_unfilled = request->time != NULL;
    table->layout.extract = extract;
    table->layout.context = request;
    table->layout.extra_size = sizeof(struct point) +
                               aggregation_samples_size(&request->aggregation) +
                               BUFFER_COUNT(&request->copied, size_t) * sizeof(struct span);
    write_header(request);
    return true;
}
