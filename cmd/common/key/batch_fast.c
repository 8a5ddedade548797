#include "key/batch_fast.h"

#include "sys/tuned.h"

struct fast_plan fast_plan_for(const struct parser *parser)
{
    const struct layout *layout = parser->layout;
    const struct scan *scan = &parser->splitter.scan;
    struct fast_plan plan = {
        .whole_record = layout->keys.whole_record,
        .drop_unfilled = layout->drop_unfilled,
        .delimiter = parser->batch->block.dialect.delimiter,
        .least_fields = max_size(2, layout->least_width),
        .header_probe = layout->header_probe,
        .rules = layout->rules,
        .count = layout->keys.whole_record && scan->records ? scan->ends[1] : layout->keys.count};

    plan.possible = plan.count <= MOST_FAST_PARTS && !(plan.whole_record && layout->extract);
    for (size_t i = 0; plan.possible && i < plan.count; i++) {
        struct key_part part = plan.whole_record ? (struct key_part){i} : layout->keys.parts[i];
        enum key_fast_path path = key_fast_path_of(&part, &layout->rules);
        plan.parts[i] = (struct fast_part){part.column, -(uint64_t)part.descending, path,
                                           path == FAST_AUTO && !part.descending,
                                           ~parser_clues(parser, part.column)};
        plan.least_fields = max_size(plan.least_fields, part.column + 1);
        plan.general |= path == FAST_NONE;
    }
    plan.possible &= !(plan.general && plan.whole_record);
    plan.possible &= plan.least_fields <=
                     (plan.whole_record ? min_size(plan.count, layout->width) : layout->width);
    plan.spare_fields = plan.whole_record ? 0 : layout->width - plan.least_fields;
    return plan;
}

INLINE bool has_plain_width(const struct fast_plan *plan, size_t fields)
{
    return fields - plan->least_fields <= plan->spare_fields;
}

INLINE bool ends_are_even(const struct scan *scan, uint32_t width)
{
    const stripe_32 steps = {0, 1, 2, 3, 4, 5, 6, 7};
    stripe_32 expected = steps * width, differences = {0}, eight;
    uint32_t record = 0, differ = 0;

    for (; record + 7 <= scan->records; record += 8, expected += 8 * width) {
        memcpy(&eight, scan->ends + record, sizeof eight);
        differences |= eight ^ expected;
    }
    for (; record <= scan->records; record++)
        differ |= scan->ends[record] ^ record * width;
    for (size_t i = 0; i < 8; i++)
        differ |= differences[i];
    return !differ;
}

DEFINE_TUNED(bool, is_even, (const struct scan *scan, uint32_t width), (scan, width),
             ends_are_even(scan, width))

size_t even_width_of(const struct fast_plan *plan, const struct scan *scan, const char *base)
{
    /* The test does not pay for long records. */
    bool even = plan->possible && !plan->general && scan->records > SCAN_WINDOW / 256 &&
                has_plain_width(plan, scan->ends[1]) && !memchr(base, '\r', scan_size(scan)) &&
                is_even(scan, scan->ends[1]);

    return even ? scan->ends[1] : 0;
}

/* A row that begins with a visible byte is not bare delimiters. Blanks and quotes are below '#'. */
INLINE bool is_visible(const struct fast_plan *plan, char byte)
{
    return (unsigned char)byte >= '#' && byte != plan->delimiter;
}

INLINE bool has_plain_shape(const struct fast_plan *plan, const struct fields *fields, bool even)
{
    const char *start = fields_record(fields).data;

    if (UNLIKELY(!even && !has_plain_width(plan, fields->count)) ||
        UNLIKELY(may_repeat_header(&plan->header_probe, fields)))
        return false;
    return !plan->drop_unfilled || LIKELY(is_visible(plan, start[0])) ||
           (start[0] == '"' && is_visible(plan, start[1]));
}

/* Returns the end of the part, or NULL if the value needs the general path. */
INLINE char *put_part(const struct fast_plan *plan, size_t number, const struct fields *fields,
                      bool even, char *out)
{
    const struct fast_part *part = &plan->parts[number];
    struct text value = field_in(fields, part->column, even);
    unsigned clues = 0;

    if (fields->quoted && UNLIKELY(!field_unquote(&value)))
        return NULL;
    /* The commonest kind of part gets a copy of the code with its constants folded in. */
    out = LIKELY(part->unflagged)
              ? key_encode_fast(&plan->rules, out, FAST_AUTO, 0, value, &clues)
              : key_encode_fast(&plan->rules, out, part->path, part->flip, value, &clues);
    return UNLIKELY(clues & part->new_clues) ? NULL : out;
}

