/* A growable array of bytes, with PADDING bytes of slack behind it. All zeros is an empty one. */
#ifndef LIB_BUFFER_H
#define LIB_BUFFER_H

#include "lib/bytes.h"

#include <setjmp.h>
#include <stdnoreturn.h>

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

/* A buffer used as an array of one type. */
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
#define BUFFER_PUSH(buffer, type) ((type *)buffer_extend(buffer, sizeof(type)))

/*
 * No allocation here returns on failure. It jumps to the thread's allocation_escape, which the
 * functions of csvtape.h set while they run. Otherwise it calls the handler that the program gave
 * before it started threads, which must not return. With neither, it aborts.
 */
extern _Thread_local jmp_buf *allocation_escape;
void on_allocation_failure(void (*handler)(void));
noreturn void allocation_failed(void);

/* Zeroed memory for count items. */
void *allocate(size_t count, size_t size);

void buffer_reserve(struct buffer *buffer, size_t capacity);
void buffer_free(struct buffer *buffer);

/* Empties the buffer, and frees it if it has grown to more than twice its normal size. */
void buffer_reset(struct buffer *buffer, size_t normal_size);

/* Makes room for size more bytes and returns where they go. The contents may move. */
INLINE char *buffer_room(struct buffer *buffer, size_t size)
{
    if (UNLIKELY(buffer->size + size >= buffer->capacity))
        buffer_reserve(buffer, max_size(buffer->size + size + 1, buffer->capacity / 2 * 3));
    return buffer->data + buffer->size;
}

INLINE void *buffer_extend(struct buffer *buffer, size_t size)
{
    char *room = buffer_room(buffer, size);
    buffer->size += size;
    return room;
}

INLINE void buffer_add(struct buffer *buffer, struct text text)
{
    char *room = buffer_extend(buffer, text.size);
    if (text.size)
        memcpy(room, text.data, text.size);
}

INLINE void buffer_add_byte(struct buffer *buffer, char byte)
{
    *BUFFER_PUSH(buffer, char) = byte;
}

INLINE void buffer_set(struct buffer *buffer, struct text text)
{
    buffer->size = 0;
    buffer_add(buffer, text);
}

INLINE struct text buffer_text(const struct buffer *buffer)
{
    static const char nothing[PADDING];
    return (struct text){buffer->data ? buffer->data : nothing, buffer->size};
}

#endif
