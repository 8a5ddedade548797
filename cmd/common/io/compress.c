#include "io/compress.h"

#include "sys/report.h"
#include "sys/tempfile.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_LEVEL = 4, GZIP_MEMORY_LEVEL = 8, RUN_WINDOW_LOG = 17, STEP = 128 << 10 };

struct compressor {
    z_stream gzip;
    ZSTD_CCtx *zstd;
    struct buffer compressed;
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

struct compressor *compressor_for(const char *name, bool run)
{
    if (!has_ending(name, ".zst") && !has_ending(name, ".gz"))
        return NULL;
    struct compressor *compressor = allocate(1, sizeof *compressor);
    if (has_ending(name, ".zst"))
        compressor->zstd = zstd_new(run);
    else if (deflateInit2(&compressor->gzip, GZIP_LEVEL, Z_DEFLATED, 16 + MAX_WBITS,
                          GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return compressor;
}

static void add_zstd(struct compressor *compressor, struct text text, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {text.data, text.size, 0};
    size_t left;

    do {
        ZSTD_outBuffer out = {buffer_room(&compressor->compressed, STEP), STEP, 0};
        left = ZSTD_compressStream2(compressor->zstd, &out, &in, directive);
        if (ZSTD_isError(left))
            die("cannot compress: %s", ZSTD_getErrorName(left));
        compressor->compressed.size += out.pos;
    } while (in.pos < in.size || (directive == ZSTD_e_end && left));
}

static void add_gzip(struct compressor *compressor, struct text text, int flush)
{
    z_stream *stream = &compressor->gzip;

    stream->next_in = (const Bytef *)text.data;
    stream->avail_in = (uInt)text.size;
    do {
        stream->next_out = (Bytef *)buffer_room(&compressor->compressed, STEP);
        stream->avail_out = STEP;
        deflate(stream, flush);
        compressor->compressed.size += STEP - stream->avail_out;
    } while (stream->avail_out == 0);
}

struct text compressor_add(struct compressor *compressor, struct text text, bool last)
{
    compressor->compressed.size = 0;
    if (!compressor->zstd) {
        add_gzip(compressor, text, last ? Z_FINISH : Z_NO_FLUSH);
        return buffer_text(&compressor->compressed);
    }
    add_zstd(compressor, text, ZSTD_e_continue);
    if (last)
        add_zstd(compressor, (struct text){0}, ZSTD_e_end);
    return buffer_text(&compressor->compressed);
}

void compressor_free(struct compressor *compressor)
{
    if (compressor->zstd)
        ZSTD_freeCCtx(compressor->zstd);
    else
        deflateEnd(&compressor->gzip);
    buffer_free(&compressor->compressed);
    free(compressor);
}
