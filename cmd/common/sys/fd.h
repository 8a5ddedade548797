/* Open files and pipes: how many there may be, and how to spare the kernel work on them. */
#ifndef SYS_FD_H
#define SYS_FD_H

#include "sys/bytes.h"

#include <sys/stat.h>

/* The most that a tool has open. */
enum { MAX_DESCRIPTORS = 2048 };

/* Shells join commands with pipes, and a few with sockets. */
INLINE bool is_pipe(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

/* Takes or gives up the lock by which processes that share a pipe write in turn. */
void lock_pipe(int fd, bool locked);

/* How many more files the process can have open, less a few for its libraries. */
size_t spare_descriptors(void);

/* Reads size bytes at offset, or dies. name is for the message. */
void read_exactly(int fd, const char *name, char *to, size_t size, uint64_t offset);

/* A larger pipe means fewer switches between its two ends. */
void enlarge_pipe(int fd);

/*
 * Says that these bytes of a temporary file will not be read again, so that the kernel can use
 * their memory for the output. Does nothing unless the file has been unlinked.
 */
void release_range(int fd, uint64_t start, uint64_t end);

/* Allocates the blocks for the next write, which then takes ext4 a quarter less time. */
void reserve_space(int fd, size_t size);

#endif
