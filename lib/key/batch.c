#include "key/batch.h"

static void add_finding(struct parser *parser, struct text record, struct finding finding)
{
    finding.start = (uint32_t)(record.data - parser->batch->data.data);
    finding.size = (uint32_t)record.size;
    *BUFFER_PUSH(&parser->batch->findings, struct finding) = finding;
    if (finding.fault && (finding.fault < FIRST_RECORD_FAULT || !parser->layout->keep_going))
        parser->stopped = true;
}

bool parser_fault(struct parser *parser, const struct fields *fields, size_t column,
                  enum fault fault)
{
    add_finding(parser, fields_record(fields), (struct finding){fault, .column = (uint32_t)column});
    return false;
}

void parser_note_new_clues(struct parser *parser, const struct fields *fields, size_t column,
                           unsigned clues)
{
    while (parser->clues.size <= column)
        buffer_add_byte(&parser->clues, 0);
    parser->clues.data[column] = (char)(parser->clues.data[column] | (char)clues);
    add_finding(parser, fields_record(fields),
                (struct finding){.clues = clues, .column = (uint32_t)column});
}

/* Appends one part of a key. */
static bool add_part(struct parser *parser, const struct fields *fields,
                     const struct key_part *part, struct buffer *keys)
{
    struct text value = field_value(fields, part->column);
    char *room = buffer_room(keys, KEY_GROWTH * value.size + KEY_OVERHEAD);

    parser->encoder.clues = 0;
    char *end = key_encode(&parser->encoder, room, part, value);
    if (UNLIKELY(!end))
        return parser_fault(parser, fields, part->column, parser->encoder.fault);
    buffer_end_at(keys, end);
    parser_note_clues(parser, fields, part->column, parser->encoder.clues);
    return true;
}

/* Empty fields at the end are left out, so that a short row equals its filled-out form. */
static bool add_whole_record(struct parser *parser, const struct fields *fields,
                             struct buffer *keys)
{
    size_t count = fields->count;

    while (count && field_value(fields, count - 1).size == 0)
        count--;
    for (struct key_part part = {0}; part.column < count; part.column++)
        if (!add_part(parser, fields, &part, keys))
            return false;
    buffer_add_byte(keys, (char)HEAD_NO_MORE_FIELDS);
    return true;
}

/* The checks on a record of an unusual width, or whose first field may be empty. */
static bool is_record(struct parser *parser, const struct fields *fields)
{
    const struct layout *layout = parser->layout;

    if (fields->count == 1 && text_trim(fields_record(fields)).size == 0)
        return parser->batch->block.dialect.keep_blank;
    if (layout->drop_unfilled && fields->count > 1 && fields_blank_from(fields, 0))
        return false;
    if (fields->count > layout->width && !fields_blank_from(fields, layout->width))
        return parser_fault(parser, fields, fields->count, FAULT_WIDE_ROW);
    return true;
}

/* Takes any record of the last scan. Returns whether it is to be a row. */
static bool add_key_slowly(struct parser *parser, const char *base, size_t index)
{
    const struct key_spec *spec = &parser->layout->keys;
    struct fields fields = fields_at(&parser->splitter.scan, &parser->splitter, base, index);
    bool good = is_record(parser, &fields);

    if (good && spec->whole_record)
        return add_whole_record(parser, &fields, &parser->batch->keys);
    for (size_t i = 0; good && i < spec->count; i++)
        good = add_part(parser, &fields, &spec->parts[i], &parser->batch->keys);
    return good;
}

enum { QUICK_PARTS = 6 };

/* What a usual record is like: one that can have no finding, and whose values have fast exits. */
struct usual {
    size_t least_fields, more_fields;
    char unfilled[2]; /* it does not begin with one of these */
    size_t count;
    struct usual_part {
        size_t column;
        uint64_t flip;
        enum key_route route;
        unsigned clues; /* those that are not news */
    } parts[QUICK_PARTS];
};

static struct usual describe_usual(const struct parser *parser)
{
    const struct layout *layout = parser->layout;
    struct usual usual = {2, .unfilled = {'\n', '\n'},
                          .count = min_size(layout->keys.count, QUICK_PARTS)};
    bool possible = !layout->keys.whole_record && usual.count == layout->keys.count;

    if (layout->drop_unfilled)
        memcpy(usual.unfilled, (char[]){parser->batch->block.dialect.delimiter, ' '}, 2);
    for (size_t i = 0; i < usual.count; i++) {
        const struct key_part *part = &layout->keys.parts[i];
        usual.parts[i] = (struct usual_part){
            part->column, -(uint64_t)part->descending, key_route_of(part, &layout->rules),
            part->column < parser->clues.size ? (unsigned)parser->clues.data[part->column] : 0};
        usual.least_fields = max_size(usual.least_fields, part->column + 1);
        possible &= usual.parts[i].route != ROUTE_NONE;
    }
    if (!possible || usual.least_fields > layout->width)
        usual.least_fields = SIZE_MAX / 2;
    else
        usual.more_fields = layout->width - usual.least_fields;
    return usual;
}

