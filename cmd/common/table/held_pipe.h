/*
 * An input that can be read only once, such as a pipe, prepared for looking ahead in it. What is
 * read ahead of the tool is held in a temporary file, from which the tool's reader then takes it.
 */
#ifndef TABLE_HELD_PIPE_H
#define TABLE_HELD_PIPE_H

#include "sys/threads.h"
#include "table/input.h"

struct held_pipe {
    const char *path;
    struct table *table;
    pthread_mutex_t gate; /* over reading it, and all that follows but behind */

    bool opened, claimed, closed;
    struct input input;        /* as it was opened; it has no source if it had no header */
    struct held_report report; /* of opening it, until the tool gets that far */
    struct buffer ahead;       /* a copy of what the tool's reader has read and not yet cut */

    struct sink file;
    uint64_t taken;      /* of the file, by the tool */
    _Atomic bool behind; /* the file has more than that */
    bool told;           /* the notice about waiting has been given */
};

/* These two need the gate. The first does nothing the second time. */
void held_pipe_open(struct held_pipe *pipe);
void held_pipe_note_reader(struct held_pipe *pipe, const struct reader *reader);

/* The pipe that a reader reads, or NULL if its input is not one. */
struct held_pipe *held_pipe_of(const struct reader *reader);

void held_pipe_close(struct held_pipe *pipe);

/* Reads on from where the tool's reader is, and takes nothing from it. It needs the gate. */
struct peeker {
    struct reader reader;
    struct held_pipe *pipe;
    uint64_t offset; /* in the pipe's file */
    bool impatient;  /* a pause in the input, once it has given a record, counts as its end */
    bool has_record, gave_up;
};

void peeker_start(struct peeker *peeker, struct held_pipe *pipe, bool impatient);

#endif
