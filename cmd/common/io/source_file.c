#include "io/source_file.h"

#include "io/change_check.h"
#include "io/pipes.h"
#include "sys/fd.h"
#include "sys/report.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

struct file {
    struct source source;
    int fd;
    struct pipe_input *pipe; /* in place of fd, for one of several pipes */
    bool regular, piped;
    bool encoded; /* compressed or to be converted, so its last byte need be no line end */
    struct change_check check;
    bool borrowed;         /* fd is read from offset on with pread, and is left open */
    _Atomic uint64_t left; /* the most that may still be read; 0 at the end */
    bool run;              /* one of the job's own, which nothing else changes */
    uint64_t offset;       /* how much has been read */
    uint64_t released;     /* of a run: the bytes whose space has been given back */
    const struct attachment *attachment;
};

static struct attachment *_Atomic attachments; /* one thread adds, any may look */

void source_attach(struct attachment *attachment)
{
    attachment->other = attachments;
    attachments = attachment;
}

static const struct attachment *attachment_of(const char *path)
{
    const struct attachment *each = attachments;

    while (each && each->path != path)
        each = each->other;
    return each;
}

static bool readable(int fd, int timeout)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout) != 0;
}

static void note_read(struct file *file, struct text read)
{
    if (file->regular && !file->run) {
        change_check_add(&file->check, read);
        if (file->left == 0)
            change_check_finish(&file->check, file->fd, file->source.name, !file->encoded);
    }
    progress_add(read.size);
    file->offset += read.size;
}

static size_t read_borrowed(struct file *file, char *to, size_t size)
{
    read_exactly(file->fd, file->source.name, to, size, file->offset);
    file->left -= size;
    note_read(file, (struct text){to, size});
    return size;
}

static size_t read_fd(struct file *file, char *to, size_t room)
{
    ssize_t got;

    room = min_size(room, file->left);
    if (room == 0)
        return 0;
    if (file->borrowed)
        return read_borrowed(file, to, room);
    while ((got = file->pipe ? pipe_read(file->pipe, to, room) : read(file->fd, to, room)) < 0) {
        if (errno != EINTR && errno != EAGAIN)
            die_errno("%s: cannot read", file->source.name);
        if (!file->pipe)
            readable(file->fd, -1);
    }
    if (got == 0 && file->attachment)
        file->attachment->at_end(file->attachment->context);
    file->left = got ? file->left - (uint64_t)got : 0;
    note_read(file, (struct text){to, (size_t)got});
    if (file->run && file->offset - file->released >= MIB) {
        release_range(file->fd, file->released, file->offset / MIB * MIB);
        file->released = file->offset / MIB * MIB;
    }
    return (size_t)got;
}

static size_t read_file(struct source *source, char *to, size_t room)
{
    size_t size = min_size(source->held.size - source->taken, room);

    if (size == 0)
        return read_fd((struct file *)source, to, room);
    memcpy(to, source->held.data + source->taken, size);
    source->taken += size;
    return size;
}

static void release_file(struct source *source)
{
    struct file *file = (struct file *)source;

    if (file->pipe)
        pipe_close(file->pipe);
    else if (file->fd != STDIN_FILENO && !file->borrowed)
        close(file->fd);
}

static struct file *open_file(const char *path, bool run)
{
    struct file *file = allocate(1, sizeof *file);
    struct stat *status = &file->check.opened;

