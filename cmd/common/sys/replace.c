#include "sys/replace.h"

#include "sys/report.h"
#include "sys/version.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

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

int replacement_open(struct replacement *replacement, const char *path)
{
    struct stat old;

    replacement->destination = follow_links(path);
    bool exists = stat(replacement->destination, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        errno = EISDIR;
    if (exists ? S_ISDIR(old.st_mode) || access(replacement->destination, W_OK) != 0
               : errno != ENOENT)
        die_errno("%s: cannot write", path);
    int fd = temp_create_nameless(replacement->destination, exists ? 0600 : 0666);
    if (fd < 0)
        replacement->temp = temp_create(replacement->destination, exists ? 0600 : 0666, &fd);
    if (!exists)
        return fd;
    bool same_group =
        fchown(fd, old.st_uid, old.st_gid) == 0 || fchown(fd, (uid_t)-1, old.st_gid) == 0;
    /* Under another group or list, the old mode could let the wrong people in. */
    if (!copy_acl(replacement->destination, fd) || !same_group)
        old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO) << 3;
    fchmod(fd, old.st_mode & 07777);
    return fd;
}

void replacement_finish(struct replacement *replacement, int fd, const char *name)
{
    uint64_t expected = replacement->expected_version;

    if (fsync(fd) != 0 && errno != EINVAL)
        die_errno("%s: cannot write", name);
    if (!replacement->temp)
        replacement->temp = temp_give_name(replacement->destination, fd);
    if (close(fd) != 0)
        die_errno("%s: cannot write", name);
    if (expected && version_of(replacement->destination) != expected)
        die("%s: the file changed meanwhile, so it is not replaced; run the command again when "
            "nothing writes to it",
            name);
    temp_replace(replacement->temp, replacement->destination);
    sync_directory_of(replacement->destination);
    free(replacement->destination);
    replacement->destination = NULL;
}

void check_output(const char *path)
{
    struct replacement trial = {0};

    if (!path || is_written_in_place(path))
        return;
    close(replacement_open(&trial, path));
    if (trial.temp) {
        unlink(trial.temp->path);
        temp_keep(trial.temp);
    }
    free(trial.destination);
}
