/*
 * One cannot seek in CSV with quoted line breaks, nor in a pipe, so the work is shared out as it
 * streams by. Each input (a tape) keeps a few parsed batches. Every thread does whichever of two
 * jobs is due:
 *
 *   load   read and parse a tape's next batch, and check its order
 *   merge  cut a slice: all rows up to a bound that no unread row can come before. Merge it apart
 *          from the other threads, then write it when the slices before it have been written.
 */
#include "common/merge.h"

#include "common/complain.h"
#include "common/tournament.h"
#include "common/workers.h"
#include "key/order.h"

#include <stdlib.h>

struct tape {
    struct reader *reader;
    struct batch batches[MAX_STRETCHES]; /* a ring */
    /* Batch numbers: those before released are free, and those before front have been cut. */
    uint64_t released, front, loaded;
    size_t at; /* the first row of the front batch that is not yet cut */
    struct buffer last_key;
    bool loading, ended;
};

struct merger {
    struct merge_order order;
    struct tape *tapes;
    size_t block_size, slice_size;

    pthread_mutex_t lock; /* over the tapes and the next three */
    pthread_cond_t changed;
    struct buffer bound; /* the last key of the last slice */
    size_t reach;        /* how many rows of one tape make a slice of about slice_size */
    uint64_t slices;

    struct turns turns; /* over the sink and written */
    struct merged written;
};

struct worker {
    struct merger *merger;
    struct parser parser;
    struct tournament tournament;
    struct buffer before, last, out;
    uint64_t *fronts; /* of each tape, after this worker's slice */
    uint64_t turn;
};

static struct batch *batch_at(struct tape *tape, uint64_t number)
{
    return &tape->batches[number % MAX_STRETCHES];
}

static bool load_batch(struct worker *worker, struct tape *tape, struct batch *batch)
{
    struct table *table = worker->merger->order.table;
    size_t size = worker->merger->block_size;

    do {
        buffer_reset(&batch->data, size);
        buffer_reset(&batch->keys, size);
        batch_clear(batch);
        if (!read_block(tape->reader, &worker->parser.splitter.scan, &batch->data, size,
                        &batch->block))
            return false;
        size_t parsed =
            batch_parse(batch, &worker->parser, 0, (struct batch_limits){size / 24, size});
        size_t in_order = order_across(&tape->last_key, batch) ? order_within(batch) : 0;
        const struct row *stray = in_order < batch->count ? batch_rows(batch) + in_order : NULL;
        settle_findings(table, batch, stray ? stray->start + 1 : SIZE_MAX);
        if (stray)
            complain_of_disorder(table, batch, stray, STATUS_TROUBLE);
        reader_unread(tape->reader, &batch->data, &batch->block, parsed);
    } while (batch->count == 0);
    return true;
}

/* Called with the lock, which it lets go meanwhile. */
static void load(struct worker *worker, struct tape *tape)
{
    struct merger *merger = worker->merger;
    struct batch *batch = batch_at(tape, tape->loaded);

    tape->loading = true;
    pthread_mutex_unlock(&merger->lock);
    bool loaded = load_batch(worker, tape, batch);
    pthread_mutex_lock(&merger->lock);
    tape->loading = false;
    tape->loaded += loaded;
    tape->ended = !loaded;
}

static struct text last_loaded_key(struct tape *tape)
{
    const struct batch *batch = batch_at(tape, tape->loaded - 1);
    return row_key(batch, batch_rows(batch) + batch->count - 1);
}

/* The tape whose loaded rows end first in the order; NULL while a tape waits to be loaded. */
static struct tape *limiting_tape(const struct merger *merger)
{
    struct tape *least = NULL;

    for (struct tape *tape = merger->tapes; tape < merger->tapes + merger->order.count; tape++) {
        if (tape->front == tape->loaded && !tape->ended)
            return NULL;
        if (tape->front < tape->loaded &&
            (!least || key_compare(last_loaded_key(tape), last_loaded_key(least)) < 0))
            least = tape;
    }
    return least;
}

