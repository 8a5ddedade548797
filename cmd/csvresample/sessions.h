/* One session of --gap, as sorted and interleaved input share it. */
#ifndef CSVRESAMPLE_SESSIONS_H
#define CSVRESAMPLE_SESSIONS_H

#include "csvresample/bundle.h"
#include "table/compose.h"

/* A struct group follows it. It is open while that has rows. */
struct session {
    _Alignas(struct group) struct buffer opening; /* the row's --by columns and start */
    struct buffer last_record;
    wide start, end;
    wide deadline;       /* the latest time that still continues it */
    size_t older, newer; /* under --interleaved: its neighbours among the open ones */
};

INLINE size_t session_size(const struct series *series)
{
    return sizeof(struct session) + group_size(&series->request->aggregation);
}

INLINE struct group *group_of(struct session *session)
{
    return (struct group *)(session + 1);
}

void open_session(struct series *series, struct session *session, const struct event *event);

/* Writes its row, and leaves it ready to be opened again. */
void close_session(struct series *series, struct session *session);
void release_session(struct series *series, struct session *session);

INLINE void add_event(struct series *series, struct session *session, const struct event *event)
{
    if (group_of(session)->rows == 0)
        open_session(series, session, event);
    session->end = event->time;
    session->deadline = timeline_after(&series->grid.timeline, event->time);
    session->last_record.size = 0;
    buffer_add_padded(&session->last_record, event->record);
    group_add(&series->aggregator, group_of(session), event->record.data, event->samples);
}

INLINE void add_record(struct series *series, struct session *session)
{
    add_event(series, session,
              &(struct event){series->last, series_record(series), series->point->samples});
}

#endif
