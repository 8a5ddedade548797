/*
 * One cannot seek in CSV with quoted line breaks, nor in a pipe, so the work is shared out as it
 * streams by. Every thread does whichever of two jobs is due:
 *
 *   load   read and parse a tape's next batch, and check its order
 *   merge  cut a slice, put it in order apart from the other threads, and write it when the slices
 *          before it have been written
 */
#include "sort/merge_pass.h"

#include "sys/threads.h"

#include <stdlib.h>

struct merger {
    struct merge_pass pass;
    struct tape *tapes;
    struct slicer slicer;

    pthread_mutex_t lock; /* over the tapes and the next four */
    pthread_cond_t changed;
    bool cutting, overfull;
    uint64_t slices;
    size_t wanted; /* the rows that each tape should have at hand for the next slice */

    struct turns turns; /* over the output */
};

struct worker {
    struct merger *merger;
    struct parser parser;
    struct slice slice;
    uint64_t turn;
    struct sink out;
};

/* Fewer tapes would help only if there are more than two, and some have long records. */
static bool is_overfull(const struct merge_pass *pass)
{
    size_t memory = 0;
    bool long_records = false;

    for (const struct tape *tape = pass->tapes; tape < pass->tapes + pass->count; tape++) {
        memory += tape->memory;
        long_records |= tape->memory > BLOCKS_PER_TAPE * tape->block_size;
    }
    return pass->count > 2 && long_records && memory > pass->most_memory;
}

/* Called with the lock, which it lets go meanwhile. */
static void load(struct worker *worker, struct tape *tape)
{
    struct merger *merger = worker->merger;

    tape->loading = true;
    pthread_mutex_unlock(&merger->lock);
    bool more = tape_read(tape, merger->pass.table, &worker->parser);
    pthread_mutex_lock(&merger->lock);
    tape->loading = false;
    tape->ended = !more;
    if (more)
        tape_extend(tape);
    merger->overfull |= is_overfull(&merger->pass);
    pthread_cond_broadcast(&merger->changed);
}

/* A tape that can be loaded at once and has fewer rows at hand than so many, or NULL. */
static struct tape *hungry_tape(const struct merger *merger, uint64_t rows)
{
    for (struct tape *tape = merger->tapes; tape < merger->tapes + merger->pass.count; tape++)
        if (tape->loaded - tape->dealt < rows && tape_has_room(tape) && tape_is_ready(tape))
            return tape;
    return NULL;
}

/* Only a tape with no rows is worth waiting for: its writer may be waiting on another tape. */
static struct tape *starving_tape(const struct merger *merger)
{
    for (struct tape *tape = merger->tapes; tape < merger->tapes + merger->pass.count; tape++)
        if (tape->dealt == tape->loaded && tape_has_room(tape))
            return tape;
    return NULL;
}

/* A thread that would have to wait loads ahead instead. */
static void await_turn(struct worker *worker)
{
    struct merger *merger = worker->merger;

    if (merger->turns.current != worker->turn) {
        pthread_mutex_lock(&merger->lock);
        for (struct tape *tape; merger->turns.current != worker->turn && !merger->overfull &&
                                (tape = hungry_tape(merger, UINT64_MAX));)
            load(worker, tape);
        pthread_mutex_unlock(&merger->lock);
    }
    turn_wait(&merger->turns, worker->turn);
}

static void write_slice(struct worker *worker)
{
    struct merger *merger = worker->merger;
    struct sink *sink = merger->pass.output->sink;
    struct sort_buffer *pile = &worker->slice.pile;
    uint64_t limit = merger->pass.table->settings->limit;

    if (limit != NO_LIMIT) {
        await_turn(worker);
        pile->count = min_size(pile->count, limit - merger->pass.output->written);
    }
    /* Only huge records leave a slice too large to be copied aside until its turn. */
    if (worker->slice.size <= 2 * merger->slicer.size) {
        worker->out.pending.size = 0;
        sort_buffer_write(pile, &worker->out);
        await_turn(worker);
        sink_write(sink, buffer_text(&worker->out.pending));
    } else {
        await_turn(worker);
        sort_buffer_write(pile, sink);
    }
    merger->pass.output->written += pile->count;
}

