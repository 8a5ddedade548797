/* What csvresample's modes share: the options, and a walk over the records with their times. */
#ifndef CSVRESAMPLE_RESAMPLE_H
#define CSVRESAMPLE_RESAMPLE_H

#include "calc/aggregate.h"
#include "calc/timeline.h"

struct request {
    struct words by;
    const char *time, *value, *origin, *fill;
    struct duration thin, every;
    wide epoch;
    uint64_t lttb;
    bool keep_last, interleaved;
    struct aggregation aggregation;
};

/* What the parsing threads make of each record. */
struct point {
    struct timestamp stamp;
    struct sample samples[]; /* the aggregates' measures, or --value */
};

struct series {
    CACHE_GAP(before);
    struct request *request;
    size_t time_column;
    struct words wanted_order; /* the key list that a message about disorder gives */
    struct table table;
    struct feed feed;
    struct timeline timeline;
    struct aggregator aggregator;
    struct sink out;
    struct splitter splitter;
    struct splitter bar_splitters[2]; /* --fill: for the results on both sides of a gap */
    struct curve *curve;              /* --lttb: the id in hand */

    const struct point *point; /* of the cursor's record */
    bool new_id;               /* on sorted input: it is the first record of its id */
    wide last;
};

/* Reads the header, and opens the output. False if there is no header. */
bool series_open(struct series *series, const struct settings *settings);

/* Steps to the next record, checking the order of its time. */
INLINE bool series_next(struct series *series)
{
    struct cursor *cursor = &series->feed.cursor;
    bool first = !cursor->row;

    if (!cursor_next(cursor))
        return false;
    series->point = cursor_extra(cursor);
    series->new_id =
        first || (series->feed.ordered && cursor->row->shared < cursor_key(cursor).size);
    timeline_admit(&series->timeline, &series->point->stamp, &series->feed, series->time_column);
    if (UNLIKELY(series->point->stamp.ticks < series->last) && !series->new_id)
        refuse_earlier_time(&series->feed);
    series->last = series->point->stamp.ticks;
    return true;
}

INLINE struct text series_record(const struct series *series)
{
    return cursor_record(&series->feed.cursor);
}

/* Appends the --by columns of the cursor's record, each with a delimiter after it. */
void series_add_id(struct series *series, struct buffer *out);

/* The modes. */
void thin_sorted(struct series *series);
void thin_interleaved(struct series *series);
void buckets_sorted(struct series *series);
void buckets_interleaved(struct series *series);
void downsample(struct series *series);

#endif