/* Returns the end of the key, or NULL if the record is not a usual one. */
INLINE char *add_key_quickly(const struct usual *usual, const struct value_rules *rules,
                             struct fields fields, char *out)
{
    const char *start = fields_record(&fields).data;

    if (UNLIKELY(fields.count - usual->least_fields > usual->more_fields ||
                 *start == usual->unfilled[0] || *start == usual->unfilled[1] ||
                 memcmp(start, "\"\"", 2) == 0))
        return NULL;
    for (const struct usual_part *part = usual->parts; part < usual->parts + usual->count; part++) {
        struct text value = field_present(&fields, part->column);
        unsigned clues = 0;
        if (fields.quoted)
            value = field_decode(fields.splitter, value);
        /* The commonest kind of part gets a copy of the code with its constants folded in. */
        out = part->route == ROUTE_GUESS && !part->flip
                  ? key_encode_quickly(rules, out, ROUTE_GUESS, 0, value, &clues)
                  : key_encode_quickly(rules, out, part->route, part->flip, value, &clues);
        if (UNLIKELY(!out || (clues & ~part->clues)))
            return NULL;
    }
    return out;
}

/* Adds the records of the last scan, which began at base; returns how many it got through. */
static size_t add_scanned(struct batch *batch, struct parser *parser, const char *base,
                          struct batch_limits limits)
{
    const struct layout *layout = parser->layout;
    const struct usual usual = describe_usual(parser);
    const struct scan scan = parser->splitter.scan;
    size_t records = min_size(scan.records, limits.rows), done = 0, extra_size = layout->extra_size;
    struct row *first = (void *)buffer_room(&batch->rows, (records + 1) * sizeof *first),
               *row = first;
    char *extra = buffer_room(&batch->extras, records * extra_size);
    uint32_t origin = (uint32_t)(base - batch->data.data);

    for (size_t key = batch->keys.size; done < records && key < limits.key_bytes; done++) {
        struct fields fields = fields_at(&scan, &parser->splitter, base, done);
        size_t size = fields_record(&fields).size;
        char *room = buffer_room(&batch->keys, (2 * size + KEY_OVERHEAD) * usual.count);
        *row = (struct row){origin + fields.marks[0] + 1, (uint32_t)size, (uint32_t)key, 0};
        /* Another thread read these lines last, and getting them back takes long. */
        prefetch_for_writing(row + 64);
        prefetch_for_writing(room + 1024);
        char *end = add_key_quickly(&usual, &layout->rules, fields, room);
        if (LIKELY(end))
            buffer_end_at(&batch->keys, end);
        bool kept = end || add_key_slowly(parser, base, done);
        if (layout->extract && kept) {
            struct fields copy = fields; /* so that fields itself can stay in registers */
            parser->key = key;
            prefetch_for_writing(extra + 2048);
            kept = layout->extract(layout->context, parser, &copy, extra);
            extra += kept ? extra_size : 0;
        }
        if (LIKELY(kept)) {
            row++;
            key = batch->keys.size;
        } else {
            batch->keys.size = key;
            records = parser->stopped ? 0 : records;
        }
    }
    row->key = (uint32_t)batch->keys.size;
    batch->count += (size_t)(row - first);
    buffer_end_at(&batch->rows, (char *)row);
    buffer_end_at(&batch->extras, extra);
    return done;
}

size_t batch_parse(struct batch *batch, struct parser *parser, size_t from,
                   struct batch_limits limits)
{
    struct scan *scan = &parser->splitter.scan;

    parser->batch = batch;
    parser->encoder.rules = &parser->layout->rules;
    buffer_room(&batch->keys, 0);
    while (from < batch->block.end && !parser->stopped && batch->keys.size < limits.key_bytes) {
        /* A record set aside takes memory too. */
        size_t used = batch->count +
                      BUFFER_COUNT(&batch->findings, struct finding) * parser->layout->keep_going;
        if (used >= limits.rows)
            break;
        struct text text = {batch->data.data + from, batch->block.end - from};
        struct batch_limits left = {limits.rows - used, limits.key_bytes};
        scan_records(scan, &batch->block.dialect, text, min_size(left.rows, SCAN_WINDOW / 64) * 64);
        size_t done = add_scanned(batch, parser, text.data, left);
        from += (uint32_t)(scan->marks[scan->ends[done]] + 1);
        if (scan->fault && done == scan->records && !parser->stopped)
            add_finding(parser, (struct text){text.data + scan_fault_at(scan), 0},
                        (struct finding){.fault = scan->fault});
    }
    return from;
}

void batch_clear(struct batch *batch)
{
    batch->count = batch->rows.size = batch->keys.size = 0;
    batch->extras.size = batch->findings.size = 0;
}

void batch_free(struct batch *batch)
{
    buffer_free(&batch->data);
    buffer_free(&batch->rows);
    buffer_free(&batch->keys);
    buffer_free(&batch->extras);
    buffer_free(&batch->findings);
}

void parser_free(struct parser *parser)
{
    splitter_free(&parser->splitter);
    buffer_free(&parser->encoder.folded);
    buffer_free(&parser->clues);
}
