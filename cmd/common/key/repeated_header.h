/* Spotting a record that repeats the header, as cat a.csv b.csv leaves one. */
#ifndef KEY_REPEATED_HEADER_H
#define KEY_REPEATED_HEADER_H

#include "key/record.h"
#include "lib/header.h"

/* Up to eight bytes, to be compared in one step. */
struct byte_pattern {
    uint64_t bytes, mask;
};

/*
 * How the header's second field begins, without quotes and with them. That tells nearly every
 * record from the header at little cost. The first field would not do, since a BOM may precede it.
 * All zeros is a probe that no record matches.
 */
struct header_probe {
    struct byte_pattern bare, quoted;
    bool first_bytes[256]; /* of those two; this test alone is cheaper still */
};

/* The header must have two columns or more. */
struct header_probe header_probe_for(const struct header *header);

/* The record must have two fields or more. */
INLINE bool may_repeat_header(const struct header_probe *probe, const struct fields *fields)
{
    const char *field = fields->base + 1 + fields->marks[1];
    uint64_t start;

    if (LIKELY(!probe->first_bytes[(unsigned char)*field]))
        return false;
    memcpy(&start, field, sizeof start);
    return (start & probe->bare.mask) == probe->bare.bytes ||
           (start & probe->quoted.mask) == probe->quoted.bytes;
}

/* Whether the record has the header's names, in quotes or not, perhaps after a BOM. */
bool repeats_header(const struct header *header, const struct fields *fields);

#endif
