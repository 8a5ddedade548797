/*
 * One cannot seek in CSV with quoted line breaks, nor in a pipe, so the work is shared out as it
 * streams by. Every thread does whichever of two jobs is due:
 *
 *   load   read and parse an input's next batch, and check its order
 *   merge  cut a slice (the next rows of every input), sort it while the other threads go on, and
 *          write it when the slices before it have been written
 */
#include "sort/merge_pass.h"

#include "sort/unpack.h"
#include "sys/threads.h"

#include <assert.h>
#include <stdlib.h>

struct merger {
    struct merge_pass pass;
    struct merge_input *inputs;
    struct slicer slicer;

    pthread_mutex_t lock; /* over the inputs and the next four */
    pthread_cond_t changed;
    bool cutting;    /* a thread is using the slicer */
    bool overfull;   /* long records take too much memory, so the pass is to stop */
    uint64_t slices; /* how many have been cut */
    size_t wanted;   /* the rows that each input should have at hand for the next slice */

    struct turns turns;        /* over the output */
    struct merge_worker *idle; /* a list for merger_cut, under the lock */
};

struct merge_worker {
    struct merger *merger;
    struct parser parser;
    struct slice slice;
    uint64_t turn;
    struct sink out;
    struct merge_worker *next_idle;
};

/* Fewer inputs would help only if there are more than two, and some have long records. */
static bool is_overfull(const struct merge_pass *pass)
{
    size_t memory = 0;
    bool long_records = false;

    for (const struct merge_input *input = pass->inputs; input < pass->inputs + pass->count;
         input++) {
        memory += input->memory;
        long_records |= input->memory > BLOCKS_PER_INPUT * input->block_size;
    }
    return pass->count > 2 && long_records && memory > pass->most_memory;
}

/* Call with the lock held. It is released during the work. */
static void load(struct merge_worker *worker, struct merge_input *input)
{
    struct merger *merger = worker->merger;

    assert(is_locked(&merger->lock));
    input->loading = true;
    pthread_mutex_unlock(&merger->lock);
    bool more = merge_input_read(input, merger->pass.table, &worker->parser);
    pthread_mutex_lock(&merger->lock);
    input->loading = false;
    input->ended = !more;
    if (more)
        merge_input_extend(input);
    merger->overfull |= is_overfull(&merger->pass);
    pthread_cond_broadcast(&merger->changed);
}

/* An input that can be loaded without waiting and has fewer than rows left to take, or NULL. */
static struct merge_input *input_to_load(const struct merger *merger, uint64_t rows)
{
    for (struct merge_input *input = merger->inputs; input < merger->inputs + merger->pass.count;
         input++)
        if (input->loaded - input->taken < rows && merge_input_has_room(input) &&
            merge_input_is_ready(input))
            return input;
    return NULL;
}

/*
 * An input with no rows left to take, or NULL. Only then is it safe to wait for a pipe, whose
 * writer may itself be waiting for us to read another input.
 */
static struct merge_input *empty_input(const struct merger *merger)
{
    for (struct merge_input *input = merger->inputs; input < merger->inputs + merger->pass.count;
         input++)
        if (input->taken == input->loaded && merge_input_has_room(input))
            return input;
    return NULL;
}

/* Waits until the slices before this thread's are written, and loads ahead meanwhile. */
static void await_turn(struct merge_worker *worker)
{
    struct merger *merger = worker->merger;

    if (merger->turns.current != worker->turn) {
        pthread_mutex_lock(&merger->lock);
        for (struct merge_input *input; merger->turns.current != worker->turn &&
                                        !merger->overfull &&
                                        (input = input_to_load(merger, UINT64_MAX));)
            load(worker, input);
        pthread_mutex_unlock(&merger->lock);
    }
    turn_wait(&merger->turns, worker->turn);
}

static void write_slice(struct merge_worker *worker)
{
    struct merger *merger = worker->merger;
    struct sink *sink = merger->pass.output->sink;
    struct sort_buffer *buffer = &worker->slice.sort_buffer;
    uint64_t limit = merger->pass.table->settings->limit;

    if (limit != NO_LIMIT) {
        await_turn(worker);
        buffer->count = min_size(buffer->count, limit - merger->pass.output->written);
    }
    /* Only huge records leave a slice too large to be copied aside until its turn. */
    if (worker->slice.size <= 2 * merger->slicer.size) {
        worker->out.pending.size = 0;
        sort_buffer_write(buffer, &worker->out);
        await_turn(worker);
        sink_write(sink, buffer_text(&worker->out.pending));
    } else {
        await_turn(worker);
        sort_buffer_write(buffer, sink);
    }
    merger->pass.output->written += buffer->count;
}

/* Call with the lock held. It is released during the work. */
static void cut_next(struct merge_worker *worker)
{
    struct merger *merger = worker->merger;

    assert(is_locked(&merger->lock));
    for (size_t i = 0; i < merger->pass.count; i++)
        worker->slice.ends[i] = merger->inputs[i].loaded;
    merger->cutting = true;
    worker->turn = merger->slices++;
    pthread_mutex_unlock(&merger->lock);
    slice_cut(&worker->slice, &merger->slicer);
    pthread_mutex_lock(&merger->lock);
    for (size_t i = 0; i < merger->pass.count; i++)
        merge_input_advance(&merger->inputs[i], worker->slice.ends[i]);
    merger->wanted = merger->slicer.reach + merger->slicer.reach / 2;
    merger->cutting = false;
    pthread_cond_broadcast(&merger->changed);
}

