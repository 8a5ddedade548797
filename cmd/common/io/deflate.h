/* The library behind gzip: ISA-L (deflate_isal.c), or zlib where that is missing (deflate_zlib.c).
 */
#ifndef IO_DEFLATE_H
#define IO_DEFLATE_H

#include "lib/buffer.h"

struct deflater;
struct deflater *deflater_new(void);
void deflater_free(struct deflater *deflater);

/*
 * Replaces out with deflate blocks that refer to no earlier text and end on a byte, none of them
 * marked as the last, so that the results of several calls can be joined. Returns the text's
 * CRC-32.
 */
uint32_t deflate_part(struct deflater *deflater, struct text text, struct buffer *out);

/* Reads one gzip member, and then, after inflater_reset, the next. */
struct inflater;
struct inflater *inflater_new(void);
void inflater_reset(struct inflater *inflater);
void inflater_free(struct inflater *inflater);

struct inflated {
    size_t used, made; /* bytes of in, and of to */
    bool member_ended;
    const char *damage; /* or NULL */
};

struct inflated inflate_some(struct inflater *inflater, struct text in, char *to, size_t room);

#endif