/* The key of the row that is reach rows on, or of the last one loaded; *rows is how far that is. */
static struct text key_within_reach(struct tape *tape, size_t reach, size_t *rows)
{
    size_t index = tape->at + reach - 1;

    for (uint64_t number = tape->front;; number++) {
        const struct batch *batch = batch_at(tape, number);
        if (index < batch->count || number + 1 == tape->loaded) {
            *rows = reach - (index - min_size(index, batch->count - 1));
            return row_key(batch, batch_rows(batch) + min_size(index, batch->count - 1));
        }
        index -= batch->count;
    }
}

/* Which rows of a tape belong to a slice: those before a key if there is one, else so many. */
struct cut {
    size_t rows;
    struct text bound;
    bool takes_ties;
};

static size_t cut_point(const struct batch *batch, size_t from, struct cut *cut)
{
    if (!cut->bound.data) {
        size_t taken = min_size(cut->rows, batch->count - from);
        cut->rows -= taken;
        return from + taken;
    }
    /* Tapes often have nothing to give, and else about as many rows as the limiting one. */
    size_t low = from, high = batch->count, step = 8;
    for (size_t probe = low; low < high; step *= 2) {
        if (key_compare(row_key(batch, batch_rows(batch) + probe), cut->bound) <
            (int)cut->takes_ties)
            low = probe + 1;
        else
            high = probe;
        probe = probe == from ? from + cut->rows
                : probe < low ? probe + step
                              : probe - min_size(probe, step);
        if (probe < low || probe >= high)
            probe = low + (high - low) / 2;
    }
    cut->rows -= min_size(cut->rows, low - from);
    return low;
}

/* Moves rows from the tape to a new player, if it has any for the slice. Returns their size. */
static size_t deal(struct tape *tape, struct cut cut, struct tournament *tournament)
{
    struct stretch stretches[MAX_STRETCHES];
    size_t count = 0, size = 0;

    for (; tape->front < tape->loaded; tape->front++, tape->at = 0) {
        const struct batch *batch = batch_at(tape, tape->front);
        const struct row *first = batch_rows(batch) + tape->at;
        tape->at = cut_point(batch, tape->at, &cut);
        const struct row *end = batch_rows(batch) + tape->at;
        if (end > first) {
            stretches[count++] = (struct stretch){first, end, batch->data.data, batch->keys.data};
            size += end[-1].start + end[-1].size - first->start;
        }
        if (tape->at < batch->count)
            break;
    }
    if (count) {
        struct player *player = &tournament->players[tournament->count++];
        player->next = stretches[0];
        for (player->later_count = 0; --count;)
            player->later[player->later_count++] = stretches[count];
    }
    return size;
}

/* Called with the lock. Tapes before the limiting one have loaded all their ties with the bound. */
static void cut_slice(struct worker *worker, struct tape *limiting)
{
    struct merger *merger = worker->merger;
    size_t rows, size = 0;

    buffer_set(&worker->before, buffer_text(&merger->bound));
    buffer_set(&worker->last, key_within_reach(limiting, merger->reach, &rows));
    buffer_set(&merger->bound, buffer_text(&worker->last));
    worker->tournament.count = 0;
    for (size_t i = 0; i < merger->order.count; i++) {
        struct tape *tape = &merger->tapes[i];
        struct cut by_key = {rows, buffer_text(&worker->last), tape < limiting};
        size +=
            deal(tape, tape == limiting ? (struct cut){.rows = rows} : by_key, &worker->tournament);
        worker->fronts[i] = tape->front;
    }
    merger->reach = clamp_size(rows * merger->slice_size / (size + 1), 1, 2 * merger->reach);
    worker->turn = merger->slices++;
}

static void merge_slice(struct worker *worker)
{
    struct merger *merger = worker->merger;
    uint64_t limit = merger->order.table->settings->limit, quota = NO_LIMIT;

    if (limit != NO_LIMIT) {
        turn_wait(&merger->turns, worker->turn);
        quota = limit - merger->written.rows;
    }
    tournament_start(&worker->tournament, buffer_text(&worker->before), buffer_text(&worker->last));
    for (bool more = true; more;) {
        uint64_t before = quota;
        buffer_reset(&worker->out, 2 * merger->slice_size);
        more = tournament_play(&worker->tournament, &worker->out, 2 * merger->slice_size, &quota);
        turn_wait(&merger->turns, worker->turn);
        sink_write(merger->order.sink, buffer_text(&worker->out));
        merger->written.rows += before - quota;
        merger->written.bytes += worker->out.size;
    }
}

