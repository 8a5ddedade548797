/* --gap: a row for each stretch of one id's records with no step longer than the duration. */
#include "csvresample/bundle.h"
#include "csvresample/ids.h"
#include "table/compose.h"

#include <stdlib.h>

#define NO_SESSION SIZE_MAX

/* A struct group follows it. It is open while that has rows. */
struct session {
    _Alignas(struct group) struct buffer opening; /* the row's --by columns and start */
    struct buffer last_record;
    wide start, end;
    wide deadline;       /* the latest time that still continues it */
    size_t older, newer; /* under --interleaved: its neighbours among the open ones */
};

static size_t session_size(const struct series *series)
{
    return sizeof(struct session) + group_size(&series->request->aggregation);
}

static struct group *group_of(struct session *session)
{
    return (struct group *)(session + 1);
}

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
    struct decimal duration = {session->end - session->start, TICK_SCALE};

    while (!timeline->duration->bare && powers_of_ten[duration.scale] < timeline->second)
        duration.scale++;
    return duration;
}

static void close_session(struct series *series, struct session *session)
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

static void open_session(struct series *series, struct session *session, const struct event *event)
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

static void release_session(struct series *series, struct session *session)
{
    group_release(&series->aggregator, group_of(session));
    buffer_free(&session->opening);
    buffer_free(&session->last_record);
}

