/* Whole numbers of 256 bits, for exact sums of squares. The caller sees to it that results fit. */
#ifndef VALUE_UINT256_H
#define VALUE_UINT256_H

#include "sys/bytes.h"

__extension__ typedef unsigned __int128 uint128 __attribute__((aligned(8)));

struct uint256 {
    uint128 high, low;
};

INLINE struct uint256 uint256_add(struct uint256 a, struct uint256 b)
{
    uint128 low = a.low + b.low;
    return (struct uint256){a.high + b.high + (low < a.low), low};
}

INLINE struct uint256 uint256_subtract(struct uint256 a, struct uint256 b)
{
    return (struct uint256){a.high - b.high - (a.low < b.low), a.low - b.low};
}

INLINE struct uint256 uint256_times(struct uint256 a, uint64_t factor)
{
    uint128 middle = (a.low >> 64) * factor;

    return uint256_add((struct uint256){a.high * factor + (middle >> 64), middle << 64},
                       (struct uint256){0, (uint128)(uint64_t)a.low * factor});
}

/* value must be below 2^127. */
INLINE struct uint256 uint256_square(uint128 value)
{
    uint128 high = value >> 64, low = (uint64_t)value, middle = 2 * high * low;

    return uint256_add((struct uint256){high * high, low * low},
                       (struct uint256){middle >> 64, middle << 64});
}

INLINE long double uint256_approximate(struct uint256 value)
{
    return (long double)value.high * 0x1p128L + (long double)value.low;
}

#endif
