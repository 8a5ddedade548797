/* Compression of what is written. The result does not depend on how the text is divided. */
#ifndef IO_COMPRESS_H
#define IO_COMPRESS_H

#include "sys/bytes.h"

struct compressor;

/* What a run's decompressor needs. */
#define COMPRESSED_RUN_MEMORY (768 * KIB)

/* NULL unless the name ends in .gz or .zst. A run gets a fast level and a small window. */
struct compressor *compressor_for(const char *name, bool run);

/* Returns what is ready of the compressed stream. It stays valid until the next call. */
struct text compressor_add(struct compressor *compressor, struct text text, bool last);
void compressor_free(struct compressor *compressor);

#endif