/* put_part for each part in turn. A whole record that ends in an empty field is declined. */
INLINE char *put_key(const struct fast_plan *plan, size_t parts, bool whole_record,
                     const struct fields *fields, bool even, struct row *row, char *out)
{
    char *end = parts ? put_part(plan, 0, fields, even, out) : out;

    row->lead = (uint32_t)((uintptr_t)end - (uintptr_t)out);
    for (size_t i = 1; i < parts && LIKELY(end); i++)
        end = put_part(plan, i, fields, even, end);
    if (!whole_record || !end)
        return end;
    *end = (char)HEAD_NO_MORE_FIELDS;
    return field_value(fields, parts - 1).size ? end + 1 : NULL;
}

/* put_key with the general encoder. It declines a fault, a new clue, and a key that may not fit. */
INLINE char *put_any_key(struct parser *parser, const struct fields *fields, struct row *row,
                         char *out)
{
    const struct key_spec *spec = &parser->layout->keys;
    const struct buffer *keys = &parser->batch->keys;
    struct key_encoder *encoder = &parser->encoder;
    char *end = out;

    row->lead = 0;
    for (size_t i = 0; i < spec->count; i++) {
        const struct key_part *part = &spec->parts[i];
        struct text value = field_value(fields, part->column);
        if (KEY_GROWTH * value.size + KEY_OVERHEAD >= (size_t)(keys->data + keys->capacity - end))
            return NULL;
        encoder->clues = 0;
        encoder->rules = layout_rules(parser->layout, part->column);
        end = key_encode(encoder, end, part, value);
        if (!end || encoder->clues & ~parser_clues(parser, part->column))
            return NULL;
        if (i == 0)
            row->lead = (uint32_t)(end - out);
    }
    return end;
}

/* Takes the fields by value, so that the caller's can stay in registers. */
INLINE bool extract(struct parser *parser, struct fields fields, const struct row *row,
                    const char *key_end)
{
    parser->key = row->key;
    buffer_end_at(&parser->batch->keys, key_end);
    return parser_extract(parser, &fields);
}

/* Leaves in the window only records whose keys surely fit in the room, so that none needs a test.
 */
static void keep_to_room(struct window *window, const struct parser *parser, size_t parts)
{
    const struct scan *scan = &parser->splitter.scan;
    const struct buffer *keys = &parser->batch->keys;
    const size_t most = min_size(window->key_bytes, keys->capacity),
                 room = most - min_size(most, keys->size);
    size_t count = window->records - window->done;

    for (; count; count /= 2) {
        uint32_t bytes =
            scan->marks[scan->ends[window->done + count]] - scan->marks[scan->ends[window->done]];
        if (parts * (FAST_KEY_SIZE(0) * count + FAST_KEY_SIZE((size_t)bytes)) < room)
            break;
    }
    window->records = window->done + count;
}

enum kind { KEYS_ALONE, KEYS_OF_EVEN_SCAN, WHOLE_RECORDS, EXTRACTING, ANY_VALUES };

