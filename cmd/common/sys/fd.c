#include "sys/fd.h"

#include "sys/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

enum { RESERVED_DESCRIPTORS = 4 };

size_t spare_descriptors(void)
{
    struct rlimit limit = {0};
    size_t spare = 0;

    getrlimit(RLIMIT_NOFILE, &limit);
    size_t most = min_size(limit.rlim_cur, MAX_DESCRIPTORS);
    /* Inherited descriptors have low numbers, so only the first 64 are looked at. */
    for (size_t fd = 0; fd < most; fd++)
        spare += fd >= 64 || fcntl((int)fd, F_GETFD) < 0;
    return spare > RESERVED_DESCRIPTORS ? spare - RESERVED_DESCRIPTORS : 0;
}

void enlarge_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, (int)MIB);
#else
    (void)fd;
#endif
}

/* Where a pipe cannot be locked, only writes of up to PIPE_BUF bytes stay whole. */
void lock_pipe(int fd, bool locked)
{
    fcntl(fd, F_SETLKW, &(struct flock){.l_type = locked ? F_WRLCK : F_UNLCK});
}

#ifdef FALLOC_FL_PUNCH_HOLE
enum { FIRST_CREDIT = 16, MOST_CREDIT = 64, RETRY_EVERY = 32 };

/* How holes have fared. This tells of the kernel's cache, so it holds for the whole process. */
static struct {
    _Atomic long credit; /* one more for each quick hole, and one less for each slow one */
    _Atomic long calls_without_credit;
} holes = {FIRST_CREDIT};

/* Returns whether the hole was quick: made without this thread having to sleep. */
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
 * Punching a hole frees the bytes' memory and saves writing them to the disk. It is quick while
 * they are only in memory, but waits for the disk once they are there, or on a file system that
 * writes them first. So when holes have been slow, the bytes are only dropped from the cache, and a
 * hole is tried now and then to see whether that has changed.
 */
void release_range(int fd, uint64_t start, uint64_t end)
{
#ifdef FALLOC_FL_PUNCH_HOLE
    struct stat status;

    if (fstat(fd, &status) != 0 || status.st_nlink != 0)
        return;
    if (holes.credit <= 0 && ++holes.calls_without_credit % RETRY_EVERY != 0) {
        posix_fadvise(fd, (off_t)start, (off_t)(end - start), POSIX_FADV_DONTNEED);
        return;
    }
    bool quick = punch_hole(fd, start, end);
    if (quick && holes.credit < MOST_CREDIT)
        holes.credit++;
    else if (!quick && holes.credit > 0)
        holes.credit--;
#else
    (void)fd, (void)start, (void)end;
#endif
}

/* Only ext4 is known to gain from it, and btrfs does not compress space that was reserved. */
void reserve_space(int fd, size_t size)
{
#ifdef __linux__
    struct statfs system;
    struct stat status;

    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fstatfs(fd, &system) == 0 &&
        system.f_type == EXT4_SUPER_MAGIC)
        fallocate(fd, FALLOC_FL_KEEP_SIZE,
                  fcntl(fd, F_GETFL) & O_APPEND ? status.st_size : lseek(fd, 0, SEEK_CUR),
                  (off_t)size);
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
