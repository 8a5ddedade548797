#include "io/source.h"

#include "io/change_check.h"
#include "io/pipes.h"
#include "sys/fd.h"
#include "sys/report.h"
#include "sys/tempfile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char stdin_name[] = "stdin";

struct file {
    struct source source;
    int fd;
    struct pipe_input *pipe; /* in place of fd, for one of several pipes */
    bool regular, piped;
    bool encoded; /* compressed or to be converted, so its last byte need be no line end */
    struct change_check check;
    bool borrowed; /* fd is read from offset on with pread, and is left open */
    uint64_t left;
    bool run;
    uint64_t offset;   /* how much has been read */
    uint64_t released; /* of a run */
    const struct attachment *attachment;
};

struct signature {
    struct text magic;
    struct source *(*layer)(struct source *); /* NULL if it cannot be read */
    size_t memory;
    const char *complaint;
    char free_bits; /* of the first byte */
};

/* clang-format off */
static const struct signature signatures[] = {
    {{"\x1f\x8b", 2}, gunzip_layer, 128 * KIB, NULL},
    {{"\x28\xb5\x2f\xfd", 4}, unzstd_layer, 9 * MIB, NULL}, /* the window of zstd -19 */
    {{"\x50\x2a\x4d\x18", 4}, unzstd_layer, 9 * MIB, NULL, 0x0f}, /* a skippable frame */
    {{"PK\x03\x04", 4}, NULL, 0, "a zip archive or a workbook; unzip it, or save it as CSV"},
    {{"\xd0\xcf\x11\xe0", 4}, NULL, 0, "a workbook; save it as CSV"},
    {{"PAR1\x15", 5}, NULL, 0, "a Parquet file; export it as CSV"},
    {{"\xfd" "7zXZ", 5}, NULL, 0, "packed with xz; pipe it through xz -dc"},
    {{"BZh91AY&", 8}, NULL, 0, "packed with bzip2; pipe it through bzip2 -dc"},
};
/* clang-format on */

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

static bool begins_like(struct text bytes, const struct signature *signature)
{
    size_t size = min_size(bytes.size, signature->magic.size);

    return size == 0 || ((bytes.data[0] & ~signature->free_bits) == signature->magic.data[0] &&
                         memcmp(bytes.data + 1, signature->magic.data + 1, size - 1) == 0);
}

/* Waits for a further byte only while the ones so far match, since the input may be live. */
static const struct signature *sniff(struct file *file)
{
    struct buffer *held = &file->source.held;

    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t size = signatures[i].magic.size;
        while (held->size < size && file->left && begins_like(buffer_text(held), &signatures[i]))
            held->size += read_fd(file, buffer_room(held, 8), 8);
        if (held->size >= size && begins_like(buffer_text(held), &signatures[i]))
            return &signatures[i];
    }
    return NULL;
}

bool has_signature(struct text start)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (start.size >= signatures[i].magic.size && begins_like(start, &signatures[i]))
            return true;
    return false;
}

struct source *source_open(const char *path, const char *encoding, bool run)
{
    struct file *file = open_file(path, run);
    const struct signature *signature = sniff(file);

    if (signature && !signature->layer)
        die("%s: this is %s", file->source.name, signature->complaint);
    if (file->offset == 0 && (has_ending(path, ".gz") || has_ending(path, ".zst")))
        die("%s: the compressed file has no bytes at all; get a whole copy", path);
    file->encoded = signature || encoding;
    struct source *source = signature ? signature->layer(&file->source) : &file->source;
    return encoding ? recode_layer(source, encoding) : source;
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

void source_close(struct source *source)
{
    while (source) {
        struct source *below = source->below;
        source->release(source);
        buffer_free(&source->held);
        free(source);
        source = below;
    }
}

static void note_given(struct source *source, struct text read)
{
    size_t size = min_size(read.size, sizeof source->tail), kept = sizeof source->tail - size;

    memmove(source->tail, source->tail + size, kept);
    memcpy(source->tail + kept, read.data + read.size - size, size);
    if (source->tap)
        source->tap(source->tap_context, read);
}

size_t source_read(struct source *source, char *to, size_t room)
{
    size_t size = 0;

    /* After the failure line it reads on, since that line counts only as the last one. */
    for (bool failed = true; failed && size < room;) {
        size_t got = source->read(source, to + size, room - size);
        note_given(source, (struct text){to + size, got});
        size += got;
        failed = memcmp(source->tail, FAILURE_LINE, sizeof source->tail) == 0;
        if (failed && got == 0)
            die("%s: the command that wrote this input failed, so it is incomplete", source->name);
    }
    return size;
}

static const struct file *file_under(const struct source *source)
{
    while (source->below)
        source = source->below;
    return (const struct file *)source;
}

bool source_stalled(const struct source *source)
{
    const struct file *file = file_under(source);

    return !file->regular && file->left &&
           !(file->pipe ? pipe_is_ready(file->pipe) : readable(file->fd, 0));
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

    if (lseek(file->fd, (off_t)read.size, SEEK_CUR) < 0)
        die_errno("%s: cannot seek", source->name);
    file->left -= read.size;
    note_read(file, read);
    note_given(source, read);
}

void source_narrow(struct source *source, uint64_t start, uint64_t end)
{
    struct file *file = (struct file *)source;

    if (lseek(file->fd, (off_t)start, SEEK_SET) < 0)
        die_errno("%s: cannot seek", source->name);
    source->taken = source->held.size;
    file->left = end - start;
    change_check_start(&file->check, file->fd);
}

uint64_t source_size(const char *path)
{
    struct stat status;

    if (attachment_of(path))
        return PROGRESS_UNKNOWN;
    if ((is_stdin(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        die_errno("%s", path);
    return S_ISREG(status.st_mode) ? (uint64_t)status.st_size : PROGRESS_UNKNOWN;
}

bool input_is_file(const char *path, const char *file)
{
    struct stat status;

    return file && stat(file, &status) == 0 && input_has_status(path, &status);
}

bool input_has_status(const char *path, const struct stat *other)
{
    struct stat status;

    return S_ISREG(other->st_mode) &&
           (is_stdin(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           status.st_dev == other->st_dev && status.st_ino == other->st_ino;
}

bool source_is_file(const char *path)
{
    return !is_stdin(path) && source_size(path) != PROGRESS_UNKNOWN;
}

size_t source_decompression_memory(const char *path)
{
    if (!source_is_file(path))
        return 0; /* looking would use the bytes up */
    struct file *file = open_file(path, false);
    const struct signature *signature = sniff(file);
    source_close(&file->source);
    return signature ? signature->memory : 0;
}

void *source_layer(struct source *below, size_t size)
{
    struct source *layer = allocate(1, size);

    layer->name = below->name;
    layer->below = below;
    return layer;
}

bool source_refill(struct source *layer)
{
    struct buffer *held = &layer->held;
    const size_t room = 32 * KIB;

    held->size -= layer->taken;
    if (held->size)
        memmove(held->data, held->data + layer->taken, held->size);
    layer->taken = 0;
    size_t got = source_read(layer->below, buffer_room(held, room), room);
    held->size += got;
    return got > 0;
}
