/* --footer: an input without its last lines. These are physical lines, blank ones included. */
#ifndef IO_FOOTER_H
#define IO_FOOTER_H

#include "io/source.h"

/* Where those lines begin in a regular file of this size, which then needs no layer. */
uint64_t footer_offset(int fd, const char *name, uint64_t size, uint64_t lines);

/* For any other source: holds back the latest lines, and drops them at the end. */
struct source *footer_layer(struct source *below, uint64_t lines);

#endif
