/*
 * The ranges of keys that a look-up wants, matched against the file's keys in their order.
 *
 * Ranges compare by value, but an unflagged key orders equal values by their spelling before it
 * comes to the next column. So the range from 7,10 to 7,20 lies in two places here:
 *
 *     7,5   [7,15]   7,25   007,5   [007,15]   007,25
 *
 * Each range therefore has a target, the least key that it can still match, which moves on whenever
 * a key reaches it and does not match. The look-up may skip to the first of the targets.
 */
#ifndef CSVSEEK_RANGES_H
#define CSVSEEK_RANGES_H

#include "key/walk.h"

/* A key of the first so many columns. With none, that end of the range is open. */
struct bound {
    struct buffer key;
    size_t parts;
};

struct range {
    struct bound from, to;
    struct buffer target;
};

/* Set keys; the rest starts as zeros. */
struct ranges {
    const struct key_spec *keys;
    struct buffer heap; /* of struct range, by target: those that may still match */
    uint64_t moves;     /* how often a target has moved */
};

/* Takes over the bounds. Returns false if from comes after to, so that nothing can match. */
bool ranges_add(struct ranges *ranges, struct bound from, struct bound to);
void ranges_free(struct ranges *ranges);

/* Whether some range has the key, which must not come before any that was asked about earlier. */
bool ranges_match(struct ranges *ranges, struct text key);

INLINE bool ranges_are_over(const struct ranges *ranges)
{
    return ranges->heap.size == 0;
}

/* Whether the key, and so every earlier one, is too early for all ranges that are not over. */
INLINE bool ranges_lie_after(const struct ranges *ranges, struct text key)
{
    return key_compare(key, buffer_text(&BUFFER_ITEMS(&ranges->heap, struct range)->target)) < 0;
}

#endif