/* Call in the slice's turn, once its rows have been copied. */
static void release_slice(struct merge_worker *worker)
{
    struct merger *merger = worker->merger;

    assert(is_locked(&merger->lock));
    for (size_t i = 0; i < merger->pass.count; i++)
        merge_input_release(&merger->inputs[i], worker->slice.ends[i]);
    turn_pass(&merger->turns);
    pthread_cond_broadcast(&merger->changed);
}

/* ENDED: every row is taken. AWAITED: an input must be loaded first. READY: a slice can be cut. */
enum supply { SUPPLY_ENDED, SUPPLY_AWAITED, SUPPLY_READY };

static enum supply supply_of(const struct merger *merger)
{
    enum supply supply = SUPPLY_ENDED;

    for (struct merge_input *input = merger->inputs; input < merger->inputs + merger->pass.count;
         input++) {
        if (input->taken < input->loaded)
            supply = SUPPLY_READY;
        else if (!input->ended)
            return SUPPLY_AWAITED;
    }
    return supply;
}

/*
 * Cuts the next slice, or returns false at the end. A thread prefers, in this order: loading an
 * input that is too low for that slice, cutting it, loading ahead, and waiting for an empty input.
 */
static bool cut_when_ready(struct merge_worker *worker)
{
    struct merger *merger = worker->merger;

    for (enum supply supply; !merger->overfull && (supply = supply_of(merger)) != SUPPLY_ENDED;) {
        struct merge_input *low = input_to_load(merger, merger->wanted);
        if (!low && supply == SUPPLY_READY && !merger->cutting) {
            cut_next(worker);
            return true;
        }
        if (low || (low = input_to_load(merger, UINT64_MAX)) || (low = empty_input(merger)))
            load(worker, low);
        else
            pthread_cond_wait(&merger->changed, &merger->lock);
    }
    return false;
}

static struct merge_worker *worker_new(struct merger *merger)
{
    const struct table *table = merger->pass.table;
    struct merge_worker *worker = allocate(1, sizeof *worker);

    *worker = (struct merge_worker){
        .merger = merger,
        .parser.layout = &table->layout,
        .slice.ends = allocate(merger->pass.count, sizeof(uint64_t)),
        .out = sink_in_memory(),
    };
    worker->out.line_end = table->line_end;
    return worker;
}

static void worker_free(struct merge_worker *worker)
{
    parser_free(&worker->parser);
    slice_free(&worker->slice);
    buffer_free(&worker->out.pending);
    free(worker);
}

static void *work(void *context)
{
    struct merger *merger = context;
    struct merge_worker *worker = worker_new(merger);

    pthread_mutex_lock(&merger->lock);
    while (cut_when_ready(worker)) {
        pthread_mutex_unlock(&merger->lock);
        slice_sort(&worker->slice, merger->pass.table->settings->unique);
        write_slice(worker);
        pthread_mutex_lock(&merger->lock);
        release_slice(worker);
    }
    pthread_mutex_unlock(&merger->lock);
    worker_free(worker);
    return NULL;
}

struct merger *merger_new(const struct merge_pass *pass)
{
    struct merger *merger = allocate(1, sizeof *merger);

    *merger = (struct merger){
        .pass = *pass,
        .inputs = pass->inputs,
        .slicer = {pass->inputs, pass->count, pass->slice_size, 64},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .wanted = 1,
        .turns = TURNS_INITIALIZER,
    };
    return merger;
}

bool merge_pass(const struct merge_pass *pass)
{
    struct merger *merger = merger_new(pass);

    merger->slicer.bound = pass->output->last_key;
    threads_run(pass->jobs, work, merger);
    pass->output->last_key = merger->slicer.bound;
    bool whole = !merger->overfull;
    free(merger);
    return whole;
}

struct merge_worker *merger_cut(struct merger *merger)
{
    pthread_mutex_lock(&merger->lock);
    struct merge_worker *worker = merger->idle ? merger->idle : worker_new(merger);
    merger->idle = worker->next_idle;
    bool more = cut_when_ready(worker);
    pthread_mutex_unlock(&merger->lock);
    if (!more)
        worker_free(worker);
    return more ? worker : NULL;
}

void merger_unpack(struct merge_worker *worker, struct batch *batch)
{
    struct merger *merger = worker->merger;

    slice_sort(&worker->slice, false);
    unpack_slice(batch, &worker->slice, merger->pass.table->packing);
    await_turn(worker);
    pthread_mutex_lock(&merger->lock);
    release_slice(worker);
    /* Now, and not in the next merger_cut, where other threads would wait for it. */
    for (struct merge_input *input; (input = input_to_load(merger, 2 * merger->wanted));)
        load(worker, input);
    worker->next_idle = merger->idle;
    merger->idle = worker;
    pthread_mutex_unlock(&merger->lock);
}

void merger_free(struct merger *merger)
{
    for (struct merge_worker *worker; (worker = merger->idle);) {
        merger->idle = worker->next_idle;
        worker_free(worker);
    }
    for (size_t i = 0; i < merger->pass.count; i++)
        merge_input_free(&merger->inputs[i]);
    buffer_free(&merger->slicer.bound);
    free(merger->inputs);
    free(merger);
}
