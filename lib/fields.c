#include "lib/fields.h"

#include "lib/csvtape.h"

#include <csv.h>
#include <stdlib.h>

void splitter_free(struct splitter *splitter)
{
    if (splitter->parser)
        csv_free(splitter->parser);
    free(splitter->parser);
    splitter->parser = NULL;
    scan_free(&splitter->scan);
    buffer_free(&splitter->value);
}

static int ends_no_record(unsigned char byte)
{
    (void)byte;
    return false;
}

static void keep_value(void *data, size_t size, void *context)
{
    struct splitter *splitter = context;

    buffer_set(&splitter->value, (struct text){data, size});
    splitter->has_value = true;
}

enum fault field_read_quoted(struct splitter *splitter, struct text text, char delimiter,
                             size_t *size)
{
    assert(text.size && text.data[0] == '"');
    if (!splitter->parser) {
        splitter->parser = allocate(1, sizeof *splitter->parser);
        csv_init(splitter->parser, CSV_STRICT | CSV_STRICT_FINI);
        csv_set_term_func(splitter->parser, ends_no_record);
    }
    csv_set_blk_size(splitter->parser, text.size); /* growing by the default step is quadratic */
    csv_set_delim(splitter->parser, (unsigned char)delimiter);
    splitter->has_value = false;
    /* libcsv does not tell where a field ended, so it is fed up to one delimiter at a time. */
    for (size_t at = 0; at < text.size && !splitter->has_value; at = *size + 1) {
        const char *end = memchr(text.data + at, delimiter, text.size - at);
        *size = end ? (size_t)(end - text.data) : text.size;
        size_t step = min_size(*size + 1, text.size) - at;
        if (csv_parse(splitter->parser, text.data + at, step, keep_value, NULL, splitter) == step)
            continue;
        if (csv_error(splitter->parser) != CSV_EPARSE)
            allocation_failed();
        return FAULT_TEXT_AFTER_QUOTE;
    }
    if (splitter->has_value)
        return FAULT_NONE;
    *size = text.size;
    return csv_fini(splitter->parser, keep_value, NULL, splitter) ? FAULT_OPEN_QUOTE : FAULT_NONE;
}

struct text field_decode_irregular(struct splitter *splitter, struct text raw)
{
    struct text trimmed = text_trim(raw);

    /* libcsv would trim an unquoted field, whose blanks are data. */
    if (trimmed.size == 0 || trimmed.data[0] != '"')
        return raw;
    field_read_quoted(splitter, trimmed, '\0', &(size_t){0}); /* the scanner found no fault */
    return buffer_text(&splitter->value);
}

static bool field_needs_quotes(const struct dialect *dialect, struct text value)
{
    for (size_t at = 0; at < value.size; at++) {
        char c = value.data[at];
        if (c == dialect->delimiter || c == '\n' || c == '\r' || (c == '"' && dialect->quotes))
            return true;
    }
    return false;
}

void field_quote(struct buffer *out, struct text value)
{
    size_t most = 2 * value.size + 2;
    out->size += csv_write(buffer_room(out, most), most, value.size ? value.data : "", value.size);
}

void field_encode(struct buffer *out, const struct dialect *dialect, struct text value)
{
    if (field_needs_quotes(dialect, value))
        field_quote(out, value);
    else
        buffer_add(out, value);
}

size_t csvtape_quote(char *to, size_t room, const char *value, size_t size, char delimiter)
{
    const struct dialect dialect = {delimiter ? delimiter : ',', .quotes = true};
    size_t length = size;

    if (field_needs_quotes(&dialect, (struct text){value, size}))
        length = csv_write(to, room, value, size);
    else if (room && size)
        memcpy(to, value, min_size(size, room));
    if (room)
        to[min_size(length, room - 1)] = '\0';
    return length;
}