INLINE size_t add_rows(struct parser *parser, struct fast_plan plan, struct window window,
                       size_t parts, enum kind kind)
{
    struct batch *batch = parser->batch;
    const struct scan scan = parser->splitter.scan;
    struct row *row = batch_rows(batch) + batch->count;
    char *const keys = batch->keys.data, *out = keys + batch->keys.size;
    const bool even = kind == KEYS_OF_EVEN_SCAN;
    const uint32_t origin = (uint32_t)(window.base - batch->data.data) + 1;

    for (; window.done < window.records; window.done++, row++) {
        struct fields fields = even ? even_fields(&scan, &parser->splitter, window.base,
                                                  window.done, window.even_width)
                                    : fields_at(&scan, &parser->splitter, window.base, window.done);
        if (!has_plain_shape(&plan, &fields, even))
            break;
        row->start = origin + fields.marks[0];
        row->size = (uint32_t)fields_record(&fields).size;
        row->key = (uint32_t)(out - keys);
        /* Another thread read these cache lines last, so they are slow to get back. */
        prefetch_for_writing(row + 64);
        prefetch_for_writing(out + 1024);
        char *end = kind == ANY_VALUES
                        ? put_any_key(parser, &fields, row, out)
                        : put_key(&plan, parts, kind == WHOLE_RECORDS, &fields, even, row, out);
        if (UNLIKELY(!end))
            break;
        bool extracts = kind == EXTRACTING || (kind == ANY_VALUES && parser->layout->extract);
        if (extracts && UNLIKELY(!extract(parser, fields, row, end))) {
            window.done += !parser->again;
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
    DEFINE_TUNED(                                                                                  \
        size_t, name,                                                                              \
        (struct parser * parser, const struct fast_plan *plan, const struct window *window),       \
        (parser, plan, window), add_rows(parser, *plan, *window, parts, kind))

DEFINE_LOOP(add_without_key, 0, KEYS_ALONE)
DEFINE_LOOP(add_with_one_part, 1, KEYS_ALONE)
DEFINE_LOOP(add_with_two_parts, 2, KEYS_ALONE)
DEFINE_LOOP(add_even_without_key, 0, KEYS_OF_EVEN_SCAN)
DEFINE_LOOP(add_even_with_one_part, 1, KEYS_OF_EVEN_SCAN)
DEFINE_LOOP(add_even_with_two_parts, 2, KEYS_OF_EVEN_SCAN)
DEFINE_LOOP(add_with_any_parts, plan->count, KEYS_ALONE)
DEFINE_LOOP(add_whole_records, plan->count, WHOLE_RECORDS)
DEFINE_LOOP(add_extracting, plan->count, EXTRACTING)
DEFINE_LOOP(add_extracting_with_one_part, 1, EXTRACTING)
DEFINE_LOOP(add_with_any_values, plan->count, ANY_VALUES)

static size_t add_keys_alone(struct parser *parser, const struct fast_plan *plan,
                             const struct window *window)
{
    const bool even = window->even_width;

    switch (plan->count) {
    case 0:
        return (even ? add_even_without_key : add_without_key)(parser, plan, window);
    case 1:
        return (even ? add_even_with_one_part : add_with_one_part)(parser, plan, window);
    case 2:
        return (even ? add_even_with_two_parts : add_with_two_parts)(parser, plan, window);
    default:
        return add_with_any_parts(parser, plan, window);
    }
}

/* When extract_many stops short, the keys after that were made in vain. So it then takes a rest. */
enum { LOOPS_OF_REST = 32 };

/* First the keys of the records, and then their extras. */
static size_t add_by_columns(struct parser *parser, const struct fast_plan *plan,
                             const struct window *window)
{
    const struct layout *layout = parser->layout;
    struct batch *batch = parser->batch;
    size_t keyed = add_keys_alone(parser, plan, window) - window->done;
    size_t whole = layout->extract_many(
        layout->context,
        (struct record_range){parser, window->base, window->done, keyed,
                              batch->extras.data + batch->extras.size, window->even_width});

    batch->extras.size += whole * layout->extra_size;
    if (whole < keyed) {
        batch->count -= keyed - whole;
        batch->keys.size = batch_rows(batch)[batch->count].key;
        parser->singly = LOOPS_OF_REST;
    }
    return window->done + whole;
}

static size_t add_keyed(struct parser *parser, const struct fast_plan *plan,
                        const struct window *window)
{
    if (!parser->layout->extract)
        return add_keys_alone(parser, plan, window);
    if (parser->layout->extract_many && !parser->singly)
        return add_by_columns(parser, plan, window);
    parser->singly -= parser->singly > 0;
    return (plan->count == 1 ? add_extracting_with_one_part : add_extracting)(parser, plan, window);
}

/* How many records in a row get the general encoder, before the faster loops are tried again. */
enum { GENERAL_STREAK = 32 };

static size_t add_some(struct parser *parser, const struct fast_plan *plan, struct window window)
{
    if (plan->whole_record)
        return add_whole_records(parser, plan, &window);
    if (plan->general)
        return add_with_any_values(parser, plan, &window);
    size_t done = add_keyed(parser, plan, &window);
    if (done > window.done)
        return done;
    /* Values such as 9:30 and 31 Jan 2024 would cost far more if each of them ended a loop. */
    window.records = min_size(window.records, done + GENERAL_STREAK);
    return add_with_any_values(parser, plan, &window);
}

size_t batch_add_fast(struct parser *parser, const struct fast_plan *plan,
                      const struct window *window)
{
    struct window some = *window;

    for (bool all = plan->possible; all && !parser->stopped; some.records = window->records) {
        keep_to_room(&some, parser, plan->count);
        if (some.done == some.records)
            break;
        some.done = add_some(parser, plan, some);
        all = some.done == some.records;
    }
    return some.done;
}
