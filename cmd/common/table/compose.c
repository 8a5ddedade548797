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

/* Whether a padded value can be seen, 16 bytes at a time, to need no quotes. */
static bool is_plain(struct text value, unsigned char delimiter)
{
    for (size_t at = 0; at < value.size; at += 16) {
        unsigned special = bytes_between(value.data + at, '\n', '"') |
                           bytes_between(value.data + at, delimiter, delimiter);
        if (special && at + lowest_bit(special) < value.size)
            return false;
    }
    return true;
}

void add_key_value(struct buffer *out, const struct dialect *dialect, struct text value)
{
    if (is_plain(value, (unsigned char)dialect->delimiter))
        buffer_add_padded(out, value);
    else
        field_encode(out, dialect, value);
    buffer_add_byte(out, dialect->delimiter);
}

void add_key_values(struct buffer *out, const struct table *table, const struct fields *fields)
{
    for (size_t i = 0; i < table->layout.keys.count; i++)
        add_key_value(out, &table->header.dialect,
                      field_value(fields, table->layout.keys.parts[i].column));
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

/* Whether the mark has one to three digits before it and three after, like a thousands separator.
 */
static bool looks_grouped(struct text number, char mark)
{
    number = text_from(number, number.data[0] == '-' || number.data[0] == '+');
    return number.size >= strlen("1,000") && number.size <= strlen("100,000") &&
           number.data[number.size - 4] == mark && number.data[0] != '0' &&
           is_digit(number.data[number.size - 2]); /* unlike 1.5e3 */
}

void keep_one_reading(struct buffer *out, size_t start, const struct table *table, char mark)
{
    if ((mark == ',' || table->layout.rules.point_may_group) &&
        looks_grouped(text_from(buffer_text(out), start), mark))
        buffer_add_byte(out, '0');
}

void finish_number(struct buffer *out, size_t start, const struct table *table, char mark)
{
    char delimiter = table->header.dialect.delimiter;

    keep_one_reading(out, start, table, mark);
    if (delimiter == mark || delimiter == '-' || delimiter == '+')
        quote_if_needed(out, start, delimiter);
}

void add_exact_number(struct buffer *out, const struct table *table, size_t column,
                      const struct decimal *value)
{
    size_t start = out->size;
    char mark = output_mark(table, column);

    decimal_print(out, value, mark);
    finish_number(out, start, table, mark);
}

void add_rounded_number(struct buffer *out, const struct table *table, size_t column,
                        long double value)
{
    size_t start = out->size;
    char mark = output_mark(table, column);

    computed_print(out, value, mark);
    finish_number(out, start, table, mark);
}
