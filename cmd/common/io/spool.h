/*
 * A spool holds whatever grows with a group: bytes that are appended, then read any number of
 * times. The spools of one spill share a budget of memory, and a temporary file for the excess.
 */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "io/sink.h"

#include <assert.h>

struct spill {
    const char *tmpdir;
    size_t budget;

    size_t held;
    struct buffer spools; /* of struct spool *: those that hold memory */
    struct sink file;
    size_t users; /* spools with bytes in the file */
};

/* Set spill; the rest starts as zeros. A spool must not move while it is in use. */
struct spool {
    struct spill *spill;
    uint64_t spilled;      /* the first so many bytes are in the file */
    struct buffer extents; /* where */
    struct buffer tail;    /* the rest */
    size_t place;          /* in spill->spools, while tail holds memory */
};

struct spill spill_with(const char *tmpdir, size_t budget);

/* A temporary file that goes when it is closed. Flush it before reading from its fd. */
struct sink spill_file_open(const char *tmpdir);

void spool_make_room(struct spool *spool, size_t size);

INLINE void *spool_extend(struct spool *spool, size_t size)
{
    if (UNLIKELY(spool->tail.size + size >= spool->tail.capacity))
        spool_make_room(spool, size);
    return buffer_extend(&spool->tail, size);
}

INLINE uint64_t spool_size(const struct spool *spool)
{
    return spool->spilled + spool->tail.size;
}

/* Adds padded text with its size before it, for spool_read_text. */
INLINE void spool_add_text(struct spool *spool, struct text text)
{
    uint32_t size = (uint32_t)text.size;
    char *room = spool_extend(spool, sizeof size + size);

    memcpy(room, &size, sizeof size);
    copy_padded(room + sizeof size, text);
}

/* Both leave it empty. spool_clear keeps its memory; after spool_free it may move or go. */
void spool_clear(struct spool *spool);
void spool_free(struct spool *spool);

/* Gives back the memory of all spools, writing out what they hold. Empty ones may then move. */
void spill_release(struct spill *spill);

/* Closes the file. Call spool_free on each of its spools first. */
void spill_free(struct spill *spill);

/* Set spool, and offset at will. A read must not span two additions. */
struct spool_reader {
    const struct spool *spool;
    uint64_t offset;
    struct buffer window;
    uint64_t window_start;
};

INLINE void spool_rewind(struct spool_reader *reader, const struct spool *spool)
{
    reader->spool = spool;
    reader->offset = reader->window.size = 0;
}

const char *spool_read_spilled(struct spool_reader *reader, size_t size);

/* The result is padded, and good until the next read, or the next addition to any spool. */
INLINE const char *spool_read(struct spool_reader *reader, size_t size)
{
    const struct spool *spool = reader->spool;
    assert(reader->offset + size <= spool_size(spool));
    const char *bytes = reader->offset < spool->spilled
                            ? spool_read_spilled(reader, size)
                            : buffer_text(&spool->tail).data + (reader->offset - spool->spilled);
    reader->offset += size;
    return bytes;
}

INLINE bool spool_read_text(struct spool_reader *reader, struct text *text)
{
    uint32_t size;

    if (reader->offset == spool_size(reader->spool))
        return false;
    memcpy(&size, spool_read(reader, sizeof size), sizeof size);
    *text = (struct text){spool_read(reader, size), size};
    return true;
}

#endif
