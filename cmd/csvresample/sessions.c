/* --gap: a row for each stretch of one id's records with no step longer than the duration. */
#include "csvresample/sessions.h"

#include <stdlib.h>

/* Appends the record's time as it is spelled; a date and a time of day get a blank between them. */
static void add_time(struct series *series, const struct fields *fields, struct buffer *out)
{
    const struct time_columns *time = &series->request->time_columns;
    const struct dialect *dialect = &series->table->header.dialect;
    struct text value = field_value(fields, time->columns[0]);
    struct buffer joined = {0};

    if (time->count > 1) {
        buffer_add(&joined, value);
        buffer_add_byte(&joined, ' ');
        buffer_add(&joined, field_value(fields, time->columns[1]));
        value = buffer_text(&joined);
    }
    field_encode(out, dialect, value);
    buffer_add_byte(out, dialect->delimiter);
    buffer_free(&joined);
}

/* In seconds, or in the column's own unit if the gap has none. */
static struct decimal duration_of(const struct timeline *timeline, const struct session *session)
{
    wide ticks = session->end - session->start;

    return timeline->duration->bare ? (struct decimal){ticks, TICK_SCALE}
                                    : timeline_seconds(timeline, ticks);
}

void close_session(struct series *series, struct session *session)
{
    const struct dialect *dialect = &series->table->header.dialect;
    const struct timeline *timeline = &series->grid.timeline;
    struct buffer *row = &series->out->pending;
    struct fields last =
        fields_split(&series->splitter, dialect, buffer_text(&session->last_record));
    struct decimal duration = duration_of(timeline, session);

    buffer_add_padded(row, buffer_text(&session->opening));
    add_time(series, &last, row);
    add_exact_number(row, series->table, timeline->column, &duration);
    if (RESULT_COUNT(&series->request->aggregation))
        buffer_add_byte(row, dialect->delimiter);
    group_print(&series->aggregator, group_of(session), row);
    sink_end_record(series->out);
}

void open_session(struct series *series, struct session *session, const struct event *event)
{
    struct fields fields =
        fields_split(&series->splitter, &series->table->header.dialect, event->record);

    session->opening.size = 0;
    if (event->id.data)
        buffer_add(&session->opening, event->id);
    else
        add_key_values(&session->opening, series->table, &fields);
    add_time(series, &fields, &session->opening);
    session->start = event->time;
}

INLINE void close_if_before(struct series *series, struct session *session, wide time)
{
    if (time > session->deadline && group_of(session)->rows)
        close_session(series, session);
}

/* Adds the bundled records that come before this time and position. */
static void add_bundled(struct series *series, struct session *session, struct unbundler *bundles,
                        wide time, uint64_t position)
{
    for (struct event event; unbundler_next(bundles, time, position, &event);) {
        close_if_before(series, session, event.time);
        add_event(series, session, &event);
    }
}

static void finish_id(struct series *series, struct session *session, struct unbundler *bundles)
{
    add_bundled(series, session, bundles, MOST_TICKS, 0);
    if (group_of(session)->rows)
        close_session(series, session);
}

void release_session(struct series *series, struct session *session)
{
    group_release(&series->aggregator, group_of(session));
    buffer_free(&session->opening);
    buffer_free(&session->last_record);
}

void sessions_sorted(void *state)
{
    struct series *series = state;
    struct session *session = allocate(1, session_size(series));
    struct unbundler bundles = {series->request->sort.samples};

    while (series_next(series)) {
        if (series->new_id)
            finish_id(series, session, &bundles);
        else if (bundles.heap.size)
            add_bundled(series, session, &bundles, series->last,
                        origin_of(series_record(series).data).position);
        if (is_bundle(series->cursor)) {
            unbundler_add(&bundles, series_record(series));
        } else {
            close_if_before(series, session, series->last);
            add_record(series, session);
        }
    }
    finish_id(series, session, &bundles);
    unbundler_free(&bundles);
    release_session(series, session);
    free(session);
}
