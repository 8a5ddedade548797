#include "table/compose.h"

void add_column_name(struct buffer *out, const struct dialect *dialect, struct text name,
                     const char *ending)
{
    struct buffer whole = {0};

    buffer_add(&whole, name);
    buffer_add(&whole, text_of(ending));
    if (dialect->quotes && strpbrk(buffer_string(&whole), GUESSED_DELIMITERS))
        field_quote(out, buffer_text(&whole));
    else
        field_encode(out, dialect, buffer_text(&whole));
    buffer_free(&whole);
}

void add_key_names(struct buffer *out, const struct table *table)
{
    const struct header *header = &table->header;

    for (size_t i = 0; i < table->layout.keys.count; i++) {
        add_column_name(out, &header->dialect,
                        header_name(header, table->layout.keys.parts[i].column), "");
        buffer_add_byte(out, header->dialect.delimiter);
    }
}

void add_key_values(struct buffer *out, const struct table *table, const struct fields *fields)
{
    for (size_t i = 0; i < table->layout.keys.count; i++) {
        field_encode(out, &table->header.dialect,
                     field_value(fields, table->layout.keys.parts[i].column));
        buffer_add_byte(out, table->header.dialect.delimiter);
    }
}

void quote_if_needed(struct buffer *out, size_t start, char delimiter)
{
    struct text text = text_from(buffer_text(out), start);

    if (!text_has_between(text, (unsigned char)delimiter, (unsigned char)delimiter))
        return;
    char *at = buffer_room(out, 2) - text.size;
    memmove(at + 1, at, text.size);
    at[0] = at[text.size + 1] = '"';
    out->size += 2;
}
