/*
 * Replacing a file whole or not at all, as -o does. The new file is written beside the old one with
 * no name or a hidden one, and is then renamed over it. Call replacement_open, write to the
 * descriptor, and call replacement_finish.
 */
#ifndef SYS_REPLACE_H
#define SYS_REPLACE_H

#include "sys/tempfile.h"

struct replacement {
    char *destination;         /* with symbolic links followed; NULL if nothing is being replaced */
    struct leftover *temp;     /* NULL while the new file has no name */
    uint64_t expected_version; /* optional: what the old file must still have at the end */
};

/* Devices, FIFOs and names for open descriptors cannot be replaced by a rename. */
bool is_written_in_place(const char *path);

/* Returns the new file's descriptor. It has the owner and permissions of the old one, if any. */
int replacement_open(struct replacement *replacement, const char *path);

/* Syncs and closes the new file, and puts it in place. name is for messages. */
void replacement_finish(struct replacement *replacement, int fd, const char *name);

/* Dies now if path could not be replaced, for a job that opens its output late. It may be NULL. */
void check_output(const char *path);

#endif
