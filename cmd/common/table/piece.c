#include "table/piece.h"

#include "io/source_open.h"
#include "table/header_line.h"

#include <stdlib.h>

#define BEFORE_DELIMITER " delimiter="

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* Reads the records as the top of a file, and compares what comes of it. */
static bool would_be_misread(const struct header *table, struct text records)
{
    struct reader reader = reader_on_text(&records);
    struct preamble preamble = header_skip_preamble(&reader, 0);
    struct header first = {0};
    struct dialect asked = {table->dialect.delimiter, table->dialect.quotes};
    bool misread = preamble.bom || preamble.separator || header_peek(&first, &reader, asked, 0) ||
                   first.start || !text_equal(first.line_end, table->line_end) ||
                   (first.columns == 1) != (table->columns == 1) ||
                   starts_with(buffer_string(&first.record), PIECE_LINE_START) ||
                   (first.columns == 1 && strpbrk(first.record.data, GUESSED_DELIMITERS));

    header_free(&first);
    reader_free(&reader);
    return misread;
}

static void add_line(const struct header *header, struct buffer *line)
{
    buffer_format(line, PIECE_LINE_START "%zu" BEFORE_DELIMITER "%d", header->columns,
                  (unsigned char)header->dialect.delimiter);
    buffer_add(line, header->line_end);
}

void piece_preface(const void *context, struct text records, struct buffer *line)
{
    const struct table *table = context;

    if (table->settings->no_header && records.size &&
        (has_signature(records) || would_be_misread(&table->header, records)))
        add_line(&table->header, line);
}

void table_write_piece_header(const struct table *table, struct sink *sink)
{
    (sink->temporary ? table_write_run_header : table_write_header)(table, sink);
    if (!table->first_name || !table->settings->no_header)
        return;
    /* Only the job's merge reads its runs, and need not look far into each for its key columns. */
    if (sink->temporary) {
        add_line(&table->header, &sink->pending);
        return;
    }
    sink_flush(sink);
    sink->preface = piece_preface;
    sink->preface_context = table;
}

static bool parse_line(const char *line, size_t *columns, char *delimiter)
{
    char *rest;

    if (!starts_with(line, PIECE_LINE_START))
        return false;
    *columns = strtoul(line + strlen(PIECE_LINE_START), &rest, 10);
    if (!starts_with(rest, BEFORE_DELIMITER))
        return false;
    *delimiter = (char)strtoul(rest + strlen(BEFORE_DELIMITER), &rest, 10);
    return !*rest && *columns - 1 < MAX_COLUMNS && !strchr("\"\r\n", *delimiter);
}

bool piece_read_dialect(struct header *header, struct reader *reader, bool quotes)
{
    size_t columns;
    char delimiter;

    if (header_peek(header, reader, (struct dialect){','}, 0) ||
        !parse_line(buffer_string(&header->record), &columns, &delimiter))
        return false;
    header->dialect = (struct dialect){delimiter, quotes, header->dialect.bare_cr, columns == 1};
    for (; header->columns < columns; header->columns++)
        *BUFFER_PUSH(&header->name_ends, size_t) = header->names.size;
    reader->dialect = header->dialect;
    reader_skip(reader, header->end);
    return true;
}
