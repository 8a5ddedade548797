/* The layers that read gzip and zstd. Either may have several members, one after another. */
#include "io/decompress.h"

#include "io/deflate.h"
#include "sys/report.h"

#include <zstd.h>
#include <zstd_errors.h>

struct decompressor {
    struct source source;
    /* Decompresses some of what is held, and returns how much it wrote. */
    size_t (*step)(struct decompressor *, char *to, size_t room);
    bool in_member;
    bool lacks_end_mark; /* bgzip has written members, and not yet the empty one that ends them */
    struct inflater *gzip;
    unsigned char header[256]; /* the start of the current gzip member */
    size_t header_size;
    bool member_has_text;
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

/* The extra field's subfields have two letters, a size in two bytes, and data. bgzip's are BC. */
static bool is_bgzip(const unsigned char *header, size_t size)
{
    enum { FLAGS = 3, HAS_EXTRA = 4, EXTRA_SIZE = 10, EXTRA = 12 };

    if (size < EXTRA || !(header[FLAGS] & HAS_EXTRA))
        return false;
    size = min_size(size, EXTRA + header[EXTRA_SIZE] + (size_t)256 * header[EXTRA_SIZE + 1]);
    for (size_t at = EXTRA; at + 4 <= size; at += 4 + header[at + 2] + (size_t)256 * header[at + 3])
        if (memcmp(header + at, "BC\2\0", 4) == 0)
            return true;
    return false;
}

/* bgzip writes whole members of 64 KiB, so only its end mark shows that it was not cut short. */
static void end_member(struct decompressor *decompressor)
{
    if (is_bgzip(decompressor->header, decompressor->header_size))
        decompressor->lacks_end_mark = decompressor->member_has_text;
    decompressor->header_size = 0;
    decompressor->member_has_text = false;
    inflater_reset(decompressor->gzip);
}

static size_t step_gzip(struct decompressor *decompressor, char *to, size_t room)
{
    struct source *source = &decompressor->source;

    /* Tapes and dd pad a file with zeros, which gzip(1) passes over too. */
    while (!decompressor->in_member && source->held.data[source->taken] == 0)
        if (++source->taken == source->held.size)
            return 0;
    struct text in = text_from(buffer_text(&source->held), source->taken);
    if (!decompressor->in_member && in.data[0] != '\x1f')
        refuse_damaged(source, "other bytes follow its end");
    struct inflated step = inflate_some(decompressor->gzip, in, to, min_size(room, MIB));
    if (step.damage)
        refuse_damaged(source, step.damage);
    size_t kept = min_size(step.used, sizeof decompressor->header - decompressor->header_size);
    memcpy(decompressor->header + decompressor->header_size, in.data, kept);
    decompressor->header_size += kept;
    decompressor->member_has_text |= step.made > 0;
    source->taken += step.used;
    decompressor->in_member = !step.member_ended;
    if (step.member_ended)
        end_member(decompressor);
    return step.made;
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
        inflater_free(decompressor->gzip);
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
    decompressor->gzip = inflater_new();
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
