/* What the property tests and the fuzzer share. Each is one file, which includes this once. */
#ifndef UNIT_CHECK_H
#define UNIT_CHECK_H

#include "sys/bytes.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(test) ((test) ? (void)0 : fail(__FILE__, __LINE__, #test))
#define PICK(array) ((array)[below(COUNT_OF(array))])

/* The input in hand, which a failure prints. */
static struct text subjects[2];

static inline noreturn void fail(const char *file, int line, const char *test)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, test);
    for (size_t i = 0; i < COUNT_OF(subjects) && subjects[i].data; i++)
        fprintf(stderr, "on [%.*s]\n", (int)min_size(subjects[i].size, 2000), subjects[i].data);
    abort();
}

/* SplitMix64 from a fixed seed, so that a failure repeats. */
static inline size_t below(size_t limit)
{
    static uint64_t state;
    uint64_t mixed = state += UINT64_C(0x9e3779b97f4a7c15);

    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return (size_t)((mixed ^ mixed >> 31) % limit);
}

/* A copy with rubbish for padding, on which no result may depend. */
static inline struct text padded_with(struct buffer *buffer, struct text text, char rubbish)
{
    buffer_set(buffer, text);
    memset(buffer->data + text.size, rubbish, PADDING);
    return buffer_text(buffer);
}

#endif
