/* Where a record begins in an input. */
#ifndef IO_PLACE_H
#define IO_PLACE_H

#include "lib/bytes.h"

struct place {
    const char *name;
    uint64_t line; /* 0 if only the offset is known */
    uint64_t offset;

    struct tracer *tracer; /* if the input is a sorted copy of the user's */
    struct text rest;      /* for the tracer: the record, and what follows it in its block */
};

/* Finds the place that a record had in the user's own input. */
struct tracer {
    struct place (*trace)(struct tracer *, struct place);
};

#endif
