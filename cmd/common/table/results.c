#include "table/results.h"

#include <stdlib.h>

/* A stretch that is done, and waits for those before it while its thread goes on. */
struct result_slot {
    struct buffer bytes;
    bool done;
};

static size_t result_count(const struct pipeline *pipeline)
{
    return 2 * pipeline->worker_count;
}

/* The most that a stretch keeps before it waits for its turn. */
static size_t most_held(const struct pipeline *pipeline)
{
    return 4 * pipeline->block_limit;
}

void results_start(struct pipeline *pipeline)
{
    pipeline->results = allocate(result_count(pipeline), sizeof *pipeline->results);
}

void results_free(struct pipeline *pipeline)
{
    for (size_t i = 0; i < result_count(pipeline); i++)
        buffer_free(&pipeline->results[i].bytes);
    free(pipeline->results);
}

static void drain(void *worker)
{
    results_write_now(worker);
}

void results_attach(struct worker *worker)
{
    const struct pipeline *pipeline = worker->pipeline;

    worker->output = sink_in_memory();
    worker->stretch.out = pipeline->out;
    if (!has_many_stretches(pipeline))
        return;
    worker->output.line_end = pipeline->out->line_end;
    worker->output.full = most_held(pipeline);
    worker->output.drain = drain;
    worker->output.drain_context = worker;
    worker->stretch.out = &worker->output;
}

bool results_have_room(const struct pipeline *pipeline)
{
    return pipeline->begun - pipeline->written < result_count(pipeline);
}

void results_await_turn(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;

    pipeline_lock(pipeline);
    while (pipeline->written != worker->turn)
        pipeline_wait(pipeline);
    pipeline_unlock(pipeline);
}

static void write_bytes(const struct pipeline *pipeline, struct buffer *bytes)
{
    if (bytes->size)
        sink_write(pipeline->out, buffer_text(bytes));
    if (pipeline->out->drain && pipeline->out->pending.size >= pipeline->out->full)
        sink_spill(pipeline->out);
    buffer_reset(bytes, most_held(pipeline));
}

void results_write_now(struct worker *worker)
{
    results_await_turn(worker);
    write_bytes(worker->pipeline, &worker->output.pending);
}

void results_hand_in(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    struct result_slot *result = &pipeline->results[worker->turn % result_count(pipeline)];
    struct buffer *bytes = &worker->output.pending;

    if (pipeline->written != worker->turn) {
        struct buffer empty = result->bytes;
        *result = (struct result_slot){*bytes, true};
        *bytes = empty;
        return;
    }
    /* It is this stretch's turn. Its thread also writes those that were waiting for it. */
    do {
        pipeline_unlock(pipeline);
        write_bytes(pipeline, bytes);
        pipeline_lock(pipeline);
        result->done = false;
        result = &pipeline->results[++pipeline->written % result_count(pipeline)];
        bytes = &result->bytes;
        pipeline_signal(pipeline);
    } while (result->done);
}
