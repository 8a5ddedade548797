/* CSV and TSV. Fields keep their bytes unless the delimiter changes. */
#include "csvcalc/format.h"
#include "csvcalc/read.h"
#include "sys/tuned.h"

/* Neighbouring input columns, which are copied in one piece; or else one computed column. */
struct piece {
    size_t first, end;
    const struct node *node;
};

struct csv {
    struct dialect dialect;
    bool keeps_records; /* whole */
    bool keeps_fields;  /* else each is quoted anew */
    bool marks_empty;   /* a record that would be a blank line is written "" */
    struct buffer pieces;
};

INLINE bool needs_quotes(struct text text, char delimiter)
{
    for (size_t at = 0;; at += sizeof(lanes)) {
        lanes bytes = *(const lanes *)(text.data + at);
        unsigned found = lane_bits((lanes)((bytes == (unsigned char)delimiter) | (bytes == '"') |
                                           (bytes == '\n') | (bytes == '\r')));
        if (found || at + sizeof(lanes) >= text.size)
            return found && at + lowest_bit(found) < text.size;
    }
}

/* Takes padded text. */
INLINE void add_field(struct buffer *out, const struct dialect *dialect, struct text text)
{
    if (UNLIKELY(needs_quotes(text, dialect->delimiter)))
        field_encode(out, dialect, text);
    else
        buffer_add_padded(out, text);
}

INLINE void add_computed(struct buffer *out, const struct csv *csv, const struct machine *machine,
                         const struct node *node, row_index row)
{
    struct value value = values_of(machine, node)[row];
    size_t start = out->size;

    if (value.kind == VALUE_TEXT) {
        add_field(out, &csv->dialect, value_text(value));
        return;
    }
    print_result(out, machine, node, value);
    char delimiter = csv->dialect.delimiter;
    bool is_safe = delimiter == ',' ? node->mark != ',' : delimiter == '\t' || delimiter == ';';
    if (UNLIKELY(!is_safe))
        quote_if_needed(out, start, delimiter);
}

static void add_fields(struct buffer *out, const struct csv *csv, const struct fields *fields,
                       size_t first, size_t end)
{
    for (size_t column = first; column < end; column++) {
        if (csv->keeps_fields)
            buffer_add_padded(out, field_raw(fields, column));
        else
            add_field(out, &csv->dialect, field_value(fields, column));
        buffer_add_byte(out, csv->dialect.delimiter);
    }
}

/* The general path, for any record. Each field is followed by a delimiter. */
static void add_row(struct buffer *out, const struct target *target, struct machine *machine,
                    row_index row)
{
    const struct csv *csv = target->prepared;
    const struct fields fields =
        batch_fields(machine->batch, machine->first + row, &machine->splitter);
    size_t start = out->size;

    for (size_t i = 0; i < BUFFER_COUNT(&csv->pieces, struct piece); i++) {
        const struct piece *piece = BUFFER_ITEMS(&csv->pieces, struct piece) + i;
        if (piece->node) {
            add_computed(out, csv, machine, piece->node, row);
            buffer_add_byte(out, csv->dialect.delimiter);
        }
        add_fields(out, csv, &fields, piece->first, piece->end);
    }
    add_fields(out, csv, &fields, target->plan->input_width, end_of_extra_fields(target, &fields));
    if (csv->marks_empty && out->size == start + 1) {
        out->size = start;
        buffer_format(out, "\"\"%c", csv->dialect.delimiter);
    }
}

INLINE bool build_rows(const struct target *target, struct machine *machine, struct rows rows,
                       struct sink *sink)
{
    const struct csv csv = *(const struct csv *)target->prepared;
    const struct piece *const pieces = BUFFER_ITEMS(&csv.pieces, struct piece);
    const struct piece *const end = pieces + BUFFER_COUNT(&csv.pieces, struct piece);
    const struct batch batch = *machine->batch; /* a copy, which can stay in registers */
    const size_t width = csv.keeps_fields && !csv.marks_empty ? target->plan->input_width : 0;
    const struct line_end line_end = sink->line_end;
    struct buffer *out = &sink->pending;

    for (size_t i = 0; i < rows.count; i++) {
        const struct fields fields = batch_fields(&batch, machine->first + rows.at[i], NULL);
        if (UNLIKELY(fields.count != width))
            add_row(out, target, machine, rows.at[i]);
        for (const struct piece *piece = pieces; fields.count == width && piece < end; piece++) {
            char *to;
            if (piece->node) {
                add_computed(out, &csv, machine, piece->node, rows.at[i]);
                to = buffer_room(out, 1);
            } else {
                uint32_t start = fields.marks[piece->first] + 1;
                size_t size = min_size(fields.marks[piece->end], fields.end) - start;
                to = copy_padded(buffer_room(out, size + 1),
                                 (struct text){fields.base + start, size});
            }
            *to = csv.dialect.delimiter;
            buffer_end_at(out, to + 1);
        }
        buffer_end_at(out, end_line(buffer_room(out, 1) - 1, line_end));
    }
    return true;
}

