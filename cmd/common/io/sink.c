#include "io/sink.h"

#include "io/compress.h"
#include "sys/failure_line.h"
#include "sys/progress.h"
#include "sys/report.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct sink sink_on_fd(int fd, const char *name)
{
    return (struct sink){.fd = fd,
                         .name = name,
                         .line_end = {"\n", 1},
                         .full = fd < 0 ? SIZE_MAX : SINK_BUFFER_SIZE};
}

struct sink sink_in_memory(void)
{
    return sink_on_fd(-1, "memory");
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

/* Starts writing -o to the disk as it grows, so that little is left for the fsync at the end. */
static void start_write_back(struct sink *sink)
{
#ifdef SYNC_FILE_RANGE_WRITE
    uint64_t size = (sink->written - sink->written_back) / (8 * MIB) * (8 * MIB);
    if (sink->replacement.destination && size)
        sync_file_range(sink->fd, (off_t)sink->written_back, (off_t)size, SYNC_FILE_RANGE_WRITE);
    sink->written_back += size;
#else
    (void)sink;
#endif
}

/*
 * With cut, a write ends at the next multiple of SINK_BUFFER_SIZE. Linux caches a file in pieces as
 * large as the writes that made it, and runs are written in that size, so the output can reuse the
 * very pieces that a merge's runs give up.
 */
static size_t write_size(uint64_t offset, size_t left, bool cut)
{
    return cut ? min_size(left, SINK_BUFFER_SIZE - offset % SINK_BUFFER_SIZE) : left;
}

/*
 * Other processes may write to the same file, and must not come between the parts of the text.
 * One write to a file is atomic. So is a seek, which can claim the place for several.
 */
static void write_parts(struct sink *sink, struct text text)
{
    bool cut = text.size > 2 * SINK_BUFFER_SIZE && sink->sharing != SHARED_APPENDING;
    off_t end =
        cut && sink->sharing == SHARED_OFFSET ? lseek(sink->fd, (off_t)text.size, SEEK_CUR) : -1;

    while (text.size) {
        size_t size = write_size(sink->written, text.size, cut);
        ssize_t put = end < 0 ? write(sink->fd, text.data, size)
                              : pwrite(sink->fd, text.data, size, end - (off_t)text.size);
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
}

static void write_to_shared_pipe(struct sink *sink, struct text text)
{
    bool has_records = !sink->holds_names && !sink->compressor;

    lock_pipe(sink->fd, true);
    if (has_records)
        failure_line_before_write(sink->fd);
    write_parts(sink, text);
    if (has_records)
        failure_line_after_write(text);
    lock_pipe(sink->fd, false);
}

static void write_all(struct sink *sink, struct text text)
{
    if (text.size == 0)
        return;
    if (sink->sharing == SHARED_PIPE) {
        write_to_shared_pipe(sink, text);
        return;
    }
    if (!sink->temporary && text.size >= SINK_BUFFER_SIZE / 2)
        reserve_space(sink->fd, text.size);
    if (sink->terminal)
        progress_give_way();
    write_parts(sink, text);
    start_write_back(sink);
}

static void pass_on(struct sink *sink, struct text text)
{
    if (sink->preface && text.size) {
        struct buffer before = {0};
        sink->preface(sink->preface_context, text, &before);
        sink->preface = NULL;
        pass_on(sink, buffer_text(&before));
        buffer_free(&before);
    }
    while (sink->compressor && text.size) {
        struct text part = {text.data, min_size(text.size, MIB)};
        write_all(sink, compressor_add(sink->compressor, part, false));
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

    if (sink->drain) {
        sink->drain(sink->drain_context);
        return;
    }
    if (!sink->temporary || sink->compressor || sink->preface ||
        pending->size > 2 * SINK_BUFFER_SIZE) {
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
    if (sink->compressor) {
        write_all(sink, compressor_add(sink->compressor, text_of(""), true));
        compressor_free(sink->compressor);
        sink->compressor = NULL;
    }
    if (sink->sharing == SHARED_PIPE)
        failure_line_cancel();
    if (sink->replacement.destination)
        replacement_finish(&sink->replacement, sink->fd, sink->name);
    else if (close(sink->fd) != 0)
        refuse_write(sink);
}

void print_name(const char *name, bool nul)
{
    struct sink out = sink_on_fd(STDOUT_FILENO, "standard output");

    progress_erase();
    buffer_format(&out.pending, "%s%c", name, nul ? '\0' : '\n');
    sink_flush(&out);
    buffer_free(&out.pending);
}
