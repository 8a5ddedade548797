/* The layers of a source that read gzip and zstd. source_close closes below too. */
#ifndef IO_DECOMPRESS_H
#define IO_DECOMPRESS_H

#include "io/source.h"

struct source *gunzip_layer(struct source *below);
struct source *unzstd_layer(struct source *below);

#endif
