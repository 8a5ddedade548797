/* What csvresample's modes share: the options, and a walk over the records with their times. */
#ifndef CSVRESAMPLE_RESAMPLE_H
#define CSVRESAMPLE_RESAMPLE_H

#include "calc/passes.h"
#include "calc/summaries.h"
#include "calc/time_columns.h"

struct request {
    struct words by;
    const char *time, *value, *origin, *fill, *repeated;
    struct duration thin, every, gap;
    uint64_t lttb;
    bool keep_last, interleaved, any_order;
    struct aggregation aggregation;

    struct time_columns time_columns;
    struct words wanted_order; /* the key list that a message about disorder gives */
    struct table table;
    struct feed feed;
    struct feed_sort sort;
    struct summaries summaries;
    struct sink out;
    struct grid grid; /* as the first record settles it */
};

/* What the parsing threads make of each record. */
struct point {
    struct timestamp stamp;
    struct sample samples[]; /* the aggregates' measures, or --value */
};

/* One thread's walk over its stretches. */
struct series {
    const struct request *request;
    const struct table *table;
    struct cursor *cursor;
    struct sink *out;
    struct grid grid;
    struct passes passes;
    struct bucket unit; /* the last stretch of time that was found to belong on one thread */
    struct splitter splitter;
    struct aggregator aggregator;
    size_t memory;                    /* for what grows with an id or a bucket */
    struct splitter bar_splitters[2]; /* --fill: for the results on both sides of a gap */

    const struct point *point; /* of the cursor's record */
    bool new_id; /* on sorted input: it is the first record of its id, or of the stretch */
    wide last;
};

/* Opens the output, and reads the header. False if there is no header. */
bool series_open(struct request *request, const struct settings *settings);

/* Writes the header, and calls one of the modes below for each stretch, with a struct series. */
void series_run(struct request *request, void (*mode)(void *series));

/* Steps to the next record, checking the order of its time. */
INLINE bool series_next(struct series *series)
{
    struct cursor *cursor = series->cursor;
    bool first = !cursor->row;

    if (!cursor_next(cursor)) {
        passes_leave_hour(&series->passes);
        return false;
    }
    series->point = cursor_extra(cursor);
    series->new_id =
        first || (!series->request->interleaved && cursor->row->shared < cursor_key(cursor).size);
    if (series->new_id) {
        passes_leave_hour(&series->passes);
        series->last = -MOST_TICKS;
    }
    series->last = passes_advance(&series->passes, cursor, &series->point->stamp, series->last);
    return true;
}

/* The same for --every. */
INLINE bool series_next_on_grid(struct series *series)
{
    if (!series_next(series))
        return false;
    grid_admit(&series->grid, &series->point->stamp, series->cursor);
    return true;
}

INLINE struct text series_record(const struct series *series)
{
    return cursor_record(series->cursor);
}

/* Appends the --by columns of the cursor's record, each with a delimiter after it. */
void series_add_id(struct series *series, struct buffer *out);

/* Appends the bucket's start, and a delimiter. */
void series_add_label(const struct series *series, struct bucket bucket, struct buffer *out);

/* Whether different texts, such as abc and ABC, can be one id. */
bool id_spellings_vary(const struct table *table);

/* The modes. */
void thin_sorted(void *series);
void thin_interleaved(void *series);
void buckets_sorted(void *series);
void buckets_interleaved(void *series);
void sessions_sorted(void *series);
void sessions_interleaved(void *series);
void downsample(void *series);

#endif
