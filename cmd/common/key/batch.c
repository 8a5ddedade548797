#include "key/batch.h"

#include "key/batch_fast.h"
#include "key/batch_fields.h"

#include <assert.h>

static void add_finding(struct parser *parser, struct text record, struct finding finding)
{
    finding.start = (uint32_t)(record.data - parser->batch->data.data);
    finding.size = (uint32_t)record.size;
    *BUFFER_PUSH(&parser->batch->findings, struct finding) = finding;
    if (finding.fault && (finding.fault < FIRST_RECORD_FAULT || is_doubt(finding.fault) ||
                          !parser->layout->keep_going))
        parser->stopped = true;
}

bool layout_settle(const struct layout *layout, size_t column, enum fault fault)
{
    const struct column_settler *settler = &layout->settler;

    return is_doubt(fault) && settler->settle && settler->settle(settler->context, column, fault) &&
           clues_settle(layout_rules(layout, column)->settled, fault);
}

void layout_note_clues(const struct layout *layout, size_t column, unsigned clues)
{
    if (layout->settler.note)
        layout->settler.note(layout->settler.context, column, clues);
}

static bool parser_settle(struct parser *parser, const struct fields *fields, size_t column,
                          enum fault fault)
{
    if (!layout_settle(parser->layout, column, fault))
        return false;
    /* The value that settled it may lie where no parser comes, and still be contradicted. */
    parser_note(parser, fields, column, FAULT_NONE, layout_rules(parser->layout, column)->settled);
    return true;
}

bool parser_fault(struct parser *parser, const struct fields *fields, size_t column,
                  enum fault fault)
{
    parser->again = parser_settle(parser, fields, column, fault);
    if (!parser->again)
        add_finding(parser, fields_record(fields),
                    (struct finding){fault, .column = (uint32_t)column});
    return false;
}

void parser_note_new_clues(struct parser *parser, const struct fields *fields, size_t column,
                           unsigned clues)
{
    while (BUFFER_COUNT(&parser->clues, unsigned) <= column)
        *BUFFER_PUSH(&parser->clues, unsigned) = 0;
    BUFFER_ITEMS(&parser->clues, unsigned)[column] |= clues;
    layout_note_clues(parser->layout, column, clues);
    add_finding(parser, fields_record(fields),
                (struct finding){.clues = clues, .column = (uint32_t)column});
}

/* Appends one part of a key. */
static bool add_part(struct parser *parser, const struct fields *fields,
                     const struct key_part *part, struct buffer *keys)
{
    parser->encoder.clues = 0;
    parser->encoder.rules = layout_rules(parser->layout, part->column);
    if (UNLIKELY(!key_append(&parser->encoder, keys, part, field_value(fields, part->column))))
        return parser_fault(parser, fields, part->column, parser->encoder.fault);
    parser->lead = parser->lead ? parser->lead : keys->size - parser->key;
    return parser_note(parser, fields, part->column, FAULT_NONE, parser->encoder.clues);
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
    parser->lead += count == 0;
    return true;
}

/* False for a line that is to be dropped, and for a row of the wrong width. */
static bool is_record(struct parser *parser, const struct fields *fields)
{
    const struct layout *layout = parser->layout;

    if (fields->count == 1 && text_trim(fields_record(fields)).size == 0)
        return parser->batch->block.dialect.keep_blank;
    if (layout->comment && text_equal(fields_record(fields), text_of(layout->comment)))
        return false;
    if (layout->header && fields->count > 1 &&
        (fields->count > layout->width || may_repeat_header(&layout->header_probe, fields)) &&
        repeats_header(layout->header, fields)) {
        add_finding(parser, fields_record(fields), (struct finding){.repeats_header = true});
        return false;
    }
    if (layout->drop_unfilled && fields->count > 1 && fields_blank_from(fields, 0))
        return false;
    if (fields->count > layout->width && !fields_blank_from(fields, layout->width))
        return parser_fault(parser, fields, fields->count, FAULT_WIDE_ROW);
    if (fields->count < layout->least_width &&
        (fields->count == 1 || !fields_blank_from(fields, 0)))
        return parser_fault(parser, fields, fields->count, FAULT_SHORT_ROW);
    return true;
}