void sessions_sorted(void *state)
{
    struct series *series = state;
    struct session *session = allocate(1, session_size(series));
    struct unbundler bundles = {&series->request->aggregation};

    while (series_next(series)) {
        if (series->new_id)
            finish_id(series, session, &bundles);
        else if (bundles.heap.size)
            add_bundled(series, session, &bundles, series->last,
                        packed_head_of(series_record(series).data).position);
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

/* Under --interleaved: a session for each id. The open ones are linked in the order of their ends.
 */
struct sessions {
    struct series *series;
    struct keymap ids;
    size_t oldest, newest;
    size_t text_memory;
    bool full; /* so the rest of the input goes to the overflow */
};

static struct session *session_at(const struct sessions *all, size_t number)
{
    return keymap_value(&all->ids, number);
}

static void link_as_newest(struct sessions *all, size_t number)
{
    session_at(all, number)->older = all->newest;
    session_at(all, number)->newer = NO_SESSION;
    *(all->newest == NO_SESSION ? &all->oldest : &session_at(all, all->newest)->newer) = number;
    all->newest = number;
}

static void unlink_session(struct sessions *all, const struct session *session)
{
    size_t older = session->older, newer = session->newer;

    *(older == NO_SESSION ? &all->oldest : &session_at(all, older)->newer) = newer;
    *(newer == NO_SESSION ? &all->newest : &session_at(all, newer)->older) = older;
}

static void close_oldest(struct sessions *all)
{
    struct session *session = session_at(all, all->oldest);

    unlink_session(all, session);
    close_session(all->series, session);
}

static size_t text_memory_of(const struct session *session)
{
    return session->opening.capacity + session->last_record.capacity;
}

static size_t memory_used(const struct sessions *all)
{
    return keymap_memory(&all->ids) + all->text_memory + all->series->aggregator.spelling_memory +
           all->ids.count * 2 * PADDING;
}

/* Keeps only the ids whose sessions are open. */
static void forget_idle(struct sessions *all)
{
    struct sessions open = {all->series, {all->ids.value_size}, NO_SESSION, NO_SESSION};

    for (size_t number = 0; number < all->ids.count; number++)
        if (group_of(session_at(all, number))->rows == 0)
            release_session(all->series, session_at(all, number));
    for (size_t number = all->oldest; number != NO_SESSION;
         number = session_at(all, number)->newer) {
        size_t kept = keymap_add(&open.ids, keymap_key(&all->ids, number));
        memcpy(session_at(&open, kept), session_at(all, number), all->ids.value_size);
        link_as_newest(&open, kept);
        open.text_memory += text_memory_of(session_at(&open, kept));
    }
    keymap_free(&all->ids);
    *all = open;
}

static void add_to_its_session(struct sessions *all)
{
    struct series *series = all->series;
    size_t number = keymap_add(&all->ids, cursor_key(series->cursor));
    struct session *session = session_at(all, number);
    size_t texts = text_memory_of(session), spellings = series->aggregator.spelling_memory;

    if (group_of(session)->rows) {
        unlink_session(all, session);
        /* A month from 30 January may end after one from the 31st, so it can still be open. */
        if (series->last > session->deadline)
            close_session(series, session);
    }
    add_record(series, session);
    link_as_newest(all, number);
    all->text_memory += text_memory_of(session) - texts;
    bool grew = text_memory_of(session) > texts || series->aggregator.spelling_memory > spellings;
    if (grew && memory_used(all) > ids_budget(series)) {
        forget_idle(all);
        all->full = all->ids.count > 1 && memory_used(all) > ids_budget(series) / 8 * 7;
    }
}

/* Takes the series to the record that its cursor, which is the overflow's, is on. */
static void enter_overflow_record(struct series *series)
{
    series->point = cursor_extra(series->cursor);
    series->last = series->point->stamp.ticks;
}

/* The session in memory that the series' record continues, taken off the open ones; or NULL. */
static struct session *take_continued(struct sessions *all)
{
    size_t number = keymap_find(&all->ids, cursor_key(all->series->cursor));
    struct session *session = number == NO_SUCH_KEY ? NULL : session_at(all, number);

    if (!session || group_of(session)->rows == 0 || all->series->last > session->deadline)
        return NULL;
    unlink_session(all, session);
    return session;
}

/* Adds the session's records from the overflow, and keeps its row at the place of the last. */
static void finish_from_overflow(struct series *series, struct session *session,
                                 struct overflow *overflow)
{
    uint64_t position;
    bool same_id;

    do {
        position = packed_head_of(series_record(series).data).position;
        add_record(series, session);
        if ((same_id = cursor_next_in_group(series->cursor)))
            enter_overflow_record(series);
    } while (same_id && series->last <= session->deadline);
    series->out->pending.size = 0;
    close_session(series, session);
    overflow_keep(overflow, buffer_text(&series->out->pending), position);
}

/* Goes through the overflow id by id. Sessions that it does not continue stay open. */
static void cut_overflow(struct sessions *all, struct overflow *overflow)
{
    struct series *series = all->series;
    struct cursor *input = series->cursor;
    struct sink *out = series->out, row = sink_in_memory();
    struct session *fresh = allocate(1, session_size(series));

    row.line_end.size = 0;
    series->out = &row;
    series->aggregator.cursor = series->cursor = overflow_by_id(overflow);
    for (cursor_next(series->cursor); series->cursor->row;) {
        enter_overflow_record(series);
        struct session *continued = take_continued(all);
        finish_from_overflow(series, continued ? continued : fresh, overflow);
    }
    series->out = out;
    series->aggregator.cursor = series->cursor = input;
    release_session(series, fresh);
    free(fresh);
    buffer_free(&row.pending);
}

void sessions_interleaved(void *state)
{
    struct series *series = state;
    struct sessions all = {series, {session_size(series)}, NO_SESSION, NO_SESSION};
    struct overflow overflow = {0};

    while (!all.full && series_next(series)) {
        while (all.oldest != NO_SESSION && series->last > session_at(&all, all.oldest)->deadline)
            close_oldest(&all);
        add_to_its_session(&all);
    }
    while (all.full && series_next(series))
        overflow_add(&overflow, series);
    if (overflow.begun)
        cut_overflow(&all, &overflow);
    while (all.oldest != NO_SESSION)
        close_oldest(&all);
    if (overflow.begun)
        overflow_finish(&overflow, series->out);
    forget_idle(&all);
}
