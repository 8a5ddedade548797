/*
 * A queue holds what a window must remember. Items are added at the back and taken from either end,
 * each in constant time. It is a chain of chunks, and once the queues of one store have used their
 * budget, chunks from the middle wait in a temporary file.
 */
#ifndef CSVWINDOW_QUEUE_H
#define CSVWINDOW_QUEUE_H

#include "io/sink.h"

/* Set the first two fields. */
struct queue_store {
    const char *tmpdir;
    size_t budget;

    size_t held;
    struct sink file; /* it has no name until it is needed */
};

struct chunk {
    struct chunk *before, *after;
    char *data;                  /* padded; NULL while it is in the file */
    size_t start, end, capacity; /* the items lie from start to end */
    uint64_t offset;             /* of the items in the file */
};

struct queue {
    struct queue_store *store;
    struct chunk *first, *last; /* both in memory, and with items unless the queue has none */
    struct chunk *spare;
};

struct queue queue_in(struct queue_store *store);
void queue_clear(struct queue *queue);
void queue_free(struct queue *queue);

/* Call queue_free on each of its queues first. */
void queue_store_free(struct queue_store *store);

/* The slow paths of the functions below. */
void queue_add_chunk(struct queue *queue, size_t size);
void queue_drop_chunk(struct queue *queue, struct chunk *chunk);

INLINE bool queue_is_empty(const struct queue *queue)
{
    return queue->first->start == queue->first->end;
}

/* An item's size is above zero. What these three return is padded, and good until the next change.
 */
INLINE void *queue_push(struct queue *queue, size_t size)
{
    if (UNLIKELY(queue->last->end + size > queue->last->capacity))
        queue_add_chunk(queue, size);
    queue->last->end += size;
    return queue->last->data + queue->last->end - size;
}

INLINE const void *queue_front(const struct queue *queue)
{
    assert(!queue_is_empty(queue));
    return queue->first->data + queue->first->start;
}

INLINE const void *queue_back(const struct queue *queue, size_t size)
{
    assert(queue->last->end - queue->last->start >= size);
    return queue->last->data + queue->last->end - size;
}

INLINE void queue_drop_front(struct queue *queue, size_t size)
{
    if (UNLIKELY((queue->first->start += size) == queue->first->end))
        queue_drop_chunk(queue, queue->first);
}

INLINE void queue_drop_back(struct queue *queue, size_t size)
{
    if (UNLIKELY((queue->last->end -= size) == queue->last->start))
        queue_drop_chunk(queue, queue->last);
}

/* Adds padded text with its size before it. */
INLINE void queue_push_text(struct queue *queue, struct text text)
{
    char *room = queue_push(queue, sizeof text.size + text.size);

    memcpy(room, &text.size, sizeof text.size);
    copy_padded(room + sizeof text.size, text);
}

/* Moves the text at the front to the end of out. */
INLINE void queue_take_text(struct queue *queue, struct buffer *out)
{
    const char *item = queue_front(queue);
    struct text text = {item + sizeof text.size, 0};

    memcpy(&text.size, item, sizeof text.size);
    buffer_end_at(out, copy_padded(buffer_room(out, text.size), text));
    queue_drop_front(queue, sizeof text.size + text.size);
}

#endif
