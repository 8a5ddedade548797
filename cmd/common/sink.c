#include "common/sink.h"

#include "common/pack.h"
#include "common/report.h"
#include "common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct sink sink_on_fd(int fd, const char *name)
{
    return (struct sink){.fd = fd, .name = name, .line_end = {"\n", 1}};
}

struct sink sink_in_memory(void)
{
    return sink_on_fd(-1, "memory");
}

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

static noreturn void refuse_write(const struct sink *sink)
{
    if (errno == EPIPE)
        cleanup_and_raise(SIGPIPE);
    if (sink->temporary)
        die("%s: cannot write: %s; make room, or choose another place with -T", sink->name,
            strerror(errno));
    die_errno("%s: cannot write", sink->name);
}

/* Most of the file is then on the disk before the fsync at close. */
static void start_write_back(struct sink *sink)
{
#ifdef SYNC_FILE_RANGE_WRITE
    uint64_t size = (sink->written - sink->written_back) / (8 * MIB) * (8 * MIB);
    if (sink->destination && size)
        sync_file_range(sink->fd, (off_t)sink->written_back, (off_t)size, SYNC_FILE_RANGE_WRITE);
    sink->written_back += size;
#else
    (void)sink;
#endif
}

/*
 * Linux caches a file in pieces as large as the writes that made it. With all of one size, the
 * memory that a run gives up as it is merged is what the output takes next.
 */
static void write_all(struct sink *sink, struct text text)
{
    if (!sink->temporary && text.size >= SINK_BUFFER_SIZE / 2)
        reserve_space(sink->fd, text.size);
    if (sink->terminal && text.size)
        progress_stop();
    while (text.size) {
        size_t step = SINK_BUFFER_SIZE - sink->written % SINK_BUFFER_SIZE;
        ssize_t put = write(sink->fd, text.data, min_size(text.size, step));
        if (put >= 0) {
            sink->written += (uint64_t)put;
            text = text_from(text, (size_t)put);
        } else if (errno == EPIPE && sink->reader_may_leave) {
            return;
        } else if (errno == EAGAIN || errno == EINTR) {
            poll(&(struct pollfd){sink->fd, POLLOUT, 0}, 1, -1);
        } else {
            refuse_write(sink);
        }
    }
    start_write_back(sink);
}

static void pass_on(struct sink *sink, struct text text)
{
    while (sink->packer && text.size) {
        struct text part = {text.data, min_size(text.size, MIB)};
        write_all(sink, packer_add(sink->packer, part, false));
        text = text_from(text, part.size);
    }
    write_all(sink, text);
}

void sink_flush(struct sink *sink)
{
    pass_on(sink, buffer_text(&sink->pending));
    buffer_reset(&sink->pending, MIB);
}

void sink_spill(struct sink *sink)
{
    struct buffer *pending = &sink->pending;
    size_t kept = (sink->written + pending->size) % SINK_BUFFER_SIZE;

    if (sink->packer || pending->size > 2 * SINK_BUFFER_SIZE) {
        sink_flush(sink);
        return;
    }
    write_all(sink, (struct text){pending->data, pending->size - kept});
    memmove(pending->data, pending->data + pending->size - kept, kept);
    pending->size = kept;
}

void sink_write(struct sink *sink, struct text text)
{
    if (sink->fd < 0 || (text.size < 32 * KIB && sink->pending.size < SINK_BUFFER_SIZE)) {
        buffer_add(&sink->pending, text);
        return;
    }
    sink_flush(sink);
    pass_on(sink, text);
}

void sink_close(struct sink *sink)
{
    sink_flush(sink);
    buffer_free(&sink->pending);
    if (sink->packer) {
        write_all(sink, packer_add(sink->packer, text_of(""), true));
        packer_free(sink->packer);
        sink->packer = NULL;
    }
    if (sink->destination && fsync(sink->fd) != 0 && errno != EINVAL)
        refuse_write(sink);
    if (sink->destination && !sink->temp)
        sink->temp = temp_give_name(sink->destination, sink->fd);
    if (close(sink->fd) != 0)
        refuse_write(sink);
    if (sink->destination) {
        temp_replace(sink->temp, sink->destination);
        sync_directory_of(sink->destination);
        free(sink->destination);
        sink->destination = NULL;
    }
}

void print_name(const char *name, bool nul)
{
    struct sink out = sink_on_fd(STDOUT_FILENO, "standard output");

    progress_erase();
    buffer_format(&out.pending, "%s%c", name, nul ? '\0' : '\n');
    sink_flush(&out);
    buffer_free(&out.pending);
}
