/* The path of an input, where "-" stands for standard input. */
#ifndef IO_INPUT_PATH_H
#define IO_INPUT_PATH_H

#include "lib/bytes.h"

#include <sys/stat.h>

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

/* Whether an input is, under whatever name, this regular file. file may be NULL. */
bool input_is_file(const char *path, const char *file);
bool input_has_status(const char *path, const struct stat *other);

#endif
