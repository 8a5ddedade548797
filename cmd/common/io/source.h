/* The bytes of an input, unpacked and converted: a file, with a layer on top for each step. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "sys/bytes.h"
#include "sys/failure_line.h"
#include "sys/progress.h"

#include <sys/stat.h>

struct source {
    /* Returns 0 at the end, and dies on failure. */
    size_t (*read)(struct source *, char *to, size_t room);
    void (*release)(struct source *);   /* what the layer holds, other than its own struct */
    const char *name;                   /* for messages */
    struct source *below;               /* NULL for the file itself */
    struct buffer held;                 /* bytes from below, or those that were read to sniff */
    size_t taken;                       /* of held */
    char tail[sizeof FAILURE_LINE - 1]; /* the last bytes that it gave */

    /* Optional: sees all further bytes that it gives, in order. */
    void (*tap)(void *context, struct text bytes);
    void *tap_context;
};

/* What messages call standard input. */
extern const char stdin_name[];

INLINE bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

INLINE const char *source_name(const char *path)
{
    return is_stdin(path) ? stdin_name : path;
}

/* Whether the path names a regular file, which can be read again. Dies if there is none. */
bool source_is_file(const char *path);

/*
 * The path "-" is standard input. encoding may be NULL. A run that has been unlinked gives its
 * space back as it is read.
 */
struct source *source_open(const char *path, const char *encoding, bool run);
void source_close(struct source *source);

/* Returns 0 at the end. Dies on failure, which includes that of a tool that wrote the input. */
size_t source_read(struct source *source, char *to, size_t room);

/* Whether a file that starts with these bytes would be taken for anything but text. */
bool has_signature(struct text start);

/* At the end: whether it was a pipe that gave no byte. */
bool source_was_empty_pipe(const struct source *source);

/* Whether an input is, under whatever name, this regular file. file may be NULL. */
bool input_is_file(const char *path, const char *file);
bool input_has_status(const char *path, const struct stat *other);

/* Some bytes of an open file. Any thread may read them with pread. */
struct file_range {
    int fd;
    uint64_t start, end;
};

/* Gives just those bytes, and leaves the file open. */
struct source *source_on_range(struct file_range range, const char *name);

/* A descriptor that stands in for a path. at_end is called before its end is believed. */
struct attachment {
    const char *path; /* this very pointer */
    int fd;
    void (*at_end)(void *context);
    void *context;
    struct attachment *other;
};

void source_attach(struct attachment *attachment);

/* Whether a read might have to wait for a writer. */
bool source_stalled(const struct source *source);

/* The descriptor of a regular file that is read as it is; else -1. */
int source_plain_file(const struct source *source);

/* The bytes that a plain file is known to have next; none if it is not one. */
struct file_range source_range_ahead(const struct source *source);

/* Says that the source's next bytes have been read in that way. */
void source_pass_over(struct source *source, struct text read);

/* Reads only from start to end of a plain file from now on. */
void source_narrow(struct source *source, uint64_t start, uint64_t end);

/* Of a regular file; else PROGRESS_UNKNOWN. Dies if there is no such file. */
uint64_t source_size(const char *path);

/* The memory that unpacking the file may take. */
size_t source_decompression_memory(const char *path);

/* For layers. source_refill adds what below has next to held; false if there was nothing. */
void *source_layer(struct source *below, size_t size);
bool source_refill(struct source *layer);
struct source *gunzip_layer(struct source *below);
struct source *unzstd_layer(struct source *below);
struct source *recode_layer(struct source *below, const char *encoding);

#endif
