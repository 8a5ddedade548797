/*
 * The bottom of a source: a file or a pipe. Except where they say otherwise, these functions take
 * any source, and tell of the file under its layers.
 */
#ifndef IO_SOURCE_FILE_H
#define IO_SOURCE_FILE_H

#include "io/input_path.h"
#include "io/source.h"
#include "sys/progress.h"

/* A source with no layers. source_open.h tells what path and run mean. */
struct source *source_on_file(const char *path, bool run);

/* Reads a few more bytes into the held of such a source, which gives them later. False at the end.
 */
bool source_file_peek(struct source *file);

/* Says that a layer will decode such a source, so its last byte need be no line end. */
void source_file_mark_encoded(struct source *file);

/* Whether the path names a regular file, which can be read again. Dies if there is none. */
bool source_is_file(const char *path);

/* Whether any byte has been read from the file. */
bool source_has_given_bytes(const struct source *source);

/* At the end: whether it was a pipe that gave no byte. */
bool source_was_empty_pipe(const struct source *source);

/* Some bytes of an open file. Any thread may read them with pread. */
struct file_range {
    int fd;
    uint64_t start, end;
};

/* Gives just those bytes, and leaves the file open. */
struct source *source_on_range(struct file_range range, const char *name);

/*
 * A descriptor that is read in place of opening a path, such as a pipe from a child process. at_end
 * is called when it has ended, and may die if the writer failed.
 */
struct attachment {
    const char *path; /* matched by its address, so no file can have this name */
    int fd;
    void (*at_end)(void *context);
    void *context;
    struct attachment *other;
};

/* The attachment must last until the process ends. */
void source_attach(struct attachment *attachment);

/* Whether a read might have to wait for a writer. */
bool source_stalled(const struct source *source);

/* Waits up to so long for that to end, and says whether it has. */
bool source_await(const struct source *source, int millis);

/* The descriptor of a regular file that is read as it is; else -1. */
int source_plain_file(const struct source *source);

/* The bytes that a plain file is known to have next; none if it is not one. */
struct file_range source_range_ahead(const struct source *source);

/* Moves a plain file past its next bytes, which the caller has read from that range itself. */
void source_pass_over(struct source *source, struct text read);

/* Reads only from start to end of a plain file from now on. */
void source_narrow(struct source *source, uint64_t start, uint64_t end);

/* Of a regular file; else PROGRESS_UNKNOWN. Dies if there is no such file. */
uint64_t source_size(const char *path);

#endif
