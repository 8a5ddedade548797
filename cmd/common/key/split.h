/* A quick way to take apart a record that is no longer beside its scan. */
#ifndef KEY_SPLIT_H
#define KEY_SPLIT_H

#include "lib/fields.h"
#include "sys/bytes.h"

/* fields_split for a padded record. One with no quote needs no scan, and keeps its marks here. */
INLINE struct fields fields_split_fast(struct splitter *splitter, struct buffer *marks,
                                       const struct dialect *dialect, struct text record)
{
    const unsigned char delimiter = (unsigned char)dialect->delimiter;

    if (record.size > SCAN_WINDOW)
        return fields_split(splitter, dialect, record);
    uint32_t *first = (void *)buffer_room(marks, (record.size + 2) * sizeof *first), *last = first;
    *first = UINT32_MAX;
    for (size_t at = 0; at < record.size; at += 16) {
        unsigned within = (unsigned)low_bits(min_size(record.size - at, 16));
        if (bytes_between(record.data + at, '"', '"') & within)
            return fields_split(splitter, dialect, record);
        for (unsigned found = bytes_between(record.data + at, delimiter, delimiter) & within; found;
             found &= found - 1)
            *++last = (uint32_t)(at + lowest_bit(found));
    }
    *++last = (uint32_t)record.size;
    return (struct fields){record.data,           first, (size_t)(last - first),
                           (uint32_t)record.size, false, splitter};
}

#endif
