/* The layers that read gzip and zstd. Either may have several members, one after another. */
#include "common/report.h"
#include "common/source.h"

#include <zlib.h>
#include <zstd.h>

struct unpacker {
    struct source source;
    /* Unpacks some of what is held, and returns how much it wrote. */
    size_t (*step)(struct unpacker *, char *to, size_t room);
    bool in_member;
    z_stream gzip;
    ZSTD_DCtx *zstd;
};

static size_t read_unpacked(struct source *source, char *to, size_t room)
{
    struct unpacker *unpacker = (struct unpacker *)source;

    for (;;) {
        bool has_input = source->taken < source->held.size;
        size_t got = has_input || unpacker->in_member ? unpacker->step(unpacker, to, room) : 0;
        if (got)
            return got;
        if (source->taken < source->held.size || source_refill(source))
            continue;
        if (unpacker->in_member)
            die("%s: the compressed data is truncated; get a whole copy", source->name);
        return 0;
    }
}

static noreturn void refuse_damaged(const struct source *source, const char *cause)
{
    die("%s: the compressed data is damaged (%s); get a good copy", source->name, cause);
}

static size_t step_gzip(struct unpacker *unpacker, char *to, size_t room)
{
    struct source *source = &unpacker->source;
    z_stream *stream = &unpacker->gzip;

    /* Tapes and dd pad a file with zeros, which gzip(1) passes over too. */
    while (!unpacker->in_member && source->held.data[source->taken] == 0)
        if (++source->taken == source->held.size)
            return 0;
    stream->next_in = (Bytef *)source->held.data + source->taken;
    stream->avail_in = (uInt)(source->held.size - source->taken);
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)min_size(room, MIB);
    int result = inflate(stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        refuse_damaged(source, stream->msg ? stream->msg : zError(result));
    source->taken = source->held.size - stream->avail_in;
    unpacker->in_member = result != Z_STREAM_END;
    size_t got = (size_t)((char *)stream->next_out - to);
    if (result == Z_STREAM_END)
        inflateReset(stream);
    return got;
}

static size_t step_zstd(struct unpacker *unpacker, char *to, size_t room)
{
    struct source *source = &unpacker->source;
    ZSTD_inBuffer in = {source->held.data, source->held.size, source->taken};
    ZSTD_outBuffer out = {.size = room};

    out.dst = to;
    size_t result = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_isError(result))
        refuse_damaged(source, ZSTD_getErrorName(result));
    source->taken = in.pos;
    unpacker->in_member = result != 0;
    return out.pos;
}

static void release_unpacker(struct source *source)
{
    struct unpacker *unpacker = (struct unpacker *)source;

    if (unpacker->zstd)
        ZSTD_freeDCtx(unpacker->zstd);
    else
        inflateEnd(&unpacker->gzip);
}

static struct unpacker *unpacker_new(struct source *below)
{
    struct unpacker *unpacker = source_layer(below, sizeof *unpacker);

    unpacker->source.read = read_unpacked;
    unpacker->source.release = release_unpacker;
    return unpacker;
}

struct source *gunzip_layer(struct source *below)
{
    struct unpacker *unpacker = unpacker_new(below);

    unpacker->step = step_gzip;
    if (inflateInit2(&unpacker->gzip, 16 + MAX_WBITS) != Z_OK) /* 16: gzip's wrapper */
        out_of_memory();
    return &unpacker->source;
}

struct source *unzstd_layer(struct source *below)
{
    struct unpacker *unpacker = unpacker_new(below);

    unpacker->step = step_zstd;
    unpacker->zstd = ZSTD_createDCtx();
    if (!unpacker->zstd)
        out_of_memory();
    return &unpacker->source;
}
