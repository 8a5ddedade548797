#include "io/deflate.h"
#include "sys/report.h"

#ifndef WITH_ISAL
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { LEVEL = 4, MEMORY_LEVEL = 8, GZIP_WRAPPER = 16, FLUSH_SIZE = 16 };

struct deflater {
    z_stream stream;
};

struct inflater {
    z_stream stream;
};

struct deflater *deflater_new(void)
{
    struct deflater *deflater = allocate(1, sizeof *deflater);

    if (deflateInit2(&deflater->stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return deflater;
}

void deflater_free(struct deflater *deflater)
{
    deflateEnd(&deflater->stream);
    free(deflater);
}

uint32_t deflate_part(struct deflater *deflater, struct text text, struct buffer *out)
{
    z_stream *stream = &deflater->stream;

    deflateReset(stream);
    out->size = 0;
    stream->next_in = (const Bytef *)text.data;
    stream->avail_in = (uInt)text.size;
    stream->avail_out = (uInt)deflateBound(stream, text.size) + FLUSH_SIZE;
    stream->next_out = (Bytef *)buffer_room(out, stream->avail_out);
    deflate(stream, Z_SYNC_FLUSH);
    out->size = stream->total_out;
    return (uint32_t)crc32(0, (const Bytef *)text.data, (uInt)text.size);
}

struct inflater *inflater_new(void)
{
    struct inflater *inflater = allocate(1, sizeof *inflater);

    if (inflateInit2(&inflater->stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        out_of_memory();
    return inflater;
}

void inflater_reset(struct inflater *inflater)
{
    inflateReset(&inflater->stream);
}

void inflater_free(struct inflater *inflater)
{
    inflateEnd(&inflater->stream);
    free(inflater);
}

struct inflated inflate_some(struct inflater *inflater, struct text in, char *to, size_t room)
{
    z_stream *stream = &inflater->stream;

    stream->next_in = (const Bytef *)in.data;
    stream->avail_in = (uInt)in.size;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)room;
    int result = inflate(stream, Z_NO_FLUSH);
    bool good = result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR;
    return (struct inflated){in.size - stream->avail_in, room - stream->avail_out,
                             result == Z_STREAM_END,
                             good          ? NULL
                             : stream->msg ? stream->msg
                                           : zError(result)};
}
#endif
