/* Compression of what is written. The result does not depend on how the text is divided. */
#ifndef IO_COMPRESS_H
#define IO_COMPRESS_H

#include "sys/bytes.h"

struct compressor;

/* What a run's decompressor needs. */
#define COMPRESSED_RUN_MEMORY (768 * KIB)

/* NULL unless the name ends in .gz or .zst. It uses as many of the jobs as the memory allows. */
struct compressor *compressor_for_output(const char *name, size_t jobs, size_t memory);

/* NULL unless the name ends in .zst. A run gets a fast level, a small window and no thread. */
struct compressor *compressor_for_run(const char *name);

/* Returns what is ready of the compressed stream. It stays valid until the next call. */
struct text compressor_add(struct compressor *compressor, struct text text, bool last);
void compressor_free(struct compressor *compressor);

#endif
