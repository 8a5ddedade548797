/*
 * The public interface, over the reader and the scanner. Each record's values are copied out, so
 * callers get plain strings. A failure at any depth jumps back to guarded(), which returns -1;
 * all memory hangs from the handle, so the jump leaks nothing.
 */
#include "lib/csvtape.h"

#include "lib/header.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BLOCK_SIZE (256 * KIB)

struct csvtape {
    int fd;
    bool owns_fd, started, has_header;
    struct reader reader;
    struct header header;

    struct buffer data; /* a block of whole records */
    size_t scan_start;  /* where in data the splitter's scan began */
    size_t scan_end;    /* where its last whole record ends */
    size_t taken;       /* how many of its records have been handed out */
    struct splitter splitter;

    struct buffer values; /* of the current record, each followed by a NUL */
    struct buffer ends;   /* for each value, the offset after its NUL */
    uint64_t line;        /* of the byte at offset counted of data */
    size_t counted;

    jmp_buf escape;
    char error[160];
};

static const char *const fault_messages[] = {
    [FAULT_TEXT_AFTER_QUOTE] = "text follows the closing quote of the field that begins here",
    [FAULT_OPEN_QUOTE] = "the quote that opens here is never closed",
    [FAULT_ENDLESS_QUOTE] = "the quote that opens here is not closed within 64 MiB",
    [FAULT_LONG_RECORD] = "this record is longer than the limit of 64 MiB",
    [FAULT_MANY_COLUMNS] = "this record has more than the limit of 100,000 columns",
    [FAULT_NUL_IN_HEADER] = "the first line has a NUL byte; if the file is UTF-16, convert it",
};

static noreturn void fail(struct csvtape *csv, const char *message)
{
    snprintf(csv->error, sizeof csv->error, "line %" PRIu64 ": %s", csv->line, message);
    longjmp(csv->escape, 1);
}

static size_t read_fd(void *context, char *to, size_t room)
{
    struct csvtape *csv = context;
    ssize_t got;

    while ((got = read(csv->fd, to, room)) < 0)
        if (errno != EINTR)
            fail(csv, strerror(errno));
    return (size_t)got;
}

static bool would_wait(void *context)
{
    const struct csvtape *csv = context;
    return poll(&(struct pollfd){csv->fd, POLLIN}, 1, 0) == 0;
}

struct csvtape *csvtape_open_fd(int fd, char delimiter)
{
    if (fd < 0 || delimiter == '"' || delimiter == '\r' || delimiter == '\n') {
        errno = fd < 0 ? EBADF : EINVAL;
        return NULL;
    }
    struct csvtape *csv = calloc(1, sizeof *csv);
    if (!csv)
        return NULL;
    csv->fd = fd;
    csv->line = 1;
    csv->reader = (struct reader){read_fd, would_wait, csv, .dialect = {delimiter, .quotes = true},
                                  .line = 1};
    return csv;
}

struct csvtape *csvtape_open(const char *path, char delimiter)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct csvtape *csv = fd < 0 ? NULL : csvtape_open_fd(fd, delimiter);
    int error = errno;

    if (csv)
        csv->owns_fd = true;
    else if (fd >= 0)
        close(fd);
    errno = error;
    return csv;
}

/* Settles the dialect from the first record, which it leaves unread. */
static void start(struct csvtape *csv)
{
    struct reader *reader = &csv->reader;
    struct preamble preamble = header_skip_preamble(reader, 0);

    csv->started = true;
    if (!reader->dialect.delimiter)
        reader->dialect.delimiter = preamble.separator;
    enum fault fault = header_peek(&csv->header, reader, reader->dialect, 0);
    struct text above = {reader_ahead(reader).data, csv->header.start};
    csv->line = reader->line + count_lines(&(struct dialect){.bare_cr = true}, above);
    if (fault)
        fail(csv, fault_messages[fault]);
    reader->dialect = csv->header.dialect;
}

static void add_value(struct csvtape *csv, struct text value)
{
    buffer_add(&csv->values, value);
    buffer_add_byte(&csv->values, '\0');
    *BUFFER_PUSH(&csv->ends, size_t) = csv->values.size;
}

static bool read_header(struct csvtape *csv)
{
    if (csv->started)
        fail(csv, "csvtape_header must be called once, before csvtape_next");
    start(csv);
    for (size_t column = 0; column < csv->header.columns; column++)
        add_value(csv, header_name(&csv->header, column));
    reader_skip(&csv->reader, csv->header.end);
    csv->has_header = true;
    return csv->header.columns > 0;
}

