#include "table/header_line.h"

#include "sys/report.h"

static size_t read_text(void *context, char *to, size_t room)
{
    struct text *rest = context;
    size_t size = min_size(room, rest->size);

    memcpy(to, rest->data, size);
    *rest = text_from(*rest, size);
    return size;
}

struct reader reader_on_text(struct text *text)
{
    return (struct reader){read_text, .context = text};
}

enum fault header_from_text(struct header *header, struct text text, struct dialect dialect)
{
    struct reader reader = reader_on_text(&text);
    enum fault fault = header_peek(header, &reader, dialect, 0);

    reader_free(&reader);
    return fault;
}

void header_replace(struct header *header, struct text record, const char *origin)
{
    const struct header old = *header;

    if (header_from_text(header, record, old.dialect) || header->record.size != record.size ||
        header->columns == 0)
        die("%s gives a header that cannot be written: %s; check the names, and their number",
            origin, QUOTED(record));
    header->dialect.bare_cr = old.dialect.bare_cr;
    header->line_end = old.line_end;
    header->start = header->end = 0;
}

size_t header_least_fields(const struct header *header)
{
    size_t count = header->columns;

    while (count && text_trim(header_name(header, count - 1)).size == 0)
        count--;
    return count;
}
