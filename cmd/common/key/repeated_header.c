#include "key/repeated_header.h"

/* The start of a field, and what follows it: a delimiter, or after the last field a line end. */
static struct byte_pattern pattern_of(const struct header *header, struct text field)
{
    unsigned char bytes[sizeof(uint64_t)] = {0}, mask[sizeof bytes] = {0};
    size_t size = min_size(field.size, sizeof bytes);

    memcpy(bytes, field.data, size);
    memset(mask, 0xff, size);
    if (size < sizeof bytes) {
        bool last = header->columns == 2;
        mask[size] = last ? (unsigned char)~('\r' ^ '\n') : 0xff;
        bytes[size] = (unsigned char)(last ? '\n' : header->dialect.delimiter) & mask[size];
    }
    const uint64_t ignored = ~load_word((const char *)mask);
    return (struct byte_pattern){load_word((const char *)bytes) | ignored, ignored};
}

struct header_probe header_probe_for(const struct header *header)
{
    struct splitter splitter = {0};
    struct fields fields = fields_split(&splitter, &header->dialect, buffer_text(&header->record));
    struct text name = header_name(header, 1), written = field_raw(&fields, 1);
    struct buffer quoted = {0};

    if (text_equal(written, name))
        field_quote(&quoted, name);
    else
        buffer_add(&quoted, written);
    struct header_probe probe = {pattern_of(header, name),
                                 pattern_of(header, buffer_text(&quoted))};
    buffer_free(&quoted);
    splitter_free(&splitter);
    return probe;
}

static struct text without_bom(struct text text)
{
    size_t size = strlen(UTF8_BOM);

    return text.size >= size && memcmp(text.data, UTF8_BOM, size) == 0 ? text_from(text, size)
                                                                       : text;
}

static bool spells(struct text field, struct text name, bool quotes)
{
    return text_equal(field, name) || (quotes && field.size == name.size + 2 &&
                                       field.data[0] == '"' && field.data[field.size - 1] == '"' &&
                                       text_equal((struct text){field.data + 1, name.size}, name));
}

bool repeats_header(const struct header *header, const struct fields *fields)
{
    if (text_equal(without_bom(fields_record(fields)), buffer_text(&header->record)))
        return true;
    if (fields->count != header->columns)
        return false;
    for (size_t column = 0; column < fields->count; column++)
        if (!spells(without_bom(field_present(fields, column)), header_name(header, column),
                    header->dialect.quotes))
            return false;
    return true;
}
