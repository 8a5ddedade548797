/* Spotting a record that repeats the header, as cat a.csv b.csv leaves one. */
#ifndef KEY_REPEATED_HEADER_H
#define KEY_REPEATED_HEADER_H

#include "key/record.h"
#include "lib/header.h"

/* Up to eight bytes, to be compared in one step. */
struct byte_pattern {
    uint64_t bytes;   /* with ones where ignored has them */
    uint64_t ignored; /* the bits that may be anything */
};

/*
 * How the header's second field begins, without quotes and with them. That tells nearly every
 * record from the header at little cost. The first field would not do, since a BOM may precede it.
 * All zeros is a probe that hardly any record matches.
 */
struct header_probe {
    struct byte_pattern bare, quoted;
};

/* The header must have two columns or more. */
struct header_probe header_probe_for(const struct header *header);

/* The record must have two fields or more. */
INLINE bool may_repeat_header(const struct header_probe *probe, const struct fields *fields)
{
    const uint64_t start = load_word(fields->base + 1 + fields->marks[1]);

    /* A first test of one byte would be cheaper, but in many files it is hard to predict. */
    return UNLIKELY((start | probe->bare.ignored) == probe->bare.bytes) ||
           UNLIKELY((start | probe->quoted.ignored) == probe->quoted.bytes);
}

/* Whether the record has the header's names, in quotes or not, perhaps after a BOM. */
bool repeats_header(const struct header *header, const struct fields *fields);

#endif
