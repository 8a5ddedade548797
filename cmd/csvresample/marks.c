#include "csvresample/marks.h"

#include "sys/bytes.h"

enum { MOST_SLOT_BITS = 12, CROWD = 24 };

static struct mark *merge_sort(struct mark *from, struct mark *to, size_t count)
{
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t middle = min_size(start + width, count), end = min_size(middle + width, count);
            size_t left = start, right = middle, out = start;
            while (left < middle && right < end) {
                size_t later = from[right].nanos < from[left].nanos;
                to[out++] = from[left + ((right - left) & -later)]; /* with no branch to guess */
                right += later;
                left += 1 - later;
            }
            while (left < middle)
                to[out++] = from[left++];
            while (right < end)
                to[out++] = from[right++];
        }
        struct mark *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

/* Deals the marks into equal slots of time. False, with nothing done, if some slot is crowded. */
static bool deal(const struct mark *from, struct mark *to, size_t count)
{
    int64_t least = INT64_MAX, most = INT64_MIN;
    uint32_t places[1 << MOST_SLOT_BITS], place = 0;
    bool crowded = false;

    for (size_t i = 0; i < count; i++) {
        least = from[i].nanos < least ? from[i].nanos : least;
        most = from[i].nanos > most ? from[i].nanos : most;
    }
    uint64_t range = (uint64_t)most - (uint64_t)least;
    size_t range_bits = 64 - leading_zeros(range | 1);
    size_t shift =
        range_bits - min_size(range_bits, min_size(65 - leading_zeros(count), MOST_SLOT_BITS));
    size_t slots = (size_t)(range >> shift) + 1;

    memset(places, 0, slots * sizeof *places);
    for (size_t i = 0; i < count; i++)
        crowded |= ++places[((uint64_t)from[i].nanos - (uint64_t)least) >> shift] > CROWD;
    if (crowded)
        return false;
    for (size_t slot = 0; slot < slots; slot++) {
        place += places[slot];
        places[slot] = place;
    }
    for (size_t i = count; i--;)
        to[--places[((uint64_t)from[i].nanos - (uint64_t)least) >> shift]] = from[i];
    return true;
}

struct mark *sort_marks(struct mark *from, struct mark *to, size_t count)
{
    if (count < 2 || !deal(from, to, count))
        return merge_sort(from, to, count);
    for (size_t i = 1; i < count; i++) {
        struct mark mark = to[i];
        size_t at = i;
        for (; at && mark.nanos < to[at - 1].nanos; at--)
            to[at] = to[at - 1];
        to[at] = mark;
    }
    return to;
}
