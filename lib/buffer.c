#include "lib/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(max_size(count, 1), size);
    if (!memory)
        out_of_memory();
    return memory;
}

/* Random access to a large buffer is otherwise bound by page faults and TLB misses. */
static void prefer_huge_pages(char *data, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t lead = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise(data - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)data, (void)size;
#endif
}

void buffer_reserve(struct buffer *buffer, size_t capacity)
{
    if (capacity <= buffer->capacity)
        return;
    char *data = realloc(buffer->data, capacity + PADDING);
    if (!data)
        out_of_memory();
    if (capacity >= 4 * MIB)
        prefer_huge_pages(data, capacity + PADDING);
    buffer->data = data;
    buffer->capacity = capacity;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_reset(struct buffer *buffer, size_t usual)
{
    if (buffer->capacity / 2 > usual)
        buffer_free(buffer);
    buffer->size = 0;
}

char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}
