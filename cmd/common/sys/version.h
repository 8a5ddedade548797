/* A file's version: one word that changes when the file is written to or replaced. */
#ifndef SYS_VERSION_H
#define SYS_VERSION_H

#include <inttypes.h>
#include <sys/stat.h>

/* What stands for anything but a regular file. */
#define NO_VERSION UINT64_C(0)
#define VERSION_FORMAT "%016" PRIx64
enum { VERSION_SIZE = 17 }; /* the bytes of a version in that format, with its NUL */

uint64_t version_of_status(const struct stat *status);
uint64_t version_of(const char *path);

#endif
