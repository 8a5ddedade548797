#include "lib/quote.h"

#include "lib/csvtape.h"

#include <csv.h>

static bool field_needs_quotes(const struct dialect *dialect, struct text value)
{
    for (size_t at = 0; at < value.size; at++) {
        char c = value.data[at];
        if (c == dialect->delimiter || c == '\n' || c == '\r' || (c == '"' && dialect->quotes))
            return true;
    }
    return false;
}

void field_quote(struct buffer *out, struct text value)
{
    size_t most = 2 * value.size + 2;
    out->size += csv_write(buffer_room(out, most), most, value.size ? value.data : "", value.size);
}

void field_encode(struct buffer *out, const struct dialect *dialect, struct text value)
{
    if (field_needs_quotes(dialect, value))
        field_quote(out, value);
    else
        buffer_add(out, value);
}

size_t csvtape_quote(char *to, size_t room, const char *value, size_t size, char delimiter)
{
    const struct dialect dialect = {delimiter ? delimiter : ',', .quotes = true};
    size_t length = size;

    if (field_needs_quotes(&dialect, (struct text){value, size}))
        length = csv_write(to, room, value, size);
    else if (room && size)
        memcpy(to, value, min_size(size, room));
    if (room)
        to[min_size(length, room - 1)] = '\0';
    return length;
}
