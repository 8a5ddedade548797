/* The layers that read gzip and zstd. Either may have several members, one after another. */
#include "io/decompress.h"

#include "sys/report.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

struct decompressor {
    struct source source;
    /* Decompresses some of what is held, and returns how much it wrote. */
    size_t (*step)(struct decompressor *, char *to, size_t room);
    bool in_member;
    bool lacks_end_mark; /* bgzip has written members, and not yet the empty one that ends them */
    z_stream gzip;
    gz_header header;
    unsigned char extra[256]; /* the header's extra field */
    ZSTD_DCtx *zstd;
};

static size_t read_decompressed(struct source *source, char *to, size_t room)
{
    struct decompressor *decompressor = (struct decompressor *)source;

    for (;;) {
        bool has_input = source->taken < source->held.size;
        size_t got =
            has_input || decompressor->in_member ? decompressor->step(decompressor, to, room) : 0;
        if (got)
            return got;
        if (source->taken < source->held.size || source_refill(source))
            continue;
        if (decompressor->in_member || decompressor->lacks_end_mark)
            die("%s: the compressed data is truncated; get a whole copy", source->name);
        return 0;
    }
}

static noreturn void refuse_damaged(const struct source *source, const char *cause)
{
    die("%s: the compressed data is damaged (%s); get a good copy", source->name, cause);
}

static void start_member(struct decompressor *decompressor)
{
    inflateReset(&decompressor->gzip);
    decompressor->header =
        (gz_header){.extra = decompressor->extra, .extra_max = sizeof decompressor->extra};
    inflateGetHeader(&decompressor->gzip, &decompressor->header);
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
static void end_member(struct decompressor *decompressor)
{
    if (is_bgzip(&decompressor->header))
        decompressor->lacks_end_mark = decompressor->gzip.total_out > 0;
    start_member(decompressor);
}

static size_t step_gzip(struct decompressor *decompressor, char *to, size_t room)
{
    struct source *source = &decompressor->source;
    z_stream *stream = &decompressor->gzip;

    /* Tapes and dd pad a file with zeros, which gzip(1) passes over too. */
    while (!decompressor->in_member && source->held.data[source->taken] == 0)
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
    decompressor->in_member = result != Z_STREAM_END;
    size_t got = (size_t)((char *)stream->next_out - to);
    if (result == Z_STREAM_END)
        end_member(decompressor);
    return got;
}

static size_t step_zstd(struct decompressor *decompressor, char *to, size_t room)
{
    struct source *source = &decompressor->source;
    ZSTD_inBuffer in = {source->held.data, source->held.size, source->taken};
    ZSTD_outBuffer out = {.size = room};

    out.dst = to;
    size_t result = ZSTD_decompressStream(decompressor->zstd, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        out_of_memory();
    if (ZSTD_isError(result))
        refuse_damaged(source, ZSTD_getErrorName(result));
    source->taken = in.pos;
    decompressor->in_member = result != 0;
    return out.pos;
}

static void release_decompressor(struct source *source)
{
    struct decompressor *decompressor = (struct decompressor *)source;

    if (decompressor->zstd)
        ZSTD_freeDCtx(decompressor->zstd);
    else
        inflateEnd(&decompressor->gzip);
}

static struct decompressor *decompressor_new(struct source *below)
{
    struct decompressor *decompressor = source_layer(below, sizeof *decompressor);

    decompressor->source.read = read_decompressed;
    decompressor->source.release = release_decompressor;
    return decompressor;
}

struct source *gunzip_layer(struct source *below)
{
    struct decompressor *decompressor = decompressor_new(below);

    decompressor->step = step_gzip;
    if (inflateInit2(&decompressor->gzip, 16 + MAX_WBITS) != Z_OK) /* 16: gzip's wrapper */
        out_of_memory();
    start_member(decompressor);
    return &decompressor->source;
}

struct source *unzstd_layer(struct source *below)
{
    struct decompressor *decompressor = decompressor_new(below);

    decompressor->step = step_zstd;
    decompressor->zstd = ZSTD_createDCtx();
    if (!decompressor->zstd)
        out_of_memory();
    /* By default the library refuses the windows of zstd --long=28 and up. */
    ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &decompressor->source;
}
