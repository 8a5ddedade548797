/* The layer of a source for --encoding. source_close closes below too. */
#ifndef IO_RECODE_H
#define IO_RECODE_H

#include "io/source.h"

/* Converts to UTF-8 from an encoding that iconv(3) knows. */
struct source *recode_layer(struct source *below, const char *encoding);

#endif
