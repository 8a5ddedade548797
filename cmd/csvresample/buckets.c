/* --every on sorted input: one bucket is open at a time. */
#include "csvresample/fill.h"
#include "table/compose.h"

#include <stdlib.h>

struct bars {
    struct series *series;
    struct group *group;
    struct buffer id;
    struct bar open, closed; /* closed is the one before in this id, if --fill needs it */
    bool has_closed;
};

static void close_filling(struct bars *bars, struct buffer *row)
{
    struct bar spare = bars->closed;

    bars->open.results.size = 0;
    group_print(&bars->series->aggregator, bars->group, &bars->open.results);
    if (bars->has_closed && bars->closed.bucket.end < bars->open.bucket.start)
        fill_between(bars->series, buffer_text(&bars->id), &bars->closed, &bars->open);
    buffer_add(row, buffer_text(&bars->id));
    series_add_label(bars->series, bars->open.bucket, row);
    buffer_add(row, buffer_text(&bars->open.results));
    bars->closed = bars->open;
    bars->open = spare;
    bars->has_closed = true;
}

static void close_bucket(struct bars *bars)
{
    struct series *series = bars->series;
    struct buffer *row = &series->out->pending;

    if (bars->group->rows == 0)
        return;
    if (series->request->fill) {
        close_filling(bars, row);
    } else {
        buffer_add_padded(row, buffer_text(&bars->id));
        series_add_label(series, bars->open.bucket, row);
        group_print(&series->aggregator, bars->group, row);
    }
    sink_end_record(series->out);
}

static void aggregate(struct series *series)
{
    struct bars bars = {series, allocate(1, group_size(&series->request->aggregation))};

    while (series_next_on_grid(series)) {
        if (series->new_id || series->last >= bars.open.bucket.end) {
            close_bucket(&bars);
            bars.open.bucket = grid_bucket(&series->grid, series->last);
        }
        if (series->new_id) {
            bars.id.size = 0;
            bars.has_closed = false;
            series_add_id(series, &bars.id);
        }
        series->aggregator.time = series->last;
        group_take(&series->aggregator, bars.group, series->cursor, series->point->samples);
    }
    close_bucket(&bars);
    group_release(&series->aggregator, bars.group);
    free(bars.group);
    buffer_free(&bars.id);
    buffer_free(&bars.open.results);
    buffer_free(&bars.closed.results);
}

static void keep_one(struct series *series)
{
    struct bucket bucket = {0};
    struct buffer held = {0}; /* the bucket's last record so far */

    while (series_next_on_grid(series)) {
        bool opens = series->new_id || series->last >= bucket.end;
        if (opens)
            bucket = grid_bucket(&series->grid, series->last);
        if (opens && (held.data || !series->request->keep_last))
            sink_record(series->out, held.data ? buffer_text(&held) : series_record(series));
        if (series->request->keep_last) {
            held.size = 0;
            buffer_add_padded(&held, series_record(series));
        }
    }
    if (held.data)
        sink_record(series->out, buffer_text(&held));
    buffer_free(&held);
}

void buckets_sorted(void *state)
{
    struct series *series = state;

    if (series->request->aggregation.lists.count)
        aggregate(series);
    else
        keep_one(series);
}
