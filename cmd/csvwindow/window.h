/*
 * What csvwindow's files share. Each item of --add is an addition (plan.c). Each thread has a walk
 * over whole series (run.c), with a track for each addition: what its function remembers.
 */
#ifndef CSVWINDOW_WINDOW_H
#define CSVWINDOW_WINDOW_H

#include "calc/functions.h"
#include "calc/passes.h"
#include "calc/time_columns.h"
#include "csvwindow/queue.h"
#include "sort/feed_sort.h"

/* What follows a function's name and its column. */
enum parameter {
    PARAMETER_NONE,
    PARAMETER_DISTANCE, /* optional: a number of records */
    PARAMETER_WINDOW,   /* optional: a number of records, or a duration */
    PARAMETER_GAP,      /* a duration */
    PARAMETER_ALPHA,
};

enum reading {
    READS_NOTHING,
    READS_BYTES,  /* a struct span */
    READS_SAMPLE, /* a struct sample of the function's operand */
};

struct walk;
struct track;

struct function {
    const char *name;
    const char *example;
    enum reading reading;
    enum operand operand;
    enum parameter parameter;

    /* Takes in the walk's record, and appends the function's value for it. */
    void (*step)(struct walk *, struct track *, struct buffer *out);

    bool uses_tally;  /* that of the aggregate with its name */
    bool computes;    /* it prints numbers made from its column's */
    bool looks_ahead; /* step only queues values, for records that are held back */
};

extern const struct vocabulary function_vocabulary;

/* Dies if there is none. */
const struct function *function_named(struct text name);

#define APPENDED SIZE_MAX

/* A column of the output. */
struct added_column {
    const struct function *function;
    char *name, *parameter;
    size_t column;
    size_t source;            /* the number of its sample, or of its span */
    uint64_t records;         /* its distance or window; 0 if none is given in records */
    struct duration duration; /* its gap or window, if that is one */
    long double alpha;
    struct result result; /* if it uses a tally */

    size_t place;    /* the input's column that it replaces, or APPENDED */
    size_t old_span; /* the number of that column's span */
};

struct request {
    struct words by, lists;
    const char *time;
    bool any_order;

    struct buffer additions;        /* in the order of the output */
    size_t replacements;            /* how many of them, at the start, replace a column */
    struct aggregation aggregation; /* only its measures are used */
    struct buffer copied;           /* of size_t: the column of each span */
    struct time_columns time_columns;

    struct words wanted_order; /* the key list that a message about disorder gives */
    struct table table;
    struct feed feed;
    struct feed_sort sort;
    struct sink out;
    struct cursor first; /* while the threads begin: the record whose time settles the unit */
};

#define ADDITIONS(request) BUFFER_ITEMS(&(request)->additions, struct added_column)
#define ADDITION_COUNT(request) BUFFER_COUNT(&(request)->additions, struct added_column)

/* Where a field is in its record. */
struct span {
    uint32_t start, size;
};

/* What the parsing threads make of each record. */
struct point {
    struct timestamp stamp;
    uint32_t size;           /* of the record, without any empty fields beyond the header's */
    uint32_t lacking;        /* how many fields it is short of the header's */
    struct sample samples[]; /* and after them the spans */
};

/* Each function uses a few of these fields. */
struct track {
    const struct added_column *addition;
    void (*step)(struct walk *, struct track *, struct buffer *out);
    size_t source; /* the offset of its sample or span in a point */

    struct timeline timeline;
    struct queue times; /* of the records in a window of time */
    uint64_t first_row; /* of the window */
    struct queue values, texts, tallies;
    void *tally, *scratch;

    uint16_t symbol; /* the currency sign or % of the series */
    bool has_value;
    struct decimal value;
    long double mean;
    struct buffer text;
    uint64_t session;
    wide session_end;
};

struct walk {
    const struct request *request;
    const struct table *table;
    struct cursor *cursor;
    struct sink *out;
    struct track *tracks, *tracks_end;
    struct queue_store store;
    struct aggregator aggregator; /* for the tallies to print with */
    struct timeline timeline;
    struct passes passes;

    /* Under lead, records wait here as the texts before, between and after its columns. */
    uint64_t farthest_lead, waiting;
    struct queue lines;
    struct buffer line;

    /* The record in hand. */
    const struct point *point;
    const char *record;
    uint64_t row; /* in its series, from 1 */
    wide now;
};

INLINE const struct sample *track_sample(const struct walk *walk, const struct track *track)
{
    return (const void *)((const char *)walk->point + track->source);
}

/* The same for a function that adds or compares values, and so refuses $5 beside 7%. */
void track_note_symbol(const struct walk *walk, struct track *track, uint16_t symbol);

INLINE const struct sample *track_amount(const struct walk *walk, struct track *track)
{
    const struct sample *sample = track_sample(walk, track);

    if (UNLIKELY(sample->value.symbol))
        track_note_symbol(walk, track, sample->value.symbol);
    return sample;
}

/* For the table's bind function: reads --add. */
struct lookup plan_bind(struct request *request, struct columns columns);

/* Opens the output, and reads the header. False if there is no header. */
bool window_open(struct request *request, const struct settings *settings);
void window_run(struct request *request);

/* The steps in sliding.c. */
void step_tally(struct walk *walk, struct track *track, struct buffer *out);
void step_min(struct walk *walk, struct track *track, struct buffer *out);
void step_max(struct walk *walk, struct track *track, struct buffer *out);

#endif
