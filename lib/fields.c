#include "lib/fields.h"

#include <csv.h>
#include <stdlib.h>

struct fields fields_split(struct splitter *splitter, const struct dialect *dialect,
                           struct text record)
{
    struct scan *scan = &splitter->scan;

    scan_records(scan, dialect, record, 0);
    scan->marks[scan->marked] = (uint32_t)record.size;
    return (struct fields){record.data,           scan->marks,  scan->marked,
                           (uint32_t)record.size, scan->quoted, splitter};
}

void splitter_free(struct splitter *splitter)
{
    if (splitter->parser)
        csv_free(splitter->parser);
    free(splitter->parser);
    splitter->parser = NULL;
    scan_free(&splitter->scan);
    buffer_free(&splitter->value);
}

static void keep_value(void *data, size_t size, void *buffer)
{
    buffer_set(buffer, (struct text){data, size});
}

struct text field_decode_irregular(struct splitter *splitter, struct text raw)
{
    struct text trimmed = text_trim(raw);

    /* libcsv would trim an unquoted field, whose blanks are data. */
    if (trimmed.size == 0 || trimmed.data[0] != '"')
        return raw;
    if (!splitter->parser) {
        splitter->parser = allocate(1, sizeof *splitter->parser);
        csv_init(splitter->parser, CSV_STRICT);
    }
    csv_set_blk_size(splitter->parser, trimmed.size); /* its default step is quadratic */
    /* The scanner has vouched for the quotes, so only memory can fail. */
    if (csv_parse(splitter->parser, trimmed.data, trimmed.size, NULL, NULL, NULL) != trimmed.size)
        out_of_memory();
    csv_fini(splitter->parser, keep_value, NULL, &splitter->value);
    return buffer_text(&splitter->value);
}

bool fields_blank_from(const struct fields *fields, size_t column)
{
    for (; column < fields->count; column++)
        if (text_trim(field_value(fields, column)).size)
            return false;
    return true;
}
