/* Memory that is handed out piece by piece, never moves, and is taken back all at once. */
#ifndef CSVCALC_ARENA_H
#define CSVCALC_ARENA_H

#include "sys/bytes.h"

/* All zeros is an empty one. */
struct arena {
    struct buffer current;
    struct buffer full; /* of struct buffer */
};

/* The bytes are aligned as a word, and padded. They are not cleared. */
void *arena_take(struct arena *arena, size_t size);

/* A copy with a NUL after it. */
struct text arena_copy(struct arena *arena, struct text text);

void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

#endif
