#include "io/spool.h"

#include "sys/report.h"

#include <assert.h>
#include <unistd.h>

#define WINDOW_SIZE (256 * KIB)

/* The spool's bytes from start up to the next extent's lie at offset in the file. */
struct extent {
    uint64_t start, offset;
};

struct spill spill_with(const char *tmpdir, size_t budget)
{
    return (struct spill){.tmpdir = tmpdir, .budget = max_size(budget, 64 * KIB)};
}

struct sink spill_file_open(const char *tmpdir)
{
    struct sink file = sink_on_fd(temp_spill_file(tmpdir), tmpdir);

    file.temporary = true;
    return file;
}

static void write_out(struct spool *spool)
{
    struct spill *spill = spool->spill;
    struct sink *file = &spill->file;

    if (!file->name)
        *file = spill_file_open(spill->tmpdir);
    spill->users += spool->spilled == 0;
    *BUFFER_PUSH(&spool->extents, struct extent) =
        (struct extent){spool->spilled, file->written + file->pending.size};
    sink_write(file, buffer_text(&spool->tail));
    spool->spilled += spool->tail.size;
}

void spill_release(struct spill *spill)
{
    for (size_t i = 0; i < BUFFER_COUNT(&spill->spools, struct spool *); i++) {
        struct spool *spool = BUFFER_ITEMS(&spill->spools, struct spool *)[i];
        if (spool->tail.size)
            write_out(spool);
        buffer_free(&spool->tail);
    }
    if (spill->file.name)
        sink_flush(&spill->file);
    spill->spools.size = spill->held = 0;
}

void spool_make_room(struct spool *spool, size_t size)
{
    struct spill *spill = spool->spill;

    /* Growing may copy, so for a moment the old and the new memory both count. */
    if (spill->held + spool->tail.capacity / 2 * 3 + size > spill->budget)
        spill_release(spill);
    if (spool->tail.capacity == 0) {
        spool->place = BUFFER_COUNT(&spill->spools, struct spool *);
        *BUFFER_PUSH(&spill->spools, struct spool *) = spool;
        spill->held += PADDING;
    }
    spill->held -= spool->tail.capacity;
    buffer_room(&spool->tail, size);
    spill->held += spool->tail.capacity;
}

void spool_clear(struct spool *spool)
{
    struct spill *spill = spool->spill;

    spool->tail.size = 0;
    if (spool->spilled == 0)
        return;
    spool->spilled = 0;
    buffer_free(&spool->extents);
    if (--spill->users == 0) {
        if (ftruncate(spill->file.fd, 0) != 0 || lseek(spill->file.fd, 0, SEEK_SET) != 0)
            die_errno("%s: cannot empty a temporary file", spill->tmpdir);
        spill->file.written = 0;
    }
}

void spool_free(struct spool *spool)
{
    struct spill *spill = spool->spill;

    spool_clear(spool);
    if (spool->tail.capacity == 0)
        return;
    struct spool **spools = BUFFER_ITEMS(&spill->spools, struct spool *);
    assert(spools[spool->place] == spool); /* it has not moved */
    spill->spools.size -= sizeof(struct spool *);
    spools[spool->place] = spools[BUFFER_COUNT(&spill->spools, struct spool *)];
    spools[spool->place]->place = spool->place;
    spill->held -= spool->tail.capacity + PADDING;
    buffer_free(&spool->tail);
}

void spill_free(struct spill *spill)
{
    assert(spill->users == 0 && spill->spools.size == 0);
    if (spill->file.name)
        sink_close(&spill->file);
    buffer_free(&spill->spools);
    *spill = spill_with(spill->tmpdir, spill->budget);
}

static const struct extent *extent_at(const struct spool *spool, uint64_t offset, uint64_t *end)
{
    const struct extent *extents = BUFFER_ITEMS(&spool->extents, struct extent);
    size_t count = BUFFER_COUNT(&spool->extents, struct extent), low = 0;

    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (extents[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    *end = low + 1 < count ? extents[low + 1].start : spool->spilled;
    return &extents[low];
}

const char *spool_read_spilled(struct spool_reader *reader, size_t size)
{
    const struct sink *file = &reader->spool->spill->file;
    uint64_t offset = reader->offset, end;

    if (offset < reader->window_start ||
        offset + size > reader->window_start + reader->window.size) {
        const struct extent *extent = extent_at(reader->spool, offset, &end);
        size_t wanted = min_size(max_size(size, WINDOW_SIZE), end - offset);
        buffer_reset(&reader->window, WINDOW_SIZE);
        read_exactly(file->fd, file->name, buffer_extend(&reader->window, wanted), wanted,
                     extent->offset + offset - extent->start);
        reader->window_start = offset;
    }
    return reader->window.data + (offset - reader->window_start);
}
