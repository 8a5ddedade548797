/* Opening a tool's output: standard output, or a file beside the one that -o names. */
#include "common/pack.h"
#include "common/report.h"
#include "common/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* Where a chain of symbolic links ends, whether or not a file is there. */
static char *follow_links(const char *path)
{
    char *current = format_string("%s", path), target[PATH_MAX];

    for (int links = 0; links < MAX_LINKS; links++) {
        ssize_t size = readlink(current, target, sizeof target);
        if (size <= 0)
            return current;
        int kept = target[0] == '/' ? 0 : (int)directory_of(current).size;
        char *next = format_string("%.*s%.*s", kept, current, (int)size, target);
        free(current);
        current = next;
    }
    errno = ELOOP;
    die_errno("%s", path);
}

/* Devices, FIFOs and names for open descriptors cannot be replaced by a rename. */
static bool is_written_in_place(const char *path)
{
    struct stat status;

    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static void open_beside(struct sink *sink, const char *path)
{
    struct stat old;

    sink->destination = follow_links(path);
    bool exists = stat(sink->destination, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        errno = EISDIR;
    if (exists ? S_ISDIR(old.st_mode) || access(sink->destination, W_OK) != 0 : errno != ENOENT)
        die_errno("%s: cannot write", path);
    sink->fd = temp_create_nameless(sink->destination, exists ? 0600 : 0666);
    if (sink->fd < 0)
        sink->temp = temp_create(sink->destination, exists ? 0600 : 0666, &sink->fd);
    if (!exists)
        return;
    /* Under another group, the old mode could let the wrong people in. */
    if (fchown(sink->fd, old.st_uid, old.st_gid) != 0 &&
        fchown(sink->fd, (uid_t)-1, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO) << 3;
    fchmod(sink->fd, old.st_mode & 07777);
}

struct sink sink_on_output(const char *path)
{
    struct sink sink = sink_on_fd(STDOUT_FILENO, path ? path : "standard output");

    if (path && !is_written_in_place(path))
        open_beside(&sink, path);
    else if (path && (sink.fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        die_errno("%s: cannot write", path);
    sink.packer = path ? packer_for(path, false) : NULL;
    sink.terminal = isatty(sink.fd);

    enlarge_pipe(sink.fd);
    return sink;
}

void check_output(const char *path)
{
    struct sink trial = {0};

    if (!path || is_written_in_place(path))
        return;
    open_beside(&trial, path);
    close(trial.fd);
    if (trial.temp) {
        unlink(trial.temp->path);
        temp_keep(trial.temp);
    }
    free(trial.destination);
}