    *file = (struct file){{read_file, release_file, .name = source_name(path)},
                          .fd = -1,
                          .piped = true,
                          .left = UINT64_MAX,
                          .run = run};
    file->attachment = attachment_of(path);
    file->pipe = pipe_claim(path);
    if (file->pipe)
        return file;
    file->fd = file->attachment ? file->attachment->fd
               : is_stdin(path) ? STDIN_FILENO
                                : open(path, (run ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file->fd < 0 || fstat(file->fd, status) != 0)
        die_errno("%s", file->source.name);
    file->regular = S_ISREG(status->st_mode);
    file->piped = is_pipe(status) && !file->attachment;
    if (file->regular)
        change_check_start(&file->check, file->fd);
    else
        enlarge_pipe(file->fd);
    return file;
}

struct source *source_on_file(const char *path, bool run)
{
    return &open_file(path, run)->source;
}

bool source_file_peek(struct source *file)
{
    assert(!file->below);
    size_t got = read_fd((struct file *)file, buffer_room(&file->held, 8), 8);
    file->held.size += got;
    return got > 0;
}

void source_file_mark_encoded(struct source *file)
{
    assert(!file->below);
    ((struct file *)file)->encoded = true;
}

struct source *source_on_range(struct file_range range, const char *name)
{
    struct file *file = allocate(1, sizeof *file);

    *file = (struct file){{read_file, release_file, name},
                          range.fd,
                          .borrowed = true,
                          .left = range.end - range.start,
                          .offset = range.start};
    return &file->source;
}

static const struct file *file_under(const struct source *source)
{
    while (source->below)
        source = source->below;
    return (const struct file *)source;
}

bool source_await(const struct source *source, int millis)
{
    const struct file *file = file_under(source);

    return file->regular || !file->left || (file->pipe && pipe_is_ready(file->pipe)) ||
           readable(file->pipe ? pipe_descriptor(file->pipe) : file->fd, millis);
}

bool source_stalled(const struct source *source)
{
    return !source_await(source, 0);
}

bool source_has_given_bytes(const struct source *source)
{
    return file_under(source)->offset > 0;
}

bool source_was_empty_pipe(const struct source *source)
{
    return file_under(source)->piped && file_under(source)->offset == 0;
}

int source_plain_file(const struct source *source)
{
    const struct file *file = (const struct file *)source;
    return !source->below && file->regular ? file->fd : -1;
}

struct file_range source_range_ahead(const struct source *source)
{
    const struct file *file = (const struct file *)source;

    if (source_plain_file(source) < 0 || file->run || source->taken < source->held.size)
        return (struct file_range){.fd = -1};
    uint64_t start = file->check.offset, size = (uint64_t)file->check.opened.st_size;
    return (struct file_range){file->fd, start,
                               start + min_size(file->left, size - min_size(size, start))};
}

void source_pass_over(struct source *source, struct text read)
{
    struct file *file = (struct file *)source;

    assert(source_plain_file(source) >= 0);
    if (lseek(file->fd, (off_t)read.size, SEEK_CUR) < 0)
        die_errno("%s: cannot seek", source->name);
    file->left -= read.size;
    note_read(file, read);
    source_note_given(source, read);
}

void source_narrow(struct source *source, uint64_t start, uint64_t end)
{
    struct file *file = (struct file *)source;

    assert(source_plain_file(source) >= 0);
    if (lseek(file->fd, (off_t)start, SEEK_SET) < 0)
        die_errno("%s: cannot seek", source->name);
    source->taken = source->held.size;
    file->left = end - start;
    change_check_start(&file->check, file->fd);
}

static noreturn void refuse_directory(const char *path)
{
    struct buffer quoted = {0};

    shell_quote(&quoted, path);
    die("%s: Is a directory; name the files in it, as in %s%s*.csv", path, buffer_string(&quoted),
        path[strlen(path) - 1] == '/' ? "" : "/");
}

uint64_t source_size(const char *path)
{
    struct stat status;

    if (attachment_of(path))
        return PROGRESS_UNKNOWN;
    if ((is_stdin(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        die_errno("%s", path);
    if (S_ISDIR(status.st_mode) && !is_stdin(path))
        refuse_directory(path);
    return S_ISREG(status.st_mode) ? (uint64_t)status.st_size : PROGRESS_UNKNOWN;
}

bool source_is_file(const char *path)
{
    return !is_stdin(path) && source_size(path) != PROGRESS_UNKNOWN;
}
