/* The reader cuts a stream of bytes into blocks of whole records, which parse independently. */
#ifndef LIB_READER_H
#define LIB_READER_H

#include "lib/buffer.h"
#include "lib/scan.h"

struct reader {
    /* Returns 0 at the end. Does not return on failure. */
    size_t (*read)(void *context, char *to, size_t room);
    /* Optional: whether a read would wait now, in which case a short block is delivered. */
    bool (*stalled)(void *context);
    void *context;
    const char *name;
    struct dialect dialect;

    uint64_t line;       /* the line number of the next byte, from 1; 0 if unknown */
    uint64_t offset;     /* of the next byte */
    struct buffer ahead; /* bytes that have been read but are in no block yet */
    size_t taken;        /* how many at the start of ahead have been consumed since */
    bool ended;
};

/* Offsets start to end of a buffer, which hold whole records, each with its line end. */
struct block {
    size_t start, end;
    const char *name;
    struct dialect dialect;
    uint64_t line, offset;
};

/*
 * Appends a block of about target bytes to data; an empty one at the end of the stream. After a
 * fault, block->line is the line at fault.
 */
enum fault reader_next(struct reader *reader, struct scan *scan, struct buffer *data, size_t target,
                       struct block *block);

/*
 * The same for the stream's next bytes, which the caller has read itself, perhaps on several
 * threads. They lie in data from offset from on, and census is theirs. What was read ahead goes
 * into the room before them. The block is empty if no record ends in them.
 */
void reader_adopt(struct reader *reader, struct scan *scan, struct buffer *data, size_t from,
                  struct census census, struct block *block);

/* Cuts the latest block short at offset from of data. The next block begins with the rest. */
void reader_unread(struct reader *reader, struct buffer *data, struct block *block, size_t from);

/* The bytes read ahead. reader_look_further adds some, unless the stream has ended. */
struct text reader_ahead(const struct reader *reader);
bool reader_look_further(struct reader *reader);

/* Passes over size of the bytes read ahead. */
void reader_skip(struct reader *reader, size_t size);

void reader_free(struct reader *reader);

#endif
