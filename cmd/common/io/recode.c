/* The layer for --encoding: one iconv(3) loop. */
#include "io/recode.h"

#include "lib/scan.h"
#include "sys/report.h"

#include <errno.h>
#include <iconv.h>

struct recoder {
    struct source source;
    iconv_t converter;
    const char *encoding;
    struct buffer converted; /* iconv needs room for a whole character, which a reader may lack */
    size_t delivered;
    uint64_t lines;
    bool started;
};

enum byte_order { ORDER_UNKNOWN, ORDER_LITTLE, ORDER_BIG };

#define LINE_SEARCHED (256 * KIB)

static const struct text line_feeds[] = {[ORDER_LITTLE] = {"\n\0", 2}, [ORDER_BIG] = {"\0\n", 2}};

/* Whether a file that began with the mark, which may be empty, would have a line feed read next. */
static bool reads_line_feed(iconv_t converter, struct text mark, enum byte_order order)
{
    char sample[4], converted[16], *in = sample, *out = converted;
    size_t in_left = mark.size + 2, out_left = sizeof converted;

    memcpy(sample, mark.data, mark.size);
    memcpy(sample + mark.size, line_feeds[order].data, 2);
    iconv(converter, &in, &in_left, &out, &out_left);
    return out > converted && out[-1] == '\n' && (mark.size || out == converted + 1);
}

static iconv_t open_converter(const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    if ((intptr_t)converter == -1)
        die("unknown --encoding %s; iconv -l lists the names", QUOTED(text_of(encoding)));
    return converter;
}

/* Each trial has its own converter, since one that has seen a byte order mark remembers it. */
static bool reads_order(const char *encoding, struct text mark, enum byte_order order)
{
    iconv_t converter = open_converter(encoding);
    bool reads = reads_line_feed(converter, mark, order);

    iconv_close(converter);
    return reads;
}

static bool holds(struct source *source, size_t size)
{
    while (source->held.size < size)
        if (!source_refill(source))
            return false;
    return true;
}

static enum byte_order order_of_mark(struct source *source)
{
    if (!holds(source, 2))
        return ORDER_UNKNOWN;
    return memcmp(source->held.data, "\xff\xfe", 2) == 0   ? ORDER_LITTLE
           : memcmp(source->held.data, "\xfe\xff", 2) == 0 ? ORDER_BIG
                                                           : ORDER_UNKNOWN;
}

/* By the first line feed, which swapped is no character; failing that, by CRs and delimiters. */
static enum byte_order order_of_text(struct source *source)
{
    int lead_of_little = 0;

    for (size_t at = 0; at < LINE_SEARCHED && holds(source, at + 2); at += 2) {
        char first = source->held.data[at], second = source->held.data[at + 1];
        if (!first == !second)
            continue;
        if ((first | second) == '\n')
            return first ? ORDER_LITTLE : ORDER_BIG;
        if (strchr("\r\t;,", first | second))
            lead_of_little += first ? 1 : -1;
    }
    return lead_of_little > 0 ? ORDER_LITTLE : lead_of_little < 0 ? ORDER_BIG : ORDER_UNKNOWN;
}

/* UTF-16 in the other byte order is mostly valid too, so iconv would give garbage and no error. */
static void check_byte_order(struct source *source, const char *encoding)
{
    if (!reads_order(encoding, text_of(""), ORDER_LITTLE) &&
        !reads_order(encoding, text_of(""), ORDER_BIG))
        return;
    enum byte_order marked = order_of_mark(source), order = marked ? marked : order_of_text(source);
    struct text mark = {buffer_text(&source->held).data, marked ? 2 : 0};
    if (order && !reads_order(encoding, mark, order))
        die("%s: this is UTF-16 in the other byte order; give --encoding %s", source->name,
            order == ORDER_LITTLE ? "UTF-16LE" : "UTF-16BE");
}

static bool convert_more(struct recoder *recoder)
{
    struct source *source = &recoder->source;

    if (!recoder->started)
        check_byte_order(source, recoder->encoding);
    bool more = (!recoder->started && source->held.size) || source_refill(source);
    recoder->started = true;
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
    recoder->converter = open_converter(encoding);
    return &recoder->source;
}
