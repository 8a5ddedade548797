#include "io/compress.h"

#include "cli/budget.h"
#include "io/gzip_writer.h"
#include "sys/report.h"
#include "sys/tempfile.h"

#include <stdlib.h>
#include <zstd.h>

/* Similar records are neighbours in a run, so a small window and table find what there is. */
enum { RUN_WINDOW_LOG = 17, RUN_HASH_LOG = 10 };
enum { STEP = 128 << 10, ZSTD_JOB_SIZE = 1 << 20 };

#define ZSTD_THREAD_MEMORY (4 * MIB)

struct compressor {
    struct gzip_writer *gzip;
    ZSTD_CCtx *zstd;
    struct buffer compressed;
};

static struct compressor *zstd_compressor(void)
{
    struct compressor *compressor = allocate(1, sizeof *compressor);

    compressor->zstd = ZSTD_createCCtx();
    if (!compressor->zstd)
        out_of_memory();
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    return compressor;
}

struct compressor *compressor_for_run(const char *name)
{
    if (!has_ending(name, ".zst"))
        return NULL;
    struct compressor *compressor = zstd_compressor();
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_windowLog, RUN_WINDOW_LOG);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_hashLog, RUN_HASH_LOG);
    return compressor;
}

struct compressor *compressor_for_output(const char *name, size_t jobs, size_t memory)
{
    struct compressor *compressor = NULL;

    memory = budget_share(memory, SHARE_COMPRESSION);
    if (has_ending(name, ".gz")) {
        compressor = allocate(1, sizeof *compressor);
        compressor->gzip = gzip_writer_new(clamp_size(memory / GZIP_THREAD_MEMORY, 1, jobs));
    } else if (has_ending(name, ".zst")) {
        /* zstd gives the same bytes with any number of workers from 1 up. */
        compressor = zstd_compressor();
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_nbWorkers,
                               (int)clamp_size(memory / ZSTD_THREAD_MEMORY, 1, jobs));
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_jobSize, ZSTD_JOB_SIZE);
    }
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

struct text compressor_add(struct compressor *compressor, struct text text, bool last)
{
    compressor->compressed.size = 0;
    if (!compressor->zstd) {
        gzip_writer_add(compressor->gzip, text, last, &compressor->compressed);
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
        gzip_writer_free(compressor->gzip);
    buffer_free(&compressor->compressed);
    free(compressor);
}
