/* The reader cuts a stream of bytes into blocks of whole records, which can be parsed apart. */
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

    uint64_t line;   /* of the next byte, from 1; 0 if unknown */
    uint64_t offset; /* of the next byte */
    struct buffer ahead;
    size_t taken; /* of ahead */
    bool ended;
};

/* Whole records, the last one with its line end too, at start to end of some buffer. */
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

/* Gives the end of the last block back, from offset from of its buffer on. */
void reader_unread(struct reader *reader, struct buffer *data, struct block *block, size_t from);

/* The bytes read ahead. reader_look_further adds some, unless the stream has ended. */
struct text reader_ahead(const struct reader *reader);
bool reader_look_further(struct reader *reader);

/* Passes over size of the bytes read ahead. */
void reader_skip(struct reader *reader, size_t size);

void reader_free(struct reader *reader);

#endif
