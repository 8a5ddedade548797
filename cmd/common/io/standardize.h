/*
 * The layer for --comment and --backslash, which turns such input into standard CSV. Every line
 * stays a line, so line numbers hold: a comment becomes a blank line. Where a blank line would be a
 * record, in a table of one column, it becomes the bare prefix, which the parser drops.
 */
#ifndef IO_STANDARDIZE_H
#define IO_STANDARDIZE_H

#include "io/source.h"
#include "lib/scan.h"

/*
 * comment may be NULL. The dialect is a guess, so the layer gives one record for each read until
 * standardize_settle tells it the real one.
 */
struct source *standardize_layer(struct source *below, struct dialect dialect, const char *comment,
                                 bool backslash);
void standardize_settle(struct source *layer, struct dialect dialect);

#endif
