/* Opening a tool's output: standard output, or a file beside the one that -o names. */
#include "io/compress.h"
#include "io/sink.h"
#include "sys/report.h"
#include "sys/version.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

enum { MAX_LINKS = 40 };

static uint64_t expected_version = NO_VERSION;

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

bool is_written_in_place(const char *path)
{
    struct stat status;

    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/*
 * Gives the new file the old one's access control list, or none if that had none: it may have
 * inherited one from its directory. Says whether it could.
 */
static bool copy_acl(const char *path, int fd)
{
#ifdef __linux__
    const char *name = "system.posix_acl_access";
    char acl[XATTR_SIZE_MAX];
    ssize_t size = getxattr(path, name, acl, sizeof acl);

    if (size >= 0)
        return fsetxattr(fd, name, acl, (size_t)size, 0) == 0;
    return errno == ENOTSUP ||
           (errno == ENODATA && (fremovexattr(fd, name) == 0 || errno == ENODATA));
#else
    (void)path, (void)fd;
    return true;
#endif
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
    bool same_group = fchown(sink->fd, old.st_uid, old.st_gid) == 0 ||
                      fchown(sink->fd, (uid_t)-1, old.st_gid) == 0;
    /* Under another group or list, the old mode could let the wrong people in. */
    if (!copy_acl(sink->destination, sink->fd) || !same_group)
        old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO) << 3;
    fchmod(sink->fd, old.st_mode & 07777);
}

static enum sharing sharing_of(int fd)
{
    struct stat status;

    if (fstat(fd, &status) == 0 && is_pipe(&status))
        return SHARED_PIPE;
    /* A device, too, is best given each text in one write. */
    return fcntl(fd, F_GETFL) & O_APPEND || !S_ISREG(status.st_mode) ? SHARED_APPENDING
                                                                     : SHARED_OFFSET;
}

struct sink sink_on_output(const char *path)
{
    struct sink sink = sink_on_fd(STDOUT_FILENO, path ? path : "standard output");

    if (path && !is_written_in_place(path))
        open_beside(&sink, path);
    else if (path && (sink.fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        die_errno("%s: cannot write", path);
    sink.compressor = path ? compressor_for(path, false) : NULL;
    sink.terminal = isatty(sink.fd);
    sink.sharing = sink.destination ? SHARED_NOT : sharing_of(sink.fd);
    enlarge_pipe(sink.fd);
    return sink;
}

struct sink sink_on_list(const char *path)
{
    struct sink sink = sink_on_output(path);

    sink.holds_names = true;
    return sink;
}

void output_expect_version(uint64_t version)
{
    expected_version = version;
}

void output_put_in_place(struct sink *sink)
{
    if (expected_version && version_of(sink->destination) != expected_version)
        die("%s: the file changed meanwhile, so it is not replaced; run the command again when "
            "nothing writes to it",
            sink->name);
    temp_replace(sink->temp, sink->destination);
    sync_directory_of(sink->destination);
    free(sink->destination);
    sink->destination = NULL;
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
