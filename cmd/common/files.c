#include "common/files.h"

#include "common/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

struct text directory_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (struct text){path, slash ? (size_t)(slash - path) + 1 : 0};
}

static int open_directory_of(const char *path, int flags, mode_t mode)
{
    char *directory = format_string("%.*s.", (int)directory_of(path).size, path);
    int fd = open(directory, flags | O_CLOEXEC, mode);

    free(directory);
    return fd;
}

/* Call with the cleanup lock. */
static char *next_hidden_name(const char *beside)
{
    static unsigned long count;
    return format_string("%.*s.csvtape-%ld-%lu", (int)directory_of(beside).size, beside,
                         (long)getpid(), ++count);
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

#ifdef RENAME_NOREPLACE
    int result = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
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

#ifdef FALLOC_FL_PUNCH_HOLE
/* Says whether it could be done without sleeping. */
static bool punch_hole(int fd, uint64_t start, uint64_t end)
{
    struct rusage before, after;

    getrusage(RUSAGE_THREAD, &before);
    int result = fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)start,
                           (off_t)(end - start));
    getrusage(RUSAGE_THREAD, &after);
    return result == 0 && after.ru_nvcsw == before.ru_nvcsw;
}
#endif

/*
 * A hole is cheap while the bytes are only in memory. Once they are on the disk, or on a file
 * system that first writes them there, it is enough to drop them from the cache, and to try a hole
 * now and then.
 */
void release_range(int fd, uint64_t start, uint64_t end)
{
#ifdef FALLOC_FL_PUNCH_HOLE
    static _Atomic long patience = 16, calls;
    struct stat status;

    if (fstat(fd, &status) != 0 || status.st_nlink != 0)
        return;
    if (patience > 0 || ++calls % 32 == 0)
        patience += punch_hole(fd, start, end) ? patience < 64 : -(patience > 0);
    else
        posix_fadvise(fd, (off_t)start, (off_t)(end - start), POSIX_FADV_DONTNEED);
#else
    (void)fd, (void)start, (void)end;
#endif
}

/* Other file systems gain nothing, and some then give up compressing. */
void reserve_space(int fd, size_t size)
{
#ifdef __linux__
    struct statfs system;

    if (fstatfs(fd, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC)
        fallocate(fd, FALLOC_FL_KEEP_SIZE, lseek(fd, 0, SEEK_CUR), (off_t)size);
#else
    (void)fd, (void)size;
#endif
}

void read_exactly(int fd, const char *name, char *to, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, to + done, size - done, (off_t)(offset + done));
        if (got == 0)
            die("%s: the file shrank while it was being read", name);
        if (got < 0 && errno != EINTR)
            die_errno("%s: cannot read", name);
        done += got < 0 ? 0 : (size_t)got;
    }
}
