#include "io/pipes.h"

#include "io/input_path.h"
#include "io/sink.h"
#include "sys/report.h"
#include "sys/threads.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { PATIENCE_MILLIS = 100 };

struct pipe_input {
    const char *path, *tmpdir;
    int fd;
    struct stat status;
    bool claimed;
    struct pipe_input *other;

    pthread_mutex_t lock; /* over reading fd, and the backlog */
    struct sink backlog;
    uint64_t taken;       /* of the backlog */
    _Atomic bool behind;  /* the backlog has bytes that are not taken */
    _Atomic bool awaited; /* a thread is in pipe_read for it, so no other may read it */
    _Atomic bool ended;
};

/* All that the process has open, since any of them can hold up a reader of any other. */
static struct pipe_input *_Atomic pipes;

static bool is_pipe_path(const char *path, struct stat *status)
{
    return (is_stdin(path) ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0 &&
           is_pipe(status);
}

static bool is_open(const struct stat *status)
{
    for (const struct pipe_input *pipe = pipes; pipe; pipe = pipe->other)
        if (pipe->status.st_dev == status->st_dev && pipe->status.st_ino == status->st_ino)
            return true;
    return false;
}

static void open_pipe(const char *path, const struct stat *status, const char *tmpdir)
{
    struct pipe_input *pipe = allocate(1, sizeof *pipe);

    /* Without O_NONBLOCK this would wait for the writer, who may be opening another first. */
    *pipe = (struct pipe_input){
        path, tmpdir, is_stdin(path) ? STDIN_FILENO : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC),
        *status, .other = pipes};
    if (pipe->fd < 0)
        die_errno("%s", path);
    pthread_mutex_init(&pipe->lock, NULL);
    enlarge_pipe(pipe->fd);
    pipes = pipe;
}

void pipes_open_all(const struct words *paths, const char *tmpdir)
{
    size_t count = 0, room = spare_descriptors() / 3; /* each may need a backlog too */
    struct stat status;

    for (size_t i = 0; paths->count > 1 && i < paths->count; i++)
        count += is_pipe_path(words_at(paths, i), &status);
    for (size_t i = 0; count > 1 && i < paths->count && room; i++) {
        const char *path = words_at(paths, i);
        if (is_pipe_path(path, &status) && !is_open(&status)) {
            open_pipe(path, &status, tmpdir);
            room--;
        }
    }
}

struct pipe_input *pipe_claim(const char *path)
{
    for (struct pipe_input *pipe = pipes; pipe; pipe = pipe->other) {
        if (strcmp(pipe->path, path) == 0 && !pipe->claimed) {
            pipe->claimed = true;
            return pipe;
        }
    }
    return NULL;
}

/* A FIFO that has never had a writer reads as ended, but does not poll as ready. */
static bool has_news(const struct pipe_input *pipe)
{
    return poll(&(struct pollfd){pipe->fd, POLLIN, 0}, 1, 0) > 0;
}

static void add_to_backlog(struct pipe_input *pipe)
{
    char bytes[64 * KIB];
    ssize_t got = has_news(pipe) ? read(pipe->fd, bytes, sizeof bytes) : -1;

    pipe->ended = got == 0;
    if (got <= 0)
        return;
    if (!pipe->backlog.name) {
        pipe->backlog = sink_on_fd(temp_spill_file(pipe->tmpdir), pipe->tmpdir);
        pipe->backlog.temporary = true;
    }
    sink_write(&pipe->backlog, (struct text){bytes, (size_t)got});
    sink_flush(&pipe->backlog);
    pipe->behind = true;
}

static bool is_idle(const struct pipe_input *pipe)
{
    return !pipe->awaited && !pipe->ended;
}

/*
 * Waits a while for the wanted pipe. If that is not the first wait, or any pipe has a backlog, its
 * writer may be stuck on a pipe that nobody reads: those are then read into their backlogs.
 */
static void await(const struct pipe_input *wanted, bool impatient)
{
    struct pollfd polled[MAX_DESCRIPTORS] = {{wanted->fd, POLLIN, 0}};
    nfds_t count = 1;

    for (const struct pipe_input *pipe = pipes; pipe; pipe = pipe->other)
        impatient |= pipe->behind;
    for (const struct pipe_input *pipe = pipes; pipe && impatient; pipe = pipe->other)
        if (is_idle(pipe) && count < COUNT_OF(polled))
            polled[count++] = (struct pollfd){pipe->fd, POLLIN, 0};
    if (poll(polled, count, PATIENCE_MILLIS) <= 0 || polled[0].revents)
        return;
    for (struct pipe_input *pipe = pipes; pipe; pipe = pipe->other) {
        pthread_mutex_lock(&pipe->lock);
        if (is_idle(pipe))
            add_to_backlog(pipe);
        pthread_mutex_unlock(&pipe->lock);
    }
}

static size_t take_from_backlog(struct pipe_input *pipe, char *to, size_t room)
{
    size_t size = min_size(room, pipe->backlog.written - pipe->taken);
    uint64_t released = pipe->taken / MIB * MIB;

    read_exactly(pipe->backlog.fd, pipe->tmpdir, to, size, pipe->taken);
    pipe->taken += size;
    pipe->behind = pipe->taken < pipe->backlog.written;
    if (pipe->taken - released >= MIB)
        release_range(pipe->backlog.fd, released, pipe->taken / MIB * MIB);
    return size;
}

ssize_t pipe_read(struct pipe_input *pipe, char *to, size_t room)
{
    struct held_report *report = report_switch(NULL); /* a failure here is reported at once */

    /* Once it is marked, no other thread takes from it. */
    pthread_mutex_lock(&pipe->lock);
    pipe->awaited = true;
    pthread_mutex_unlock(&pipe->lock);
    for (bool impatient = false; !pipe_is_ready(pipe); impatient = true)
        await(pipe, impatient);
    ssize_t got = pipe->behind  ? (ssize_t)take_from_backlog(pipe, to, room)
                  : pipe->ended ? 0
                                : read(pipe->fd, to, room);
    pipe->awaited = false;
    report_switch(report);
    return got;
}

bool pipe_is_ready(struct pipe_input *pipe)
{
    return pipe->behind || pipe->ended || has_news(pipe);
}

int pipe_descriptor(const struct pipe_input *pipe)
{
    return pipe->fd;
}

void pipe_close(struct pipe_input *pipe)
{
    pthread_mutex_lock(&pipe->lock);
    pipe->ended = true;
    pipe->behind = false;
    if (pipe->fd != STDIN_FILENO)
        close(pipe->fd);
    if (pipe->backlog.name)
        sink_close(&pipe->backlog);
    pthread_mutex_unlock(&pipe->lock);
}
