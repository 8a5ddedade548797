/* What stands for an entry of a bundle while the entries are put in order. */
#ifndef CSVRESAMPLE_MARKS_H
#define CSVRESAMPLE_MARKS_H

#include <stddef.h>
#include <stdint.h>

struct mark {
    int64_t nanos;
    uint32_t entry, id; /* an offset in the store, and a number in the ids */
};

/* A stable sort by time, with as many marks again to work in. Returns the list that it ends in. */
struct mark *sort_marks(struct mark *from, struct mark *to, size_t count);

#endif
