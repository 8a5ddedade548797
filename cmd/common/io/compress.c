#include "io/compress.h"

#include "sys/report.h"
#include "sys/tempfile.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_LEVEL = 4, GZIP_MEMORY_LEVEL = 8, RUN_WINDOW_LOG = 17, STEP = 128 << 10 };

struct packer {
    z_stream gzip;
    ZSTD_CCtx *zstd;
    struct buffer packed;
};

static ZSTD_CCtx *zstd_new(bool run)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();

    if (!zstd)
        out_of_memory();
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    if (run) {
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, RUN_WINDOW_LOG);
    }
    return zstd;
}

struct packer *packer_for(const char *name, bool run)
{
    if (!has_ending(name, ".zst") && !has_ending(name, ".gz"))
        return NULL;
    struct packer *packer = allocate(1, sizeof *packer);
    if (has_ending(name, ".zst"))
        packer->zstd = zstd_new(run);
    else if (deflateInit2(&packer->gzip, GZIP_LEVEL, Z_DEFLATED, 16 + MAX_WBITS, GZIP_MEMORY_LEVEL,
                          Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return packer;
}

static void add_zstd(struct packer *packer, struct text text, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {text.data, text.size, 0};
    size_t left;

    do {
        ZSTD_outBuffer out = {buffer_room(&packer->packed, STEP), STEP, 0};
        left = ZSTD_compressStream2(packer->zstd, &out, &in, directive);
        if (ZSTD_isError(left))
            die("cannot compress: %s", ZSTD_getErrorName(left));
        packer->packed.size += out.pos;
    } while (in.pos < in.size || (directive == ZSTD_e_end && left));
}

static void add_gzip(struct packer *packer, struct text text, int flush)
{
    z_stream *stream = &packer->gzip;

    stream->next_in = (const Bytef *)text.data;
    stream->avail_in = (uInt)text.size;
    do {
        stream->next_out = (Bytef *)buffer_room(&packer->packed, STEP);
        stream->avail_out = STEP;
        deflate(stream, flush);
        packer->packed.size += STEP - stream->avail_out;
    } while (stream->avail_out == 0);
}

struct text packer_add(struct packer *packer, struct text text, bool last)
{
    packer->packed.size = 0;
    if (!packer->zstd) {
        add_gzip(packer, text, last ? Z_FINISH : Z_NO_FLUSH);
        return buffer_text(&packer->packed);
    }
    add_zstd(packer, text, ZSTD_e_continue);
    if (last)
        add_zstd(packer, (struct text){0}, ZSTD_e_end);
    return buffer_text(&packer->packed);
}

void packer_free(struct packer *packer)
{
    if (packer->zstd)
        ZSTD_freeCCtx(packer->zstd);
    else
        deflateEnd(&packer->gzip);
    buffer_free(&packer->packed);
    free(packer);
}
