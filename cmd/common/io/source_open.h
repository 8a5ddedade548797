/* Opening an input: its first bytes tell which layers to put on top of the file. */
#ifndef IO_SOURCE_OPEN_H
#define IO_SOURCE_OPEN_H

#include "io/source.h"

/*
 * The path "-" is standard input. encoding may be NULL. run says that the file is one of the job's
 * own: once unlinked, it gives its space back as it is read. End with source_close.
 */
struct source *source_open(const char *path, const char *encoding, bool run);

/* Whether a file that starts with these bytes would be taken for anything but text. */
bool has_signature(struct text start);

/* The memory that decompressing the file may take. */
size_t source_decompression_memory(const char *path);

#endif