static void count_lines_to(struct csvtape *csv, size_t offset)
{
    struct text passed = {csv->data.data + csv->counted, offset - csv->counted};

    csv->line += count_lines(&csv->reader.dialect, passed);
    csv->counted = offset;
}

static bool read_block(struct csvtape *csv)
{
    struct block block;

    csv->line = csv->reader.line;
    csv->data.size = csv->scan_end = csv->counted = 0;
    enum fault fault =
        reader_next(&csv->reader, &csv->splitter.scan, &csv->data, BLOCK_SIZE, &block);
    csv->line = block.line;
    if (fault)
        fail(csv, fault_messages[fault]);
    /* The reader has used the scan for its own ends. */
    csv->splitter.scan.records = csv->taken = 0;
    csv->splitter.scan.fault = FAULT_NONE;
    return block.end > block.start;
}

/* Scans on until there is a record to take. Returns false at the end of the input. */
static bool find_record(struct csvtape *csv)
{
    struct scan *scan = &csv->splitter.scan;

    while (csv->taken == scan->records) {
        if (scan->fault) {
            count_lines_to(csv, csv->scan_start + scan_fault_at(scan));
            fail(csv, fault_messages[scan->fault]);
        }
        if (csv->scan_end == csv->data.size && !read_block(csv))
            return false;
        csv->scan_start = csv->scan_end;
        scan_records(scan, &csv->reader.dialect,
                     text_from(buffer_text(&csv->data), csv->scan_start), SCAN_WINDOW);
        csv->scan_end += scan_size(scan);
        csv->taken = 0;
    }
    return true;
}

static bool read_record(struct csvtape *csv)
{
    if (!csv->started)
        start(csv);
    while (csv->header.columns && find_record(csv)) {
        struct fields fields =
            fields_at(&csv->splitter.scan, &csv->splitter,
                      buffer_text(&csv->data).data + csv->scan_start, csv->taken++);
        struct text record = fields_record(&fields);
        if (fields.count == 1 && text_trim(record).size == 0 && !csv->reader.dialect.keep_blank)
            continue;
        count_lines_to(csv, (size_t)(record.data - csv->data.data));
        for (size_t column = 0; column < fields.count; column++)
            add_value(csv, field_value(&fields, column));
        return true;
    }
    return false;
}

/* Runs a step of reading, and turns any failure in it into -1, for this call and all later ones. */
static int guarded(struct csvtape *csv, bool (*step)(struct csvtape *))
{
    if (csv->error[0])
        return -1;
    csv->values.size = csv->ends.size = 0;
    if (setjmp(csv->escape)) {
        if (!csv->error[0]) /* only allocation_failed jumps without a message */
            fail(csv, "out of memory");
        allocation_escape = NULL;
        csv->ends.size = 0;
        return -1;
    }
    allocation_escape = &csv->escape;
    bool found = step(csv);
    allocation_escape = NULL;
    return found;
}

int csvtape_header(struct csvtape *csv)
{
    return guarded(csv, read_header);
}

int csvtape_next(struct csvtape *csv)
{
    return guarded(csv, read_record);
}

long csvtape_column(const struct csvtape *csv, const char *name)
{
    for (size_t column = 0; csv->has_header && column < csv->header.columns; column++)
        if (text_equal(header_name(&csv->header, column), text_of(name)))
            return (long)column;
    return -1;
}

size_t csvtape_count(const struct csvtape *csv)
{
    return BUFFER_COUNT(&csv->ends, size_t);
}

const char *csvtape_field(const struct csvtape *csv, size_t column, size_t *size)
{
    struct text value = {"", 0};

    if (column < csvtape_count(csv)) {
        const size_t *ends = BUFFER_ITEMS(&csv->ends, size_t);
        size_t begin = column ? ends[column - 1] : 0;
        value = (struct text){csv->values.data + begin, ends[column] - begin - 1};
    }
    if (size)
        *size = value.size;
    return value.data;
}

uint64_t csvtape_line(const struct csvtape *csv)
{
    return csv->line;
}

const char *csvtape_error(const struct csvtape *csv)
{
    return csv->error[0] ? csv->error : NULL;
}

void csvtape_close(struct csvtape *csv)
{
    if (!csv)
        return;
    if (csv->owns_fd)
        close(csv->fd);
    reader_free(&csv->reader);
    header_free(&csv->header);
    splitter_free(&csv->splitter);
    buffer_free(&csv->data);
    buffer_free(&csv->values);
    buffer_free(&csv->ends);
    free(csv);
}
