/* Records as the text that COPY and LOAD DATA read. */
#include "csvload/database.h"

static char *put_escaped(char *out, struct text value)
{
    static const char special[] = "\\\t\n\r", letters[] = "\\tnr";

    for (size_t at = 0; at < value.size; at++) {
        const char *found = value.data[at] ? strchr(special, value.data[at]) : NULL;
        if (found)
            *out++ = '\\';
        *out++ = *(found ? &letters[found - special] : &value.data[at]);
    }
    return out;
}

INLINE bool needs_escapes(struct text text)
{
    return text_has_between(text, '\t', '\r') || text_has_between(text, '\\', '\\');
}

void shipment_to_text(struct shipment *shipment, struct buffer *out, size_t size)
{
    for (out->size = 0; shipment->first < shipment->end && out->size < size; shipment->first++) {
        struct text record = row_record(shipment->batch, shipment->first);
        struct fields fields =
            fields_split(shipment->splitter, &shipment->batch->block.dialect, record);
        const char *plain = shipment_plain(shipment, shipment->first);
        size_t most = 2 * record.size + (plain ? PLAIN_GROWTH + 3 : 3) * shipment->columns;
        char *to = buffer_room(out, most);
        bool clean = !needs_escapes(record);
        for (size_t column = 0; column < shipment->columns; column++) {
            struct text value;
            if (shipment_value(shipment, &fields, column, &plain, &value)) {
                to = clean || !needs_escapes(value) ? copy_padded(to, value)
                                                    : put_escaped(to, value);
            } else {
                *to++ = '\\';
                *to++ = 'N';
            }
            *to++ = '\t';
        }
        to[-1] = '\n';
        buffer_end_at(out, to);
    }
}
