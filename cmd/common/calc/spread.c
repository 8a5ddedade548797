/*
 * The sums of the values and of their squares are exact, so the result does not depend on the order
 * in which rows are added or tallies combined. That holds while the squares, counted in the last
 * decimal place of any value, add up to less than 2^188: a million values of 25 digits do. Beyond
 * that the tally goes on in floating point.
 */
#include "calc/spread.h"

#include "calc/sum.h"
#include "value/uint256.h"

#include <math.h>

enum { SQUARE_BITS = 188 }; /* so that any count times the squares fits 256 bits */

struct exact_sums {
    wide values; /* in units of 10^-scale */
    struct uint256 squares;
    int32_t scale;
};

/* Measured from an origin among them, large numbers that differ little keep their precision. */
struct rounded_sums {
    struct decimal origin;
    real deviations, squares; /* the sums of value - origin, and of its square */
};

struct spread {
    uint64_t count;
    bool is_rounded;
    union {
        struct exact_sums exact;
        struct rounded_sums rounded;
    };
};

INLINE uint128 magnitude(wide value)
{
    return value < 0 ? -(uint128)value : (uint128)value;
}

INLINE bool within_limit(struct uint256 squares)
{
    return squares.high >> (SQUARE_BITS - 128) == 0;
}

static bool raise_scale(struct exact_sums *sums, int32_t scale)
{
    for (; sums->scale < scale && (sums->squares.high || sums->squares.low); sums->scale++) {
        sums->squares = uint256_times(sums->squares, 100);
        if (!within_limit(sums->squares))
            return false;
        sums->values *= 10;
    }
    sums->scale = scale;
    return true;
}

/* False, with no change, if the result would be beyond the limit. */
INLINE bool add_exactly(struct exact_sums *sums, struct exact_sums more)
{
    struct exact_sums total = *sums;

    if (UNLIKELY(total.scale != more.scale) &&
        !(total.scale < more.scale ? raise_scale(&total, more.scale)
                                   : raise_scale(&more, total.scale)))
        return false;
    total.values += more.values;
    total.squares = uint256_add(total.squares, more.squares);
    if (!within_limit(total.squares))
        return false;
    *sums = total;
    return true;
}

/* The sum of the squares of the values' distances from their mean. */
static long double squares_about_mean(const struct spread *spread)
{
    long double count = (long double)spread->count;

    if (spread->is_rounded) {
        const struct rounded_sums *sums = &spread->rounded;
        long double squares = sums->squares - sums->deviations * sums->deviations / count;
        return squares < 0 ? 0 : squares;
    }
    struct uint256 difference =
        uint256_subtract(uint256_times(spread->exact.squares, spread->count),
                         uint256_square(magnitude(spread->exact.values)));
    if (!difference.high && !difference.low) /* whatever the scale, even one that overflows */
        return 0;
    return times_power_of_ten(uint256_approximate(difference) / count,
                              -2 * (int64_t)spread->exact.scale);
}

static struct rounded_sums rounded_sums_of(const struct spread *spread)
{
    if (spread->is_rounded)
        return spread->rounded;
    const struct exact_sums *sums = &spread->exact;
    long double deviations =
        decimal_approximate(&(struct decimal){sums->values % spread->count, sums->scale, false});
    return (struct rounded_sums){{sums->values / spread->count, sums->scale, false},
                                 deviations,
                                 squares_about_mean(spread) +
                                     deviations * deviations / (long double)spread->count};
}

/* Moves the other's sums to this origin: each of its deviations d becomes d + shift. */
static void add_rounded(struct spread *spread, const struct spread *other)
{
    struct rounded_sums sums = rounded_sums_of(spread), more = rounded_sums_of(other);
    long double shift = decimal_difference(&more.origin, &sums.origin),
                shifts = shift * (long double)other->count;

    sums.deviations += more.deviations + shifts;
    sums.squares += more.squares + shift * (2 * more.deviations + shifts);
    spread->rounded = sums;
    spread->is_rounded = true;
}

/* Leaves the count as it is. */
INLINE void add_sums(struct spread *spread, const struct spread *other)
{
    if (spread->count == 0) {
        *spread = *other;
        spread->count = 0;
    } else if (spread->is_rounded || other->is_rounded ||
               !add_exactly(&spread->exact, other->exact)) {
        add_rounded(spread, other);
    }
}

static void add_spread(struct aggregator *aggregator, void *tally, const struct sample *sample,
                       const char *record)
{
    const struct decimal *value = &sample->value;
    uint128 size = magnitude(value->digits);
    struct spread *spread = tally;

    (void)aggregator, (void)record;
    if (UNLIKELY(value->rounded || size >> SQUARE_BITS / 2))
        add_sums(spread, &(struct spread){1, true, .rounded = {*value}});
    else
        add_sums(spread,
                 &(struct spread){1, false,
                                  .exact = {value->digits, uint256_square(size), value->scale}});
    spread->count++;
}

static bool subtract_spread(void *tally, const struct sample *sample)
{
    const struct decimal *value = &sample->value;
    struct spread *spread = tally;

    if (spread->is_rounded)
        return false;
    struct exact_sums less = {value->digits, uint256_square(magnitude(value->digits)),
                              value->scale};
    raise_scale(&less, spread->exact.scale); /* it fits, since it is part of the sums */
    spread->exact.values -= less.values;
    spread->exact.squares = uint256_subtract(spread->exact.squares, less.squares);
    spread->count--;
    return true;
}

static void combine_spreads(struct aggregator *aggregator, void *tally, const void *other)
{
    (void)aggregator;
    add_sums(tally, other);
}

static long double variance(const struct spread *spread)
{
    return squares_about_mean(spread) / (long double)(spread->count - 1);
}

void print_variance(struct aggregator *aggregator, struct buffer *out, const void *tally,
                    const struct result *result)
{
    const struct spread *spread = tally;

    if (spread->count > 1)
        result_print_rounded(aggregator, out, result, variance(spread));
}

void print_stddev(struct aggregator *aggregator, struct buffer *out, const void *tally,
                  const struct result *result)
{
    const struct spread *spread = tally;

    if (spread->count > 1)
        result_print_rounded(aggregator, out, result, sqrtl(variance(spread)));
}

static bool spread_is_exact(const unsigned *bits, unsigned row_bits)
{
    return 2 * bits[0] + row_bits < SQUARE_BITS;
}

const struct tally_type spread_tally = {sizeof(struct spread), add_spread, combine_spreads,
                                        .is_exact = spread_is_exact, .subtract = subtract_spread};
