/*
 * Writes one gzip member on several threads. The text is cut into parts of a fixed size, which are
 * compressed apart and joined, so the result is the same however many threads there are.
 */
#ifndef IO_GZIP_WRITER_H
#define IO_GZIP_WRITER_H

#include "lib/buffer.h"

/* What each thread takes: two parts, before and after, and its library's tables. */
#define GZIP_THREAD_MEMORY (2 * MIB)

struct gzip_writer;
struct gzip_writer *gzip_writer_new(size_t threads);

/* Appends to out what is ready of the member, which after the last text is all of it. */
void gzip_writer_add(struct gzip_writer *writer, struct text text, bool last, struct buffer *out);
void gzip_writer_free(struct gzip_writer *writer);

#endif
