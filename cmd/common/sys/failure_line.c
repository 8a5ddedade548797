#include "sys/failure_line.h"

#include "sys/fd.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int pipe_fd = -1;
static bool at_line_start;

void failure_line_before_write(int fd)
{
    pthread_mutex_lock(&writing);
    pipe_fd = fd;
}

void failure_line_after_write(struct text written)
{
    assert(written.size > 0);
    at_line_start = written.data[written.size - 1] == '\n';
    pthread_mutex_unlock(&writing);
}

void failure_line_cancel(void)
{
    pipe_fd = -1;
}

static void write_line(int fd, bool after_line_end)
{
    struct text line = text_from(text_of("\n" FAILURE_LINE), after_line_end);

    /* It is shorter than PIPE_BUF, so it goes whole or not at all. */
    while (write(fd, line.data, line.size) < 0 && (errno == EAGAIN || errno == EINTR))
        poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
}

/*
 * The pipe is full, and a tool that is told to end must not wait for its reader. A child process
 * waits instead: for this process to be gone, and then for room or for the reader to leave.
 */
static void write_line_later(int fd)
{
    int parent_alive[2];
    char byte;

    if (pipe(parent_alive) != 0 || fork() != 0)
        return;
    for (int other = 0; other < MAX_DESCRIPTORS; other++)
        if (other != fd && other != parent_alive[0])
            close(other);
    if (read(parent_alive[0], &byte, 1) == 0)
        write_line(fd, false);
    _exit(0);
}

void failure_line_write(void)
{
    bool idle = pthread_mutex_trylock(&writing) == 0;
    int fd = pipe_fd;

    if (fd < 0)
        return;
    if (idle && poll(&(struct pollfd){fd, POLLOUT, 0}, 1, 0) > 0)
        write_line(fd, at_line_start);
    else
        write_line_later(fd);
}
