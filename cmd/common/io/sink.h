/* The one output path: buffered, perhaps compressed, and checked at every write and at close. */
#ifndef IO_SINK_H
#define IO_SINK_H

#include "sys/bytes.h"
#include "sys/fd.h"
#include "sys/padding.h"
#include "sys/replace.h"

#include <assert.h>

#define SINK_BUFFER_SIZE (256 * KIB)

/* One or two bytes, held so that a record can be ended by one fixed move. */
struct line_end {
    char bytes[2];
    size_t size;
};

/* What other processes may do to a sink's file, which decides how its records are kept whole. */
enum sharing {
    SHARED_NOT,
    SHARED_PIPE,      /* writers take turns by a lock */
    SHARED_APPENDING, /* O_APPEND, or a device: each text goes in one write */
    SHARED_OFFSET,    /* one open file, as from xargs -P > FILE: a seek claims the place */
};

struct sink {
    int fd; /* -1: everything stays in pending */
    const char *name;
    struct buffer pending;
    struct line_end line_end;
    struct compressor *compressor;
    uint64_t written;

    size_t full;                  /* pending is passed on once a record ends beyond this size */
    void (*drain)(void *context); /* in memory: optional, what passes it on */
    void *drain_context;

    bool reader_may_leave; /* a closed pipe then drops the rest, and does not end the tool */
    bool temporary;        /* it is soon read and released; a failed write names -T */
    bool terminal;
    enum sharing sharing;
    bool holds_names; /* not records, so no line is added after a failure */

    /* Optional: is shown the first bytes to be written, and may add some to go before them. */
    void (*preface)(const void *context, struct text first, struct buffer *before);
    const void *preface_context;

    /* For -o. */
    struct replacement replacement;
    uint64_t written_back; /* the bytes that the kernel has been asked to put on the disk */
};

struct sink sink_on_fd(int fd, const char *name);
struct sink sink_in_memory(void);

void sink_write(struct sink *sink, struct text text);
void sink_flush(struct sink *sink);

/*
 * For sink_end_record: writes a full buffer. A temporary file gets whole multiples of
 * SINK_BUFFER_SIZE, which are cheapest for the kernel to cache.
 */
void sink_spill(struct sink *sink);
void sink_close(struct sink *sink);

/*
 * Copies a padded record to room that is padded too, and returns its end. Sizes often lie on both
 * sides of 64, so up to 128 bytes are copied with no branch to mispredict.
 */
INLINE char *copy_record(char *out, struct text record)
{
    size_t tail = max_size(record.size, 64) - 64;

    assert(is_padded(record));
    copy_64(out, record.data);
    for (size_t at = 64; at < tail; at += 64)
        copy_64(out + at, record.data + at);
    copy_64(out + tail, record.data + tail);
    return out + record.size;
}

INLINE char *end_line(char *out, struct line_end line_end)
{
    memcpy(out, line_end.bytes, sizeof line_end.bytes);
    return out + line_end.size;
}

INLINE void buffer_add_record(struct buffer *buffer, struct text record, struct line_end line_end)
{
    char *room = buffer_room(buffer, record.size + sizeof line_end.bytes);
    buffer_end_at(buffer, end_line(copy_record(room, record), line_end));
}

/* How much may be added to pending before it must grow or be written. */
INLINE size_t sink_room(const struct sink *sink)
{
    size_t most = min_size(sink->pending.capacity, sink->full);
    return most - min_size(most, sink->pending.size);
}

/* Ends the record whose fields were added to pending. */
INLINE void sink_end_record(struct sink *sink)
{
    buffer_end_at(&sink->pending, end_line(buffer_room(&sink->pending, 2), sink->line_end));
    if (UNLIKELY(sink->pending.size >= sink->full))
        sink_spill(sink);
}

/* Takes a padded record. */
INLINE void sink_record(struct sink *sink, struct text record)
{
    if (UNLIKELY(record.size > SINK_BUFFER_SIZE) && !sink->sharing)
        sink_write(sink, record);
    else
        buffer_end_at(&sink->pending,
                      copy_record(buffer_room(&sink->pending, record.size), record));
    sink_end_record(sink);
}

/* Prints a file's name at once, for xargs. */
void print_name(const char *name, bool nul);

#endif
