#include "sys/tempfile.h"

#include "sys/report.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

struct text directory_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (struct text){path, slash ? (size_t)(slash - path) + 1 : 0};
}

bool has_ending(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) &&
           strcmp(name + strlen(name) - strlen(ending), ending) == 0;
}

char *directory_path(const char *path)
{
    return format_string("%.*s.", (int)directory_of(path).size, path);
}

char *find_file(const char *prefix, bool (*matches)(const char *rest, const void *context),
                const void *context)
{
    char *directory = directory_path(prefix), *found = NULL;
    struct text start = text_from(text_of(prefix), directory_of(prefix).size);
    DIR *listing = opendir(directory);

    if (!listing)
        die_errno("%s", directory);
    for (const struct dirent *entry; !found && (entry = readdir(listing));)
        if (strncmp(entry->d_name, start.data, start.size) == 0 &&
            matches(entry->d_name + start.size, context))
            found = format_string("%s%s", prefix, entry->d_name + start.size);
    closedir(listing);
    free(directory);
    return found;
}

static int open_directory_of(const char *path, int flags, mode_t mode)
{
    char *directory = directory_path(path);
    int fd = open(directory, flags | O_CLOEXEC, mode);

    free(directory);
    return fd;
}

static unsigned long hidden_names; /* how many this process has made; under the cleanup lock */

static char *next_hidden_name(const char *beside)
{
    assert(cleanup_is_locked());
    return format_string("%.*s.csvtape-%ld-%lu", (int)directory_of(beside).size, beside,
                         (long)getpid(), ++hidden_names);
}

struct leftover *temp_create(const char *beside, mode_t mode, int *fd)
{
    char *path = NULL;

    cleanup_lock();
    do {
        free(path);
        path = next_hidden_name(beside);
        *fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (*fd < 0 && errno == EEXIST);
    if (*fd < 0)
        die_errno("%s: cannot create", beside);
    struct leftover *temp = cleanup_list(path, 0);
    cleanup_unlock();
    return temp;
}

int temp_create_nameless(const char *beside, mode_t mode)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", F_OK) == 0)
        return open_directory_of(beside, O_TMPFILE | O_WRONLY, mode);
#endif
    (void)beside, (void)mode;
    return -1;
}

struct leftover *temp_give_name(const char *beside, int fd)
{
    char *link = format_string("/proc/self/fd/%d", fd), *path;

    cleanup_lock();
    for (;
         linkat(AT_FDCWD, link, AT_FDCWD, path = next_hidden_name(beside), AT_SYMLINK_FOLLOW) != 0;
         free(path))
        if (errno != EEXIST)
            die_errno("%s: cannot create", beside);
    struct leftover *temp = cleanup_list(path, 0);
    cleanup_unlock();
    free(link);
    return temp;
}

static noreturn void refuse_tmpdir(const char *tmpdir)
{
    die("%s: cannot make a temporary file here: %s; choose another place with -T", tmpdir,
        strerror(errno));
}

const char *temp_directory(const char *parent, bool hidden)
{
    char *path = format_string(hidden ? "%s/.csvtape-XXXXXX" : "%s/csvtape.XXXXXX", parent);

    cleanup_lock();
    bool made = mkdtemp(path) != NULL;
    if (!made && hidden)
        die_errno("%s: cannot create files here", parent);
    if (!made)
        refuse_tmpdir(parent);
    cleanup_list(path, 0);
    cleanup_unlock();
    return path;
}

int temp_spill_file(const char *tmpdir)
{
    char *path = format_string("%s/csvtape.XXXXXX", tmpdir);

    cleanup_lock();
    int fd = mkstemp(path);
    if (fd < 0 || unlink(path) != 0)
        refuse_tmpdir(tmpdir);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    cleanup_unlock();
    free(path);
    return fd;
}

int rename_new(const char *from, const char *to)
{
    struct stat status;

#ifdef SYS_renameat2 /* musl 1.2.3 has no function for it */
    enum { NO_REPLACE = 1 };
    int result = (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, NO_REPLACE);
    if (result == 0 || (errno != EINVAL && errno != ENOSYS)) /* NFS, for one, lacks it */
        return result;
#endif
    if (lstat(to, &status) != 0)
        return rename(from, to);
    errno = EEXIST;
    return -1;
}

void temp_rename_new(struct leftover *temp, const char *path)
{
    cleanup_lock();
    if (rename_new(temp->path, path) != 0)
        die_errno("%s: cannot create", path);
    free(temp->path);
    temp->path = format_string("%s", path);
    cleanup_unlock();
}

void temp_keep(struct leftover *temp)
{
    cleanup_lock();
    cleanup_drop(temp);
    cleanup_unlock();
}

void temp_replace(struct leftover *temp, const char *path)
{
    cleanup_lock();
    if (rename(temp->path, path) != 0)
        die_errno("%s: cannot replace", path);
    cleanup_drop(temp);
    cleanup_unlock();
}

void make_parents(const char *path)
{
    char *copy = format_string("%s", path);

    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(copy, F_OK) != 0 && mkdir(copy, 0777) != 0 && errno != EEXIST)
            die_errno("%s: cannot make this directory", copy);
    }
    free(copy);
}

void sync_directory_of(const char *path)
{
    int fd = open_directory_of(path, O_RDONLY, 0);

    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

bool same_file(const char *path, const char *other)
{
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}
