/* --gap with --interleaved: a session for each id, closed once the clock has passed it. */
#include "csvresample/ids.h"
#include "csvresample/sessions.h"

#include <stdlib.h>

#define NO_SESSION SIZE_MAX

/* The open ones are linked in the order of their ends. */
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
        position = origin_of(series_record(series).data).position;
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
