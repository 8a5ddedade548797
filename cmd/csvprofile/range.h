/* The least, greatest, first and last of some neighbouring values, and which ways they step. */
#ifndef CSVPROFILE_RANGE_H
#define CSVPROFILE_RANGE_H

#include "value/decimal.h"

struct point {
    struct text spelled; /* padded */
    uint64_t lead;       /* its first eight bytes, which decide most comparisons by bytes */
    struct decimal value;
};

enum measure { BY_BYTES, BY_VALUE };
enum end { LEAST, GREATEST, FIRST, LAST, ENDS };

/* All zeros is an empty one. Of equal values, the first is the least or the greatest. */
struct range {
    struct point ends[ENDS];
    bool filled, rises, falls;
};

/* A range with its own copy of the spellings. */
struct kept_range {
    struct range range;
    struct buffer spellings[ENDS];
};

INLINE struct point point_of(struct text spelled)
{
    uint64_t lead = load_word(spelled.data) & load_word(leading_ones(min_size(spelled.size, 8)));

    return (struct point){spelled, big_endian(lead)};
}

INLINE int point_compare(const struct point *a, const struct point *b, enum measure measure)
{
    if (measure == BY_VALUE)
        return decimal_compare(&a->value, &b->value);
    if (a->lead != b->lead)
        return a->lead < b->lead ? -1 : 1;
    size_t size = min_size(a->spelled.size, b->spelled.size);
    size_t same = common_prefix(a->spelled.data, b->spelled.data, size);
    if (same < size)
        return (unsigned char)a->spelled.data[same] - (unsigned char)b->spelled.data[same];
    return (a->spelled.size > size) - (b->spelled.size > size);
}

INLINE bool point_is_before(const struct point *a, const struct point *b, enum measure measure)
{
    if (measure == BY_VALUE && LIKELY(a->value.scale == b->value.scale))
        return a->value.digits < b->value.digits;
    return point_compare(a, b, measure) < 0;
}

INLINE void range_widen(struct range *range, const struct point *point, enum measure measure)
{
    if (point_is_before(point, &range->ends[LEAST], measure))
        range->ends[LEAST] = *point;
    else if (point_is_before(&range->ends[GREATEST], point, measure))
        range->ends[GREATEST] = *point;
}

INLINE void range_add(struct range *range, const struct point *point, enum measure measure)
{
    if (range->rises && range->falls) { /* then the last value is of no further use */
        range_widen(range, point, measure);
    } else if (UNLIKELY(!range->filled)) {
        *range = (struct range){{*point, *point, *point, *point}, true};
    } else {
        int step = point_compare(point, &range->ends[LAST], measure);
        if (step == 0)
            return;
        *(step > 0 ? &range->rises : &range->falls) = true;
        range->ends[LAST] = *point;
        if (range->rises && range->falls)
            range_widen(range, point, measure);
        else
            range->ends[step > 0 ? GREATEST : LEAST] = *point;
    }
}

/* Adds the range of the values that follow. */
void range_append(struct kept_range *kept, const struct range *next, enum measure measure);

/* "ascending", "descending", "constant" or "". */
const char *range_order(const struct range *range);

#endif
