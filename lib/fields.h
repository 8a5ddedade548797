/* The fields of one scanned record, as they stand in the file and decoded; and quoting back. */
#ifndef LIB_FIELDS_H
#define LIB_FIELDS_H

#include "lib/buffer.h"
#include "lib/scan.h"

struct csv_parser;

/* What one thread needs to take records apart. All zeros is a new one. */
struct splitter {
    struct scan scan;
    struct csv_parser *parser;
    struct buffer value;
    bool has_value; /* libcsv has come to the end of the field */
};

struct fields {
    const char *base; /* marks are offsets from here; see struct scan */
    const uint32_t *marks;
    size_t count;
    uint32_t end; /* where the last field ends, before any CR of the line end */
    bool quoted;
    struct splitter *splitter;
};

/* Record number index of a scan that began at base. */
INLINE struct fields fields_at(const struct scan *scan, struct splitter *splitter, const char *base,
                               size_t index)
{
    assert(index < scan->records);
    const uint32_t *marks = scan->marks + scan->ends[index];
    size_t count = scan->ends[index + 1] - scan->ends[index];
    uint32_t start = marks[0] + 1, end = marks[count];

    while (end != start && base[(size_t)end - 1] == '\r')
        end--;
    return (struct fields){base, marks, count, end, scan->quoted, splitter};
}

void splitter_free(struct splitter *splitter);

/* The record without its line end. */
INLINE struct text fields_record(const struct fields *fields)
{
    uint32_t start = fields->marks[0] + 1;
    return (struct text){fields->base + start, fields->end - start};
}

/* A field that the record is known to have, with any quotes still on it. */
INLINE struct text field_present(const struct fields *fields, size_t column)
{
    assert(column < fields->count);
    uint32_t start = fields->marks[column] + 1;
    return (struct text){fields->base + start,
                         min_size(fields->marks[column + 1], fields->end) - start};
}

/* Any field, with its quotes. One beyond a short record's end is empty. */
INLINE struct text field_raw(const struct fields *fields, size_t column)
{
    return LIKELY(column < fields->count) ? field_present(fields, column)
                                          : (struct text){fields->base + fields->end, 0};
}

/* Decodes a field with escapes or with blanks around its quotes. */
struct text field_decode_irregular(struct splitter *splitter, struct text raw);

/* The fast path: leaves abc alone and turns "abc" into abc. Returns false if more is needed. */
INLINE bool field_unquote(struct text *field)
{
    if (field->size < 2 || (unsigned char)field->data[0] > '"')
        return true;
    struct text inner = {field->data + 1, field->size - 2};
    if (field->data[0] != '"' || text_has_between(inner, '"', '"'))
        return false;
    *field = inner;
    return true;
}

/* A field's value. It may be held in the splitter, and then lasts only until that is next used. */
INLINE struct text field_decode(struct splitter *splitter, struct text raw)
{
    return field_unquote(&raw) ? raw : field_decode_irregular(splitter, raw);
}

INLINE struct text field_value(const struct fields *fields, size_t column)
{
    struct text raw = field_raw(fields, column);
    return fields->quoted ? field_decode(fields->splitter, raw) : raw;
}

/*
 * Has libcsv read the quoted field that begins text, which need not have been scanned or padded.
 * Puts its value in splitter->value, and the number of bytes before the next delimiter in *size.
 * After a fault, call splitter_free before using the splitter again.
 */
enum fault field_read_quoted(struct splitter *splitter, struct text text, char delimiter,
                             size_t *size);

/* Appends value in quotes. */
void field_quote(struct buffer *out, struct text value);

/* Appends value as a field, in quotes only if it needs them. */
void field_encode(struct buffer *out, const struct dialect *dialect, struct text value);

#endif
