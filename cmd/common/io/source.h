/*
 * A source gives the bytes of an input. It is a stack: a file at the bottom (source_file.h), and on
 * top of that a layer for each conversion, such as gunzip and then --encoding. Each layer begins
 * with a struct source. source_open.h builds the stack.
 */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "lib/buffer.h"
#include "sys/failure_line.h"

struct source {
    /* Returns 0 at the end, and dies on failure. */
    size_t (*read)(struct source *, char *to, size_t room);
    void (*release)(struct source *); /* optional: frees what else the layer holds */
    const char *name;                 /* for messages */
    struct source *below;             /* NULL for the file itself */
    struct buffer held;               /* bytes from below, or those that were read to sniff */
    size_t taken;                     /* how many bytes of held have been used */
    char
        tail[sizeof FAILURE_LINE - 1]; /* the last bytes that it gave, to spot a writer's failure */

    /* Optional: sees all further bytes that it gives, in order. */
    void (*tap)(void *context, struct text bytes);
    void *tap_context;
};

/* Returns 0 at the end. Dies on failure, which includes that of a tool that wrote the input. */
size_t source_read(struct source *source, char *to, size_t room);

/* Closes and frees the whole stack. source may be NULL. */
void source_close(struct source *source);

/* For layers: a struct of size bytes that begins with a source. Set its read and release. */
void *source_layer(struct source *below, size_t size);

/* For layers: adds the next bytes from below to held, and drops those taken. False at the end. */
bool source_refill(struct source *layer);

/* For bytes that were given other than by source_read: shows them to tail and tap. */
void source_note_given(struct source *source, struct text read);

#endif
