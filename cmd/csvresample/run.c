/* Running a mode on the pipeline: the header, each thread's state, and where the work may be cut.
 */
#include "cli/budget.h"
#include "csvresample/bundle.h"
#include "table/compose.h"
#include "table/pipeline.h"

#include <stdlib.h>

static void add_time_names(const struct request *request, struct buffer *row)
{
    const struct header *header = &request->table.header;
    char delimiter = header->dialect.delimiter;

    if (request->gap.text)
        buffer_format(row, "start%cend%cduration", delimiter, delimiter);
    else
        add_column_name(row, &header->dialect,
                        header_name(header, request->time_columns.columns[0]), "");
}

static void write_header(struct request *request)
{
    const struct table *table = &request->table;
    struct buffer *row = &request->out.pending;

    if (!request->gap.text && (!request->every.text || request->aggregation.lists.count == 0)) {
        table_write_header(table, &request->out);
        return;
    }
    table_begin_output(table, &request->out);
    if (table->settings->no_header)
        return;
    add_key_names(row, table);
    add_time_names(request, row);
    if (request->aggregation.lists.count)
        buffer_add_byte(row, table->header.dialect.delimiter);
    aggregation_print_names(&request->aggregation, &table->header, row);
    sink_end_record(&request->out);
}

static bool has_buckets_below_a_day(const struct request *request)
{
    return request->every.ticks && request->every.ticks < DAY_SECONDS * UNIT_TICKS;
}

static void *begin(void *context, struct stretch *stretch)
{
    const struct request *request = context;
    struct series *series = allocate(1, sizeof *series);
    size_t memory = budget_share(request->table.settings->memory,
                                 request->interleaved ? SHARE_RESAMPLE_INTERLEAVED
                                 : request->any_order ? SHARE_SORTED_GROUP
                                                      : SHARE_GROUP) /
                    stretch->threads;

    *series = (struct series){request,      &request->table, stretch->cursors,
                              stretch->out, request->grid,   .memory = memory};
    series->passes = (struct passes){&series->grid.timeline,
                                     has_buckets_below_a_day(request) && !request->repeated};
    aggregator_start(&series->aggregator, &request->aggregation, &request->table, memory);
    series->aggregator.cursor = series->cursor;
    return series;
}

static void end(void *state)
{
    struct series *series = state;

    aggregator_free(&series->aggregator);
    splitter_free(&series->splitter);
    buffer_free(&series->passes.entry);
    for (size_t i = 0; i < COUNT_OF(series->bar_splitters); i++)
        splitter_free(&series->bar_splitters[i]);
    free(series);
}

static const struct timestamp *time_at(const struct cursor *cursor)
{
    return &((const struct point *)cursor_extra(cursor))->stamp;
}

/* A bucket; or several around a repeated hour, whose records can be placed only in turn. */
static struct bucket unit_at(struct series *series, wide ticks)
{
    if (ticks < series->unit.start || ticks >= series->unit.end) {
        series->unit = grid_bucket(&series->grid, ticks);
        if (timeline_has_zone(&series->grid.timeline))
            series->unit = passes_widen(&series->grid, series->unit);
    }
    return series->unit;
}

/* With this, even a single series is shared out among the threads. */
static int compare_buckets(void *state, const struct cursor *a, const struct cursor *b)
{
    struct series *series = state;
    int order = compare_keys(state, a, b);

    if (order || !timeline_covers(&series->grid.timeline, time_at(b))) /* then it will be refused */
        return order;
    struct bucket unit = unit_at(series, time_at(b)->ticks);
    return time_at(a)->ticks < unit.start ? -1 : time_at(a)->ticks >= unit.end;
}

/* The first record decides the unit of the times, and how buckets are labelled. */
static void settle_grid(struct request *request, const struct cursor *first)
{
    timeline_admit(&request->grid.timeline, time_at(first), first);
    if (request->every.text)
        grid_settle(&request->grid);
}

static void sort_input(struct request *request)
{
    request->sort = (struct feed_sort){&request->feed, true,
                                       aggregation_sample_layout(&request->aggregation,
                                                                 offsetof(struct point, samples),
                                                                 !request->lttb)};
    /* An id is spelled as in its earliest record, which a summary does not keep. */
    request->summaries = (struct summaries){&request->aggregation, offsetof(struct point, samples),
                                            &request->grid, id_spellings_vary(&request->table)};
    if (request->every.text && request->aggregation.lists.count)
        request->sort.reducer = summaries_reducer(&request->summaries);
    if (request->gap.text)
        request->sort.reducer = bundles_reducer(request);
    feed_sort(&request->sort);
}

void series_run(struct request *request, void (*mode)(void *series))
{
    struct pipeline pipeline = {{&request->feed}, &request->out, {begin, mode, end}, request};
    /* A bucket's row may depend on the buckets before it, or on how the id was first spelled. */
    bool buckets_apart =
        request->every.text && !request->fill && !id_spellings_vary(&request->table);
    struct cursor first;

    if (!request->interleaved)
        pipeline.tool.compare_units = buckets_apart ? compare_buckets : compare_keys;
    write_header(request);
    if (request->any_order)
        sort_input(request);
    if (pipeline_peek(&pipeline, &first))
        settle_grid(request, &first);
    pipeline_run(&pipeline);
}
