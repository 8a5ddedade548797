/* The bounds of key ranges: each is the least key of its piece, and the first piece has none. */
#ifndef CSVSPLIT_BOUNDS_H
#define CSVSPLIT_BOUNDS_H

#include "csvsplit/split.h"
#include "key/keymap.h"

struct bounds {
    struct keymap keys; /* numbered in ascending order */
    struct buffer rows; /* the same as CSV, if they come from a sample */
};

/* Reads --bounds, or else samples the input. */
void bounds_make(struct bounds *bounds, struct split *split);

/* The number of a key's piece, from 0. */
size_t bounds_find(const struct bounds *bounds, struct text key);

/* --print-bounds */
void print_bounds(struct split *split);

/* Bounds are always written with these, whatever the input has. */
extern const struct dialect bounds_dialect;

#endif