INLINE bool copy_records(const struct machine *machine, struct rows rows, struct sink *sink)
{
    const struct row *const chunk = batch_rows(machine->batch) + machine->first;
    const struct row *first = chunk + rows.at[0], *last = chunk + rows.at[rows.count - 1];
    const char *const data = machine->batch->data.data;
    const struct line_end line_end = sink->line_end;
    size_t most = last->start + last->size - first->start + rows.count * line_end.size;
    char *to = buffer_room(&sink->pending, most);

    /* For records of common sizes, this costs less than a branch that finds their neighbours. */
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = chunk + rows.at[i];
        to = end_line(copy_record(to, (struct text){data + row->start, row->size}), line_end);
    }
    buffer_end_at(&sink->pending, to);
    return true;
}

DEFINE_TUNED(bool, write_rows,
             (const struct target *target, struct machine *machine, struct rows rows,
              struct sink *out),
             (target, machine, rows, out),
             ((const struct csv *)target->prepared)->keeps_records
                 ? copy_records(machine, rows, out)
                 : build_rows(target, machine, rows, out))

void csv_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                    struct sink *out)
{
    write_rows(target, machine, rows, out);
}

static void find_pieces(struct csv *csv, const struct plan *plan)
{
    struct piece *last = NULL;

    for (size_t i = 0; i < plan_width(plan); i++) {
        const struct output_column *column = plan_columns(plan) + i;
        if (!column->node && last && !last->node && last->end == column->input) {
            last->end++;
            continue;
        }
        last = BUFFER_PUSH(&csv->pieces, struct piece);
        *last = column->node ? (struct piece){.node = column->node}
                             : (struct piece){column->input, column->input + 1};
    }
}

static void write_names(const struct target *target, struct sink *out)
{
    const struct csv *csv = target->prepared;
    const struct header *header = &target->table->header;
    struct splitter splitter = {0};
    struct fields fields = fields_split(&splitter, &header->dialect, buffer_text(&header->record));

    for (size_t i = 0; i < plan_width(target->plan); i++) {
        const struct output_column *column = plan_columns(target->plan) + i;
        bool untouched = csv->keeps_fields && !column->node && !column->renamed;
        if (i)
            buffer_add_byte(&out->pending, csv->dialect.delimiter);
        if (plan_width(target->plan) == 1 && text_trim(column->name).size == 0)
            field_quote(&out->pending, column->name);
        else if (untouched && field_raw(&fields, column->input).data[0] == '"')
            buffer_add(&out->pending, field_raw(&fields, column->input));
        else
            add_column_name(&out->pending, &csv->dialect, column->name, "");
    }
    sink_end_record(out);
    splitter_free(&splitter);
}

/* Nothing in a table of one column shows its delimiter, so readers will take it for a comma. */
static char choose_delimiter(const struct target *target)
{
    const struct table *table = target->table;
    bool shows_none = plan_width(target->plan) == 1 && table->header.columns > 1 &&
                      !table->preamble.separator && !table->settings->delimiter;

    if (target->format->delimiter)
        return target->format->delimiter;
    return (char)(shows_none ? ',' : table->header.dialect.delimiter);
}

void csv_begin(struct target *target, struct sink *out)
{
    const struct table *table = target->table;
    const struct plan *plan = target->plan;
    struct csv *csv = target->prepared = allocate(1, sizeof *csv);

    csv->dialect = table->header.dialect;
    csv->dialect.delimiter = choose_delimiter(target);
    csv->keeps_fields = csv->dialect.delimiter == table->header.dialect.delimiter;
    csv->dialect.quotes |= !csv->keeps_fields;
    csv->keeps_records = csv->keeps_fields && plan_keeps_columns(plan);
    csv->marks_empty = table->settings->no_header && plan_width(plan) == 1 && csv->dialect.quotes;
    find_pieces(csv, plan);
    if (csv->keeps_records && !plan->rename.count) {
        table_write_header(table, out);
        return;
    }
    if (csv->keeps_fields)
        table_begin_output(table, out);
    out->line_end = table->line_end;
    if (!table->settings->no_header)
        write_names(target, out);
}