/* The general path: takes any record of the last scan, which began at base. */
static void add_record(struct parser *parser, const char *base, size_t index)
{
    const struct key_spec *spec = &parser->layout->keys;
    struct batch *batch = parser->batch;
    struct fields fields = fields_at(&parser->splitter.scan, &parser->splitter, base, index);
    struct text record = fields_record(&fields);
    bool good = is_record(parser, &fields);

    parser->key = batch->keys.size;
    parser->lead = 0;
    if (good && spec->whole_record)
        good = add_whole_record(parser, &fields, &batch->keys);
    for (size_t i = 0; good && i < spec->count; i++)
        good = add_part(parser, &fields, &spec->parts[i], &batch->keys);
    if (good && (!parser->layout->extract || parser_extract(parser, &fields)))
        batch_rows(batch)[batch->count++] = (struct row){(uint32_t)(record.data - batch->data.data),
                                                         (uint32_t)record.size,
                                                         (uint32_t)parser->key,
                                                         {(uint32_t)parser->lead}};
    else
        batch->keys.size = parser->key;
}

/* Adds the records of the last scan, which began at base; returns how many it got through. */
static size_t add_scanned(struct batch *batch, struct parser *parser, const char *base,
                          struct batch_limits limits)
{
    const struct fast_plan plan = fast_plan_for(parser);
    struct window window = {base, 0, min_size(parser->splitter.scan.records, limits.rows),
                            limits.key_bytes, even_width_of(&plan, &parser->splitter.scan, base)};

    buffer_room(&batch->rows, (window.records + 1) * sizeof(struct row));
    buffer_room(&batch->extras, window.records * parser->layout->extra_size);
    while (window.done < window.records && !parser->stopped &&
           batch->keys.size < limits.key_bytes) {
        window.done = batch_add_fast(parser, &plan, &window);
        if (window.done < window.records && !parser->stopped) {
            parser->again = false;
            add_record(parser, base, window.done);
            window.done += !parser->again;
        }
    }
    batch_rows(batch)[batch->count].key = (uint32_t)batch->keys.size;
    batch->rows.size = batch->count * sizeof(struct row);
    if (parser->layout->keep_fields)
        batch_keep_fields(batch, &parser->splitter.scan, base);
    return window.done;
}

/* Notes the fault at which the scan of text stopped. Returns how many bytes to pass over. */
static size_t add_framing_fault(struct parser *parser, struct text text)
{
    const struct scan *scan = &parser->splitter.scan;
    const struct dialect *dialect = &parser->batch->block.dialect;
    const char *field = text.data + scan_fault_at(scan), *start = text.data + scan_size(scan);

    if (!dialect->resume_after || scan->fault == FAULT_MANY_COLUMNS) {
        add_finding(parser, (struct text){field, 0}, (struct finding){.fault = scan->fault});
        return 0;
    }
    size_t size = (size_t)(field - start) + strcspn(field, dialect->resume_after) + 1;
    struct text record = {start, size - 1};
    record.size -= record.data[record.size - 1] == '\r';
    add_finding(parser, record, (struct finding){.fault = FAULT_BROKEN_QUOTE});
    return size;
}

size_t batch_parse(struct batch *batch, struct parser *parser, size_t from,
                   struct batch_limits limits)
{
    struct scan *scan = &parser->splitter.scan;

    assert(from <= batch->block.end && batch->block.end <= batch->data.size);
    parser->batch = batch;
    buffer_room(&batch->keys, 0);
    while (from < batch->block.end && !parser->stopped && batch->keys.size < limits.key_bytes) {
        /* A rejected record counts as a row, since its finding takes memory too. */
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
            from += add_framing_fault(parser, text);
    }
    return from;
}

void batch_clear(struct batch *batch)
{
    batch->count = batch->rows.size = batch->keys.size = 0;
    batch->extras.size = batch->findings.size = 0;
    batch->marks.size = batch->row_marks.size = batch->wordings.size = 0;
    batch->quoted = batch->amended = false;
}

void batch_free(struct batch *batch)
{
    buffer_free(&batch->data);
    buffer_free(&batch->rows);
    buffer_free(&batch->keys);
    buffer_free(&batch->extras);
    buffer_free(&batch->findings);
    buffer_free(&batch->marks);
    buffer_free(&batch->row_marks);
    buffer_free(&batch->wordings);
}

void parser_free(struct parser *parser)
{
    splitter_free(&parser->splitter);
    key_encoder_free(&parser->encoder);
    buffer_free(&parser->clues);
    buffer_free(&parser->scratch);
}
