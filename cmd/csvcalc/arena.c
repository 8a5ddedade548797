#include "csvcalc/arena.h"

#define BLOCK_SIZE (64 * KIB)

void *arena_take(struct arena *arena, size_t size)
{
    struct buffer *current = &arena->current;

    size = (size + 7) & ~(size_t)7;
    if (UNLIKELY(current->size + size >= current->capacity)) {
        *BUFFER_PUSH(&arena->full, struct buffer) = *current;
        *current = (struct buffer){0};
        buffer_reserve(current, max_size(size + 1, BLOCK_SIZE));
    }
    return buffer_extend(current, size);
}

struct text arena_copy(struct arena *arena, struct text text)
{
    char *copy = arena_take(arena, text.size + 1);

    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (struct text){copy, text.size};
}

void arena_clear(struct arena *arena)
{
    for (size_t i = 0; i < BUFFER_COUNT(&arena->full, struct buffer); i++)
        buffer_free(BUFFER_ITEMS(&arena->full, struct buffer) + i);
    arena->full.size = 0;
    buffer_reset(&arena->current, BLOCK_SIZE);
}

void arena_free(struct arena *arena)
{
    arena_clear(arena);
    buffer_free(&arena->current);
    buffer_free(&arena->full);
}
