#include "csvload/convert.h"

/* Appends the plain form of a value, if it has one. Otherwise it says what is wrong. */
static struct complaint add_plain(struct buffer *out, const struct load *load,
                                  const struct filled_column *column, struct text text)
{
    struct scalar scalar;

    if (value_is_missing(&column->rules, text))
        return (struct complaint){0};
    enum fault fault = plain_read(&scalar, column, text);
    if (fault && column->type.takes_others && !memchr(text.data, '\0', text.size)) {
        buffer_add(out, text);
        return (struct complaint){0};
    }
    if (fault)
        return plain_complaint(column, fault);
    return (struct complaint){plain_print(out, column, &scalar, load->backend->utc_suffix),
                              "change the value, or the column's type"};
}

/* Returns NULL, or the remedy for the reason that it leaves in the converter. */
static const char *convert_row(struct converter *converter, const struct load *load,
                               const struct fields *fields)
{
    const struct filled_column *columns = load->destination.columns;

    for (size_t column = 0; column < load->table.header.columns; column++) {
        if (columns[column].type.kind == KIND_TEXT)
            continue;
        struct text text = field_value(fields, column);
        struct complaint complaint = add_plain(&converter->plain, load, &columns[column], text);
        if (complaint.what) {
            converter->reason.size = 0;
            buffer_format(&converter->reason, "%s in column %s (%s) %s", QUOTED(text),
                          table_column_label(&load->table, column).string,
                          columns[column].type_name, complaint.what);
            return complaint.remedy;
        }
        buffer_add_byte(&converter->plain, '\0');
    }
    return NULL;
}

/* The place of a row, counted on from that of an earlier one. */
static struct place place_of(const struct batch *batch, const struct row *row, struct place earlier)
{
    size_t from = batch->block.start + (size_t)(earlier.offset - batch->block.offset);
    struct text between = {batch->data.data + from, row->start - from};

    return (struct place){earlier.name, earlier.line + count_lines(&batch->block.dialect, between),
                          earlier.offset + between.size};
}

bool convert(struct converter *converter, const struct load *load, struct shipper *shipper,
             struct shipment *shipment)
{
    const struct batch *batch = shipment->batch;
    struct place place = place_in(batch, batch->block.start);

    converter->rows.size = converter->plain.size = 0;
    buffer_room(&converter->rows, 0);
    for (const struct row *row = shipment->first; row < shipment->end; row++) {
        struct text record = row_record(batch, row);
        struct fields fields = fields_split(shipment->splitter, &batch->block.dialect, record);
        size_t start = converter->plain.size;
        const char *remedy = convert_row(converter, load, &fields);
        if (!remedy) {
            *BUFFER_PUSH(&converter->rows, struct row) =
                (struct row){row->start, row->size, (uint32_t)start};
            continue;
        }
        converter->plain.size = start;
        place = place_of(batch, row, place);
        if (!shipper->sets_aside) {
            warn("%s: %s; %s", WHERE(place), converter->reason.data, remedy);
            return false;
        }
        refusals_add_malformed(&shipper->refusals, place, buffer_text(&converter->reason), record);
    }
    shipment->first = BUFFER_ITEMS(&converter->rows, struct row);
    shipment->end = shipment->first + BUFFER_COUNT(&converter->rows, struct row);
    shipment->plain = converter->plain.data;
    return true;
}

void converter_free(struct converter *converter)
{
    buffer_free(&converter->rows);
    buffer_free(&converter->plain);
    buffer_free(&converter->reason);
}
