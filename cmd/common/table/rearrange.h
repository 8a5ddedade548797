/* The layer that puts one input's fields where --union wants them. Every line stays a line. */
#ifndef TABLE_REARRANGE_H
#define TABLE_REARRANGE_H

#include "table/input.h"
#include "table/namesakes.h"

/*
 * sources has, for each column of the whole, the input's column or NO_PARTNER. The layer takes over
 * that array and the input's own header.
 */
void rearrange_input(struct input *input, const struct table *whole, struct header *own,
                     size_t *sources);

#endif
