/* The layer for --encoding: one iconv(3) loop. */
#include "common/report.h"
#include "common/source.h"
#include "csv/scan.h"

#include <errno.h>
#include <iconv.h>

struct recoder {
    struct source source;
    iconv_t converter;
    const char *encoding;
    struct buffer converted; /* iconv needs room for a whole character, which a reader may lack */
    size_t delivered;
    uint64_t lines;
};

static bool convert_more(struct recoder *recoder)
{
    struct source *source = &recoder->source;
    bool more = source_refill(source);
    char *in = source->held.data;
    size_t in_left = source->held.size, out_left = 16 * (in_left + 1);

    recoder->delivered = recoder->converted.size = 0;
    char *out = buffer_room(&recoder->converted, out_left);
    bool failed = iconv(recoder->converter, &in, &in_left, &out, &out_left) == (size_t)-1;
    bool unfinished = failed && errno == EINVAL && more;
    if (!more) /* CP1255 and CP1258 hold a letter back, in case an accent follows */
        iconv(recoder->converter, NULL, NULL, &out, &out_left);
    source->taken = source->held.size - in_left;
    buffer_end_at(&recoder->converted, out);
    recoder->lines += scan_path()->census(buffer_text(&recoder->converted)).line_feeds;
    if (failed && !unfinished)
        die("%s:%" PRIu64 ": these bytes are not %s; give the file's real --encoding", source->name,
            recoder->lines + 1, recoder->encoding);
    return more || recoder->converted.size;
}

static size_t read_recoded(struct source *source, char *to, size_t room)
{
    struct recoder *recoder = (struct recoder *)source;

    while (recoder->delivered == recoder->converted.size)
        if (!convert_more(recoder))
            return 0;
    size_t size = min_size(room, recoder->converted.size - recoder->delivered);
    memcpy(to, recoder->converted.data + recoder->delivered, size);
    recoder->delivered += size;
    return size;
}

static void release_recoder(struct source *source)
{
    iconv_close(((struct recoder *)source)->converter);
    buffer_free(&((struct recoder *)source)->converted);
}

struct source *recode_layer(struct source *below, const char *encoding)
{
    struct recoder *recoder = source_layer(below, sizeof *recoder);

    recoder->source.read = read_recoded;
    recoder->source.release = release_recoder;
    recoder->encoding = encoding;
    recoder->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)recoder->converter == -1)
        die("unknown --encoding %s; iconv -l lists the names", QUOTED(text_of(encoding)));
    return &recoder->source;
}
