#include "csvwindow/queue.h"

#include "io/spool.h"

#include <stdlib.h>

#define SMALLEST_CHUNK (4 * KIB)
#define LARGEST_CHUNK (64 * KIB)

/* A queue keeps up to four chunks in memory whatever the budget, and a store has many queues. */
static size_t usual_capacity(const struct queue_store *store)
{
    return clamp_size(store->budget / 64, SMALLEST_CHUNK, LARGEST_CHUNK);
}

static void give_memory(struct queue_store *store, struct chunk *chunk)
{
    chunk->data = allocate(1, chunk->capacity + PADDING);
    store->held += chunk->capacity;
}

static void take_memory(struct queue_store *store, struct chunk *chunk)
{
    if (chunk->data)
        store->held -= chunk->capacity;
    free(chunk->data);
    chunk->data = NULL;
}

static void free_chunk(struct queue_store *store, struct chunk *chunk)
{
    if (!chunk)
        return;
    if (!chunk->data)
        release_range(store->file.fd, chunk->offset, chunk->offset + chunk->end - chunk->start);
    take_memory(store, chunk);
    free(chunk);
}

static void write_out(struct queue_store *store, struct chunk *chunk)
{
    if (!store->file.name)
        store->file = spill_file_open(store->tmpdir);
    chunk->offset = store->file.written;
    sink_write(&store->file, (struct text){chunk->data + chunk->start, chunk->end - chunk->start});
    sink_flush(&store->file);
    take_memory(store, chunk);
}

static void read_back(struct queue_store *store, struct chunk *chunk)
{
    size_t size = chunk->end - chunk->start;

    give_memory(store, chunk);
    read_exactly(store->file.fd, store->file.name, chunk->data + chunk->start, size, chunk->offset);
    release_range(store->file.fd, chunk->offset, chunk->offset + size);
}

static struct chunk *empty_chunk(struct queue *queue, size_t size)
{
    struct chunk *chunk = queue->spare;

    if (chunk && chunk->capacity >= size) {
        queue->spare = NULL;
        return chunk;
    }
    chunk = allocate(1, sizeof *chunk);
    chunk->capacity = max_size(size, usual_capacity(queue->store));
    give_memory(queue->store, chunk);
    return chunk;
}

struct queue queue_in(struct queue_store *store)
{
    struct queue queue = {store};

    queue.first = queue.last = empty_chunk(&queue, 0);
    return queue;
}

void queue_add_chunk(struct queue *queue, size_t size)
{
    struct chunk *full = queue->last, *older = full->before;

    queue->last = empty_chunk(queue, size);
    if (queue_is_empty(queue)) { /* the item is larger than a chunk */
        queue->first = queue->last;
        free_chunk(queue->store, full);
        return;
    }
    queue->last->before = full;
    full->after = queue->last;
    /* The full chunk stays, or a back that moves to and fro would write it again and again. */
    if (queue->store->held > queue->store->budget && older && older != queue->first && older->data)
        write_out(queue->store, older);
}

void queue_drop_chunk(struct queue *queue, struct chunk *chunk)
{
    struct chunk *neighbour = chunk->after ? chunk->after : chunk->before;

    chunk->start = chunk->end = 0;
    if (!neighbour)
        return;
    if (chunk->after) {
        queue->first = neighbour;
        neighbour->before = NULL;
    } else {
        queue->last = neighbour;
        neighbour->after = NULL;
    }
    chunk->before = chunk->after = NULL;
    free_chunk(queue->store, queue->spare);
    queue->spare = chunk;
    if (!neighbour->data)
        read_back(queue->store, neighbour);
}

void queue_clear(struct queue *queue)
{
    while (queue->last != queue->first) {
        struct chunk *chunk = queue->last;
        queue->last = chunk->before;
        free_chunk(queue->store, chunk);
    }
    queue->first->after = NULL;
    queue->first->start = queue->first->end = 0;
}

void queue_free(struct queue *queue)
{
    queue_clear(queue);
    free_chunk(queue->store, queue->first);
    free_chunk(queue->store, queue->spare);
}

void queue_store_free(struct queue_store *store)
{
    assert(store->held == 0);
    if (store->file.name)
        sink_close(&store->file);
}
