#include "lib/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

_Thread_local jmp_buf *allocation_escape;
static void (*failure_handler)(void);

void on_allocation_failure(void (*handler)(void))
{
    failure_handler = handler;
}

void allocation_failed(void)
{
    if (allocation_escape)
        longjmp(*allocation_escape, 1);
    if (failure_handler)
        failure_handler();
    abort();
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(max_size(count, 1), size);
    if (!memory)
        allocation_failed();
    return memory;
}

void buffer_reserve(struct buffer *buffer, size_t capacity)
{
    if (capacity <= buffer->capacity)
        return;
    char *data = realloc(buffer->data, capacity + PADDING);
    if (!data)
        allocation_failed();
#ifdef MADV_HUGEPAGE /* or page faults and TLB misses slow random access to a large buffer */
    if (capacity >= 4 * MIB) {
        size_t lead = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
        madvise(data - lead, lead + capacity + PADDING, MADV_HUGEPAGE);
    }
#endif
    buffer->data = data;
    buffer->capacity = capacity;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_reset(struct buffer *buffer, size_t normal_size)
{
    if (buffer->capacity / 2 > normal_size)
        buffer_free(buffer);
    buffer->size = 0;
}