/* Called with the lock, which it lets go meanwhile. */
static void cut_next(struct worker *worker)
{
    struct merger *merger = worker->merger;

    for (size_t i = 0; i < merger->pass.count; i++)
        worker->slice.ends[i] = merger->tapes[i].loaded;
    merger->cutting = true;
    worker->turn = merger->slices++;
    pthread_mutex_unlock(&merger->lock);
    slice_cut(&worker->slice, &merger->slicer);
    pthread_mutex_lock(&merger->lock);
    for (size_t i = 0; i < merger->pass.count; i++)
        tape_advance(&merger->tapes[i], worker->slice.ends[i]);
    merger->wanted = merger->slicer.reach + merger->slicer.reach / 2;
    merger->cutting = false;
    pthread_cond_broadcast(&merger->changed);
}

/* The same. */
static void take_slice(struct worker *worker)
{
    struct merger *merger = worker->merger;

    cut_next(worker);
    pthread_mutex_unlock(&merger->lock);
    slice_sort(&worker->slice, merger->pass.table->settings->unique);
    write_slice(worker);
    pthread_mutex_lock(&merger->lock);
    for (size_t i = 0; i < merger->pass.count; i++)
        tape_release(&merger->tapes[i], worker->slice.ends[i]);
    turn_pass(&merger->turns);
    pthread_cond_broadcast(&merger->changed);
}

enum supply { SUPPLY_ENDED, SUPPLY_AWAITED, SUPPLY_READY };

static enum supply supply_of(const struct merger *merger)
{
    enum supply supply = SUPPLY_ENDED;

    for (struct tape *tape = merger->tapes; tape < merger->tapes + merger->pass.count; tape++) {
        if (tape->dealt < tape->loaded)
            supply = SUPPLY_READY;
        else if (!tape->ended)
            return SUPPLY_AWAITED;
    }
    return supply;
}

/* Loads that can be put off are kept for when there is nothing else to do. */
static void work_until_finished(struct worker *worker)
{
    struct merger *merger = worker->merger;

    pthread_mutex_lock(&merger->lock);
    for (enum supply supply; !merger->overfull && (supply = supply_of(merger)) != SUPPLY_ENDED;) {
        struct tape *hungry = hungry_tape(merger, merger->wanted);
        if (!hungry && supply == SUPPLY_READY && !merger->cutting)
            take_slice(worker);
        else if (hungry || (hungry = hungry_tape(merger, UINT64_MAX)) ||
                 (hungry = starving_tape(merger)))
            load(worker, hungry);
        else
            pthread_cond_wait(&merger->changed, &merger->lock);
    }
    pthread_mutex_unlock(&merger->lock);
}

static void *work(void *context)
{
    struct merger *merger = context;
    const struct table *table = merger->pass.table;
    struct worker worker = {
        .merger = merger,
        .parser.layout = &table->layout,
        .slice.ends = allocate(merger->pass.count, sizeof(uint64_t)),
        .out = sink_in_memory(),
    };

    worker.out.line_end = table->line_end;
    work_until_finished(&worker);
    parser_free(&worker.parser);
    slice_free(&worker.slice);
    buffer_free(&worker.out.pending);
    return NULL;
}

bool merge_pass(const struct merge_pass *pass)
{
    struct merger merger = {
        .pass = *pass,
        .tapes = pass->tapes,
        .slicer = {pass->tapes, pass->count, pass->slice_size, 64, pass->output->last_key},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .wanted = 1,
        .turns = TURNS_INITIALIZER,
    };

    threads_run(pass->jobs, work, &merger);
    pass->output->last_key = merger.slicer.bound;
    return !merger.overfull;
}
