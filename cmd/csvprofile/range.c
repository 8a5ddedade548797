#include "csvprofile/range.h"

void range_append(struct kept_range *kept, const struct range *next, enum measure measure)
{
    struct range *range = &kept->range;

    if (!next->filled)
        return;
    range_add(range, &next->ends[FIRST], measure);
    range_widen(range, &next->ends[LEAST], measure);
    range_widen(range, &next->ends[GREATEST], measure);
    range->ends[LAST] = next->ends[LAST];
    range->rises |= next->rises;
    range->falls |= next->falls;
    for (size_t end = 0; end < ENDS; end++) {
        struct text *spelled = &range->ends[end].spelled;
        if (spelled->data == kept->spellings[end].data)
            continue;
        buffer_set(&kept->spellings[end], *spelled);
        *spelled = buffer_text(&kept->spellings[end]);
    }
}

const char *range_order(const struct range *range)
{
    if (!range->filled || (range->rises && range->falls))
        return "";
    return range->rises ? "ascending" : range->falls ? "descending" : "constant";
}
