#include "calc/exactness.h"

#include "calc/functions.h"

#include <stdlib.h>

enum { LEAST_SCALE = -16, SCALES = 64 }; /* a value at any other scale counts as huge */

enum { ROUGH_BITS = 36 }; /* the most that survey_roughly may find */

struct value_range {
    uint64_t magnitudes[SCALES]; /* for each scale, the OR of the values' digits */
    uint16_t symbol;
    bool clash, huge;
};

void exactness_start(struct exactness *exactness, const struct aggregation *aggregation,
                     size_t samples_offset)
{
    size_t count = MEASURE_COUNT(aggregation) + 1;

    *exactness = (struct exactness){aggregation,
                                    samples_offset,
                                    PTHREAD_MUTEX_INITIALIZER,
                                    PTHREAD_COND_INITIALIZER,
                                    .ranges = allocate(count, sizeof(struct value_range)),
                                    .bits = allocate(count, sizeof(unsigned))};
}

static void note_symbol(struct value_range *range, uint16_t symbol)
{
    range->clash |= symbols_clash(range->symbol, symbol);
    range->symbol = symbol ? symbol : range->symbol;
}

static void survey(struct value_range *range, const char *samples, size_t count, size_t stride)
{
    uint64_t huge = 0;

    for (const char *end = samples + count * stride; samples < end; samples += stride) {
        const struct sample *sample = (const void *)samples;
        if (sample->size == 0)
            continue;
        int64_t low = (int64_t)sample->value.digits, sign = low >> 63;
        uint32_t scale = (uint32_t)sample->value.scale - (uint32_t)LEAST_SCALE;
        range->magnitudes[scale % SCALES] |= (uint64_t)(low ^ sign) | 1;
        huge |= (uint64_t)((int64_t)(sample->value.digits >> 64) ^ sign) | scale / SCALES |
                sample->value.rounded;
        if (UNLIKELY(sample->value.symbol))
            note_symbol(range, sample->value.symbol);
    }
    range->huge = huge;
}

/*
 * A quicker survey, which takes every value for as large as the largest and as fine as the finest.
 * False if that would overstate them by much.
 */
static bool survey_roughly(struct value_range *range, const char *samples, size_t count,
                           size_t stride)
{
    uint64_t low = 0, high = 0, details = 0; /* the last has a decimal's other fields */
    struct decimal all;

    for (const char *end = samples + count * stride; samples < end; samples += stride) {
        const struct sample *sample = (const void *)samples;
        if (sample->size == 0)
            continue;
        uint64_t sign = (uint64_t)(sample->value.digits >> 64);
        low |= (uint64_t)sample->value.digits ^ sign;
        high |= sign + 1;
        details |= load_word((const char *)&sample->value.scale);
    }
    memcpy((char *)&all + offsetof(struct decimal, scale), &details, sizeof details);
    if (high > 1 || all.rounded || all.symbol || (uint32_t)all.scale > 7 ||
        low >> (ROUGH_BITS - all.scale * 10 / 3))
        return false;
    range->magnitudes[-LEAST_SCALE] |= low | 1;
    range->magnitudes[all.scale - LEAST_SCALE] |= 1;
    return true;
}

static void widen(struct value_range *range, const struct value_range *more)
{
    for (size_t i = 0; i < SCALES; i++)
        range->magnitudes[i] |= more->magnitudes[i];
    note_symbol(range, more->symbol);
    range->clash |= more->clash;
    range->huge |= more->huge;
}

/* Enough bits for any of the values, counted in the last decimal place that any has. */
static unsigned bits_needed(const struct value_range *range)
{
    unsigned finest = -LEAST_SCALE, bits = range->huge ? 256 : 0;

    for (unsigned scale = finest; scale < SCALES; scale++)
        finest = range->magnitudes[scale] ? scale : finest;
    for (unsigned scale = 0; scale <= finest; scale++)
        if (range->magnitudes[scale]) /* a decimal place is a little under 10/3 bits */
            bits = (unsigned)max_size(bits, 65 - leading_zeros(range->magnitudes[scale]) +
                                                (finest - scale) * 10 / 3);
    return bits;
}

static void judge(struct exactness *exactness, const struct value_range *ranges, size_t rows)
{
    const struct aggregation *aggregation = exactness->aggregation;

    exactness->rows += rows;
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        widen(&exactness->ranges[i], &ranges[i]);
        exactness->bits[i] = bits_needed(&exactness->ranges[i]);
        exactness->lost |= exactness->ranges[i].clash;
        exactness->has_symbols |= exactness->ranges[i].symbol != 0;
    }
    for (size_t i = 0; i < TALLY_COUNT(aggregation); i++) {
        const struct tally_slot *slot = &TALLIES(aggregation)[i];
        exactness->lost |=
            slot->type->is_exact && !slot->type->is_exact(&exactness->bits[slot->measure],
                                                          64 - leading_zeros(exactness->rows));
    }
}

enum verdict exactness_judge(struct exactness *exactness, const struct batch *batch,
                             size_t extra_size)
{
    const struct aggregation *aggregation = exactness->aggregation;
    struct value_range *ranges = allocate(MEASURE_COUNT(aggregation) + 1, sizeof *ranges);

    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++) {
        const char *samples =
            batch->extras.data + exactness->samples_offset + i * sizeof(struct sample);
        /* The first few rows mostly show if the rough way will fail. */
        bool known = measure_takes_text(&MEASURES(aggregation)[i]) ||
                     (survey_roughly(&ranges[i], samples, min_size(batch->count, 16), extra_size) &&
                      survey_roughly(&ranges[i], samples, batch->count, extra_size));
        if (!known)
            survey(&ranges[i], samples, batch->count, extra_size);
    }
    pthread_mutex_lock(&exactness->lock);
    while (exactness->rows != batch->rows_before)
        pthread_cond_wait(&exactness->judged, &exactness->lock);
    judge(exactness, ranges, batch->count);
    enum verdict verdict = exactness->lost          ? ORDER_MATTERS
                           : exactness->has_symbols ? EXACT_WITH_SYMBOLS
                                                    : EXACT_AND_PLAIN;
    pthread_cond_broadcast(&exactness->judged);
    pthread_mutex_unlock(&exactness->lock);
    free(ranges);
    return verdict;
}
