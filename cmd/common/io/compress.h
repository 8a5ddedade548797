/* Compression of what is written. The result does not depend on how the text is divided. */
#ifndef IO_COMPRESS_H
#define IO_COMPRESS_H

#include "sys/bytes.h"

struct compressor;

/* What a run's decompressor needs. */
#define COMPRESSED_RUN_MEMORY (768 * KIB)

/* NULL unless the name ends in .gz or .zst. A run is packed fast, and with a small window. */
struct compressor *compressor_for(const char *name, bool run);

/* The result is good until the next call. */
struct text compressor_add(struct compressor *compressor, struct text text, bool last);
void compressor_free(struct compressor *compressor);

#endif
