/* Where a record begins in an input. */
#ifndef IO_PLACE_H
#define IO_PLACE_H

#include <stdint.h>

struct place {
    const char *name;
    uint64_t line; /* 0 if only the offset is known */
    uint64_t offset;
};

#endif
