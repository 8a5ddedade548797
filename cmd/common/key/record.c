#include "key/record.h"

struct fields fields_split(struct splitter *splitter, const struct dialect *dialect,
                           struct text record)
{
    struct scan *scan = &splitter->scan;

    scan_records(scan, dialect, record, 0);
    scan->marks[scan->marked] = (uint32_t)record.size;
    return (struct fields){record.data,           scan->marks,  scan->marked,
                           (uint32_t)record.size, scan->quoted, splitter};
}

bool fields_blank_from(const struct fields *fields, size_t column)
{
    for (; column < fields->count; column++)
        if (text_trim(field_value(fields, column)).size)
            return false;
    return true;
}
