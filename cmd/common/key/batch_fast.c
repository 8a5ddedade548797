#include "key/batch_fast.h"

#include "sys/tuned.h"

struct usual usual_describe(const struct parser *parser)
{
    const struct layout *layout = parser->layout;
    const struct scan *scan = &parser->splitter.scan;
    struct usual usual = {.whole_record = layout->keys.whole_record,
                          .filled = layout->drop_unfilled,
                          .delimiter = parser->batch->block.dialect.delimiter,
                          .least_fields = 2,
                          .rules = layout->rules,
                          .count = layout->keys.whole_record && scan->records ? scan->ends[1]
                                                                              : layout->keys.count};

    usual.possible = usual.count <= USUAL_PARTS && !(usual.whole_record && layout->extract);
    for (size_t i = 0; usual.possible && i < usual.count; i++) {
        struct key_part part = usual.whole_record ? (struct key_part){i} : layout->keys.parts[i];
        enum key_route route = key_route_of(&part, &layout->rules);
        usual.parts[i] = (struct usual_part){part.column, -(uint64_t)part.descending, route,
                                             route == ROUTE_GUESS && !part.descending,
                                             ~parser_clues(parser, part.column)};
        usual.least_fields = max_size(usual.least_fields, part.column + 1);
        usual.possible = route != ROUTE_NONE;
    }
    usual.possible &= usual.least_fields <=
                      (usual.whole_record ? min_size(usual.count, layout->width) : layout->width);
    usual.more_fields = usual.whole_record ? 0 : layout->width - usual.least_fields;
    return usual;
}

INLINE bool has_usual_shape(const struct usual *usual, const struct fields *fields)
{
    const char *start = fields_record(fields).data;

    if (UNLIKELY(fields->count - usual->least_fields > usual->more_fields))
        return false;
    if (!usual->filled)
        return true;
    /* Blanks and quotes are all below '#'. */
    char first = start[*start == '"'];
    return LIKELY((unsigned char)first >= '#' && first != usual->delimiter);
}

/* Returns the end of the part, or NULL if the value is not a usual one. */
INLINE char *put_part(const struct usual *usual, size_t number, const struct fields *fields,
                      char *out)
{
    const struct usual_part *part = &usual->parts[number];
    struct text value = field_present(fields, part->column);
    unsigned clues = 0;

    if (fields->quoted && UNLIKELY(!field_unquote(&value)))
        return NULL;
    /* The commonest kind of part gets a copy of the code with its constants folded in. */
    out = LIKELY(part->commonest)
              ? key_encode_quickly(&usual->rules, out, ROUTE_GUESS, 0, value, &clues)
              : key_encode_quickly(&usual->rules, out, part->route, part->flip, value, &clues);
    return UNLIKELY(clues & part->news) ? NULL : out;
}

/* The same for a key of so many parts. */
INLINE char *put_key(const struct usual *usual, size_t parts, bool whole_record,
                     const struct fields *fields, struct row *row, char *out)
{
    char *end = parts ? put_part(usual, 0, fields, out) : out;

    row->lead = (uint32_t)((uintptr_t)end - (uintptr_t)out);
    for (size_t i = 1; i < parts && LIKELY(end); i++)
        end = put_part(usual, i, fields, end);
    if (!whole_record || !end)
        return end;
    *end = (char)HEAD_NO_MORE_FIELDS;
    return field_value(fields, parts - 1).size ? end + 1 : NULL;
}

/* Takes the fields by value, so that the caller's can stay in registers. */
INLINE bool extract(struct parser *parser, struct fields fields, const struct row *row,
                    const char *key_end)
{
    parser->key = row->key;
    buffer_end_at(&parser->batch->keys, key_end);
    return parser_extract(parser, &fields);
}

enum kind { KEYS_ALONE, WHOLE_RECORDS, EXTRACTING };

INLINE size_t add_rows(struct parser *parser, struct usual usual, struct window window,
                       size_t parts, enum kind kind)
{
    struct batch *batch = parser->batch;
    const struct scan scan = parser->splitter.scan;
    struct row *row = batch_rows(batch) + batch->count;
    char *const keys = batch->keys.data, *out = keys + batch->keys.size;
    const char *const full = keys + min_size(window.key_bytes, batch->keys.capacity);
    const uint32_t origin = (uint32_t)(window.base - batch->data.data) + 1;

    for (; window.done < window.records; window.done++, row++) {
        struct fields fields = fields_at(&scan, &parser->splitter, window.base, window.done);
        size_t size = fields_record(&fields).size;
        if (UNLIKELY((ptrdiff_t)(QUICK_GROWTH(size) * parts) >= full - out) ||
            !has_usual_shape(&usual, &fields))
            break;
        *row = (struct row){origin + fields.marks[0], (uint32_t)size, (uint32_t)(out - keys)};
        /* Another thread read these lines last, and getting them back takes long. */
        prefetch_for_writing(row + 64);
        prefetch_for_writing(out + 1024);
        char *end = put_key(&usual, parts, kind == WHOLE_RECORDS, &fields, row, out);
        if (UNLIKELY(!end))
            break;
        if (kind == EXTRACTING && UNLIKELY(!extract(parser, fields, row, end))) {
            window.done++;
            break;
        }
        out = end;
    }
    buffer_end_at(&batch->keys, out);
    batch->count = (size_t)(row - batch_rows(batch));
    return window.done;
}

/* A loop of its own for each common case leaves the compiler the registers that it needs. */
#define DEFINE_LOOP(name, parts, kind)                                                             \
    DEFINE_TUNED(size_t, name,                                                                     \
                 (struct parser * parser, const struct usual *usual, const struct window *window), \
                 (parser, usual, window), add_rows(parser, *usual, *window, parts, kind))

DEFINE_LOOP(add_with_one_part, 1, KEYS_ALONE)
DEFINE_LOOP(add_with_two_parts, 2, KEYS_ALONE)
DEFINE_LOOP(add_with_any_parts, usual->count, KEYS_ALONE)
DEFINE_LOOP(add_whole_records, usual->count, WHOLE_RECORDS)
DEFINE_LOOP(add_extracting, usual->count, EXTRACTING)
DEFINE_LOOP(add_extracting_with_one_part, 1, EXTRACTING)

size_t usual_add(struct parser *parser, const struct usual *usual, const struct window *window)
{
    if (!usual->possible)
        return window->done;
    if (usual->whole_record)
        return add_whole_records(parser, usual, window);
    if (parser->layout->extract)
        return (usual->count == 1 ? add_extracting_with_one_part : add_extracting)(parser, usual,
                                                                                   window);
    return usual->count == 1   ? add_with_one_part(parser, usual, window)
           : usual->count == 2 ? add_with_two_parts(parser, usual, window)
                               : add_with_any_parts(parser, usual, window);
}