/* Called with the lock, which it lets go meanwhile. */
static void take_slice(struct worker *worker, struct tape *limiting)
{
    struct merger *merger = worker->merger;

    cut_slice(worker, limiting);
    pthread_mutex_unlock(&merger->lock);
    merge_slice(worker);
    pthread_mutex_lock(&merger->lock);
    for (size_t i = 0; i < merger->order.count; i++)
        merger->tapes[i].released = worker->fronts[i];
    turn_pass(&merger->turns);
}

/* A tape with room for a batch; failing that NULL, and whether any tape has work to come. */
static struct tape *hungry_tape(const struct merger *merger, bool *finished)
{
    *finished = true;
    for (struct tape *tape = merger->tapes; tape < merger->tapes + merger->order.count; tape++) {
        *finished &= tape->ended && tape->front == tape->loaded;
        if (!tape->ended && !tape->loading && tape->loaded - tape->released < MAX_STRETCHES)
            return tape;
    }
    return NULL;
}

static void work_until_finished(struct worker *worker)
{
    struct merger *merger = worker->merger;
    bool finished = false;

    pthread_mutex_lock(&merger->lock);
    while (!finished) {
        struct tape *hungry = hungry_tape(merger, &finished);
        struct tape *limiting = hungry ? NULL : limiting_tape(merger);
        if (hungry)
            load(worker, hungry);
        else if (limiting)
            take_slice(worker, limiting);
        if (hungry || limiting)
            pthread_cond_broadcast(&merger->changed);
        else if (!finished)
            pthread_cond_wait(&merger->changed, &merger->lock);
    }
    pthread_mutex_unlock(&merger->lock);
}

static void *work(void *context)
{
    struct merger *merger = context;
    const struct table *table = merger->order.table;
    size_t count = merger->order.count;
    struct worker worker = {
        .merger = merger,
        .parser.layout = &table->layout,
        .tournament = {allocate(count, sizeof(struct player)), 0, allocate(count, sizeof(uint64_t)),
                       table->line_end, table->settings->unique, 0, 0},
        .fronts = allocate(count, sizeof(uint64_t)),
    };

    work_until_finished(&worker);
    parser_free(&worker.parser);
    free(worker.tournament.players);
    free(worker.tournament.losers);
    free(worker.fronts);
    buffer_free(&worker.before);
    buffer_free(&worker.last);
    buffer_free(&worker.out);
    return NULL;
}

struct merged merge(const struct merge_order *order)
{
    /* A batch takes up to three times its block, and a reader one block more. */
    const size_t blocks_per_tape = 3 * MAX_STRETCHES + 1, count = max_size(order->count, 1);
    size_t memory = max_size(order->memory, 4 * MIB);
    size_t jobs = max_size(min_size(order->jobs, memory / (2 * MIB)), 1);
    struct merger merger = {
        .order = *order,
        .tapes = allocate(count, sizeof(struct tape)),
        .block_size = clamp_size(min_size(max_size(jobs * 2 * MIB / count, 32 * KIB),
                                          memory / 8 * 7 / count / blocks_per_tape),
                                 2 * KIB, 256 * KIB),
        .slice_size = min_size(max_size(count * 8 * KIB, MIB), memory / 16 / jobs),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .reach = 64,
        .turns = TURNS_INITIALIZER,
    };

    for (size_t i = 0; i < order->count; i++)
        merger.tapes[i].reader = order->readers[i];
    workers_run(jobs, work, &merger);
    for (struct tape *tape = merger.tapes; tape < merger.tapes + order->count; tape++) {
        for (size_t i = 0; i < MAX_STRETCHES; i++)
            batch_free(&tape->batches[i]);
        buffer_free(&tape->last_key);
    }
    free(merger.tapes);
    buffer_free(&merger.bound);
    return merger.written;
}
