/* The layers that read gzip and zstd. Either may have several members, one after another. */
#include "io/source.h"
#include "sys/report.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

struct unpacker {
    struct source source;
    /* Unpacks some of what is held, and returns how much it wrote. */
    size_t (*step)(struct unpacker *, char *to, size_t room);
    bool in_member;
    bool lacks_end_mark; /* bgzip has written members, and not yet the empty one that ends them */
    z_stream gzip;
    gz_header header;
    unsigned char extra[256]; /* the header's extra field */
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
        if (unpacker->in_member || unpacker->lacks_end_mark)
            die("%s: the compressed data is truncated; get a whole copy", source->name);
        return 0;
    }
}

static noreturn void refuse_damaged(const struct source *source, const char *cause)
{
    die("%s: the compressed data is damaged (%s); get a good copy", source->name, cause);
}

static void start_member(struct unpacker *unpacker)
{
    inflateReset(&unpacker->gzip);
    unpacker->header = (gz_header){.extra = unpacker->extra, .extra_max = sizeof unpacker->extra};
    inflateGetHeader(&unpacker->gzip, &unpacker->header);
}

/* Each subfield has two letters, a size in two bytes, and its data. bgzip's letters are BC. */
static bool is_bgzip(const gz_header *header)
{
    const unsigned char *extra = header->extra;
    size_t size = extra ? min_size(header->extra_len, header->extra_max) : 0;

    for (size_t at = 0; at + 4 <= size; at += 4 + extra[at + 2] + (size_t)256 * extra[at + 3])
        if (memcmp(extra + at, "BC\2\0", 4) == 0)
            return true;
    return false;
}

/* bgzip writes whole members of 64 KiB, so only its end mark shows that it was not cut short. */
static void end_member(struct unpacker *unpacker)
{
    if (is_bgzip(&unpacker->header))
        unpacker->lacks_end_mark = unpacker->gzip.total_out > 0;
    start_member(unpacker);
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
        end_member(unpacker);
    return got;
}

static size_t step_zstd(struct unpacker *unpacker, char *to, size_t room)
{
    struct source *source = &unpacker->source;
    ZSTD_inBuffer in = {source->held.data, source->held.size, source->taken};
    ZSTD_outBuffer out = {.size = room};

    out.dst = to;
    size_t result = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        out_of_memory();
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
    start_member(unpacker);
    return &unpacker->source;
}

struct source *unzstd_layer(struct source *below)
{
    struct unpacker *unpacker = unpacker_new(below);

    unpacker->step = step_zstd;
    unpacker->zstd = ZSTD_createDCtx();
    if (!unpacker->zstd)
        out_of_memory();
    /* By default the library refuses the windows of zstd --long=28 and up. */
    ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &unpacker->source;
}
