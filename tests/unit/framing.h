/* Properties of the scanner and the reader that hold for any bytes at all. */
#ifndef UNIT_FRAMING_H
#define UNIT_FRAMING_H

#include "check.h"
#include "lib/fields.h"
#include "lib/reader.h"

/* Decoded records, flattened so that two readings can be compared as bytes. */
static inline void note_field(struct buffer *reading, struct text value)
{
    buffer_add(reading, (struct text){(const char *)&value.size, sizeof value.size});
    buffer_add(reading, value);
}

static inline void note_record_end(struct buffer *reading)
{
    buffer_add(reading, text_of("<record>"));
}

/* Appends the whole records of text to reading, up to the first fault. */
static inline enum fault read_by_path(struct buffer *reading, const struct scan_path *path,
                                      const struct dialect *dialect, struct text text,
                                      size_t window)
{
    static struct splitter splitter;
    struct scan *scan = &splitter.scan;

    scan_records(scan, dialect, (struct text){text.data, 0}, 0); /* allocates */
    do {
        path->scan(scan, dialect, text, window);
        for (size_t record = 0; record < scan->records; record++) {
            struct fields fields = fields_at(&splitter.scan, &splitter, text.data, record);
            for (size_t column = 0; column < fields.count; column++)
                note_field(reading, field_value(&fields, column));
            note_record_end(reading);
        }
        text = text_from(text, scan_size(scan));
    } while (scan->records && !scan->fault);
    return scan->fault;
}

static inline void check_paths(const struct dialect *dialect, struct text text, size_t window,
                               struct text truth, enum fault fault)
{
    static struct buffer reading;
    size_t line_feeds = 0;

    for (size_t at = 0; at < text.size; at++)
        line_feeds += text.data[at] == '\n';
    for (const struct scan_path *const *path = scan_paths; *path; path++) {
        if ((*path)->usable && !(*path)->usable())
            continue;
        reading.size = 0;
        CHECK(read_by_path(&reading, *path, dialect, text, window) == fault);
        CHECK(text_equal(buffer_text(&reading), truth));
        struct census census = (*path)->census(text);
        CHECK(census.line_feeds == line_feeds);
        CHECK(census.has_quote == (memchr(text.data, '"', text.size) != NULL));
    }
}

struct trickle {
    struct text rest;
    size_t step;
};

static inline size_t read_trickle(void *context, char *to, size_t room)
{
    struct trickle *trickle = context;
    size_t size = min_size(min_size(room, trickle->step), trickle->rest.size);

    memcpy(to, trickle->rest.data, size);
    trickle->rest = text_from(trickle->rest, size);
    return size;
}

static inline bool stalls_every_time(void *context)
{
    return ((struct trickle *)context)->step % 2;
}

/* The blocks, parsed apart, must read as the whole does, and know where they stand in it. */
static inline void check_blocks(const struct dialect *dialect, struct text text, size_t target,
                                size_t step, struct text truth, enum fault fault)
{
    static struct buffer data, reading;
    static struct scan scan;
    struct trickle trickle = {text, step};
    struct reader reader = {read_trickle, stalls_every_time, &trickle, "", *dialect, .line = 1};
    struct block block;
    enum fault found = FAULT_NONE;

    reading.size = 0;
    for (size_t offset = 0, line = 1; !found; offset += data.size) {
        data.size = 0;
        CHECK(reader_next(&reader, &scan, &data, target, &block) == FAULT_NONE);
        if (block.end == 0)
            break;
        CHECK(block.end == data.size && block.offset == offset && block.line == line);
        CHECK(memcmp(data.data, text.data + offset, min_size(data.size, text.size - offset)) == 0);
        line += count_lines(dialect, buffer_text(&data));
        found = read_by_path(&reading, scan_path(), dialect, buffer_text(&data), SCAN_WINDOW);
    }
    CHECK(found == fault);
    CHECK(text_equal(buffer_text(&reading), truth));
    reader_free(&reader);
}

#endif
