/*
 * Tells whether a regular file was cut or rewritten while it was being read. It may grow, as a log
 * does. Since a rewritten file may be longer too, samples of what was read are then read again.
 */
#ifndef IO_CHANGE_CHECK_H
#define IO_CHANGE_CHECK_H

#include "sys/bytes.h"

#include <sys/stat.h>

struct change_check {
    struct stat opened;
    uint64_t start, offset; /* of the bytes that were read */
    uint64_t samples;       /* their hash */
    char last_byte;
};

/* Starts again at the descriptor's offset. Set opened first. */
void change_check_start(struct change_check *check, int fd);
void change_check_add(struct change_check *check, struct text read);

/*
 * Call it once reading has ended. Dies unless what was read is the start of the file as it is now.
 * If the file is plain (not compressed or converted) and has grown, that must also end in a line
 * end.
 */
void change_check_finish(const struct change_check *check, int fd, const char *name, bool plain);

#endif
