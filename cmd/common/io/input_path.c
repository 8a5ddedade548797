#include "io/input_path.h"

#include <unistd.h>

const char stdin_name[] = "stdin";

bool input_is_file(const char *path, const char *file)
{
    struct stat status;

    return file && stat(file, &status) == 0 && input_has_status(path, &status);
}

bool input_has_status(const char *path, const struct stat *other)
{
    struct stat status;

    return S_ISREG(other->st_mode) &&
           (is_stdin(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           status.st_dev == other->st_dev && status.st_ino == other->st_ino;
}
