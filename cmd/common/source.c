#include "common/source.h"

#include "common/descriptor.h"
#include "common/report.h"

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
    bool regular;
    uint64_t left;
    bool run;
    uint64_t offset, released; /* of a run */
    const struct attachment *attachment;
};

struct signature {
    struct text magic;
    struct source *(*layer)(struct source *); /* NULL if it cannot be read */
    size_t memory;
    const char *complaint;
};

/* clang-format off */
static const struct signature signatures[] = {
    {{"\x1f\x8b", 2}, gunzip_layer, 128 * KIB, NULL},
    {{"\x28\xb5\x2f\xfd", 4}, unzstd_layer, 9 * MIB, NULL}, /* the window of zstd -19 */
    {{"\x50\x2a\x4d\x18", 4}, unzstd_layer, 9 * MIB, NULL}, /* as pzstd writes it */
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

static size_t read_fd(struct file *file, char *to, size_t room)
{
    ssize_t got;

    while ((got = read(file->fd, to, min_size(room, file->left))) < 0) {
        if (errno != EINTR && errno != EAGAIN)
            die_errno("%s: cannot read", file->source.name);
        readable(file->fd, -1);
    }
    if (got == 0 && file->left && file->attachment)
        file->attachment->at_end(file->attachment->context);
    file->left = got ? file->left - (uint64_t)got : 0;
    progress_add((uint64_t)got);
    file->offset += (uint64_t)got;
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
    if (((struct file *)source)->fd != STDIN_FILENO)
        close(((struct file *)source)->fd);
}

static struct file *open_file(const char *path, bool run)
{
    struct file *file = allocate(1, sizeof *file);

    struct stat status;

    file->source = (struct source){read_file, release_file, .name = source_name(path)};
    file->attachment = attachment_of(path);
    file->fd = file->attachment ? file->attachment->fd
               : is_stdin(path) ? STDIN_FILENO
                                : open(path, (run ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        die_errno("%s", file->source.name);
    file->regular = S_ISREG(status.st_mode);
    file->left = UINT64_MAX;
    file->run = run;
    if (S_ISFIFO(status.st_mode))
        enlarge_pipe(file->fd);
    return file;
}

/* Waits for a further byte only while the ones so far match, since the input may be live. */
static const struct signature *sniff(struct file *file)
{
    struct buffer *held = &file->source.held;

    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        struct text magic = signatures[i].magic;
        while (held->size < magic.size && file->left &&
               memcmp(buffer_text(held).data, magic.data, held->size) == 0)
            held->size += read_fd(file, buffer_room(held, 8), 8);
        if (held->size >= magic.size && memcmp(buffer_text(held).data, magic.data, magic.size) == 0)
            return &signatures[i];
    }
    return NULL;
}

struct source *source_open(const char *path, const char *encoding, bool run)
{
    struct file *file = open_file(path, run);
    const struct signature *signature = sniff(file);

    if (signature && !signature->layer)
        die("%s: this is %s", file->source.name, signature->complaint);
    struct source *source = signature ? signature->layer(&file->source) : &file->source;
    return encoding ? recode_layer(source, encoding) : source;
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

bool source_stalled(const struct source *source)
{
    while (source->below)
        source = source->below;
    const struct file *file = (const struct file *)source;
    return !file->regular && file->left && !readable(file->fd, 0);
}

int source_plain_file(const struct source *source)
{
    const struct file *file = (const struct file *)source;
    return !source->below && file->regular ? file->fd : -1;
}

void source_narrow(struct source *source, uint64_t start, uint64_t end)
{
    struct file *file = (struct file *)source;

    if (lseek(file->fd, (off_t)start, SEEK_SET) < 0)
        die_errno("%s: cannot seek", source->name);
    source->taken = source->held.size;
    file->left = end - start;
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

bool source_is_file(const char *path)
{
    return !is_stdin(path) && source_size(path) != PROGRESS_UNKNOWN;
}

size_t source_unpacking_memory(const char *path)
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
    size_t got = layer->below->read(layer->below, buffer_room(held, room), room);
    held->size += got;
    return got > 0;
}
