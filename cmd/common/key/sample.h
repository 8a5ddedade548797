/*
 * A sample is a value that was read from a record, to be computed with. On its way through a sort
 * it takes a short form, since a sort costs by the byte: 12.5 takes two bytes there, and not 32.
 */
#ifndef KEY_SAMPLE_H
#define KEY_SAMPLE_H

#include "sys/bytes.h"
#include "value/decimal.h"

struct sample {
    struct decimal value;
    uint32_t start, size; /* of the field, in its record; size is 0 for no value */
};

/* Which parts of a sample are wanted. Of the others, only whether there is a value is kept. */
struct sample_use {
    bool number, field;
};

/* The samples among a row's extras. */
struct sample_layout {
    size_t offset, count;
    const struct sample_use *uses;
};

/*
 * The short form begins with one of these, or else with the scale in the high four bits and the
 * digits' size in the low. The digits follow, and then a byte each for the field's start and size.
 */
enum { SAMPLE_EMPTY = 0, SAMPLE_UNCHANGED = 0xff };

#define LONGEST_SHORT_SAMPLE (1 + sizeof(struct sample))

/* Returns the end. */
INLINE char *sample_shorten(char *out, const struct sample *sample, struct sample_use use)
{
    if (sample->size == 0) {
        *out = SAMPLE_EMPTY;
        return out + 1;
    }
    const struct decimal *value = &sample->value;
    const int64_t digits = use.number ? (int64_t)value->digits : 0;
    const uint32_t scale = use.number ? (uint32_t)value->scale : 0;
    if (UNLIKELY(use.number &&
                 (digits != value->digits || scale > 15 || value->rounded || value->symbol)) ||
        UNLIKELY(use.field && (sample->start | sample->size) > UINT8_MAX)) {
        *out = (char)SAMPLE_UNCHANGED;
        memcpy(out + 1, sample, sizeof *sample);
        return out + LONGEST_SHORT_SAMPLE;
    }
    unsigned size = 8 - (unsigned)__builtin_clrsbll(digits) / 8;
    *out = (char)(scale << 4 | size);
    store_word(out + 1, little_endian((uint64_t)digits));
    out += 1 + size;
    if (!use.field)
        return out;
    out[0] = (char)sample->start;
    out[1] = (char)sample->size;
    return out + 2;
}

/* Returns the end of the short form, which must be padded. */
INLINE const char *sample_restore(struct sample *sample, const char *in, struct sample_use use)
{
    const unsigned first = (unsigned char)*in++, size = first % 16, unused = 64 - 8 * size;

    if (UNLIKELY(first == SAMPLE_UNCHANGED)) {
        memcpy(sample, in, sizeof *sample);
        return in + sizeof *sample;
    }
    if (first == SAMPLE_EMPTY) {
        *sample = (struct sample){0};
        return in;
    }
    int64_t digits = (int64_t)(little_endian(load_word(in)) << unused) >> unused;
    in += size;
    *sample = (struct sample){{digits, (int32_t)(first / 16)},
                              use.field ? (unsigned char)in[0] : 0,
                              use.field ? (unsigned char)in[1] : 1};
    return in + (use.field ? 2 : 0);
}

INLINE char *samples_shorten(char *out, const struct sample *samples, struct sample_layout layout)
{
    for (size_t i = 0; i < layout.count; i++)
        out = sample_shorten(out, &samples[i], layout.uses[i]);
    return out;
}

INLINE const char *samples_restore(struct sample *samples, const char *in,
                                   struct sample_layout layout)
{
    for (size_t i = 0; i < layout.count; i++)
        in = sample_restore(&samples[i], in, layout.uses[i]);
    return in;
}

#endif
