/* Merges the bundles of one id, whose times overlap, into one order. */
#include "csvresample/bundle.h"

#include <stdlib.h>

struct copy {
    const char *end;
    char bytes[];
};

struct open_bundle {
    wide order; /* of the next entry: its time, and then its position */
    const char *next;
    struct copy *copy;
};

INLINE wide order_at(const char *at)
{
    struct entry entry = entry_at(at);

    return entry.nanos * ((wide)1 << 64) + entry.place_size;
}

INLINE struct text id_of(const char *bundle)
{
    uint32_t size;

    memcpy(&size, bundle, sizeof size);
    return (struct text){bundle + sizeof size, size};
}

void unbundler_add(struct unbundler *unbundler, struct text bundle)
{
    struct copy *copy = allocate(1, sizeof *copy + bundle.size + PADDING);
    struct text id = id_of(memcpy(copy->bytes, bundle.data, bundle.size));
    struct open_bundle added = {order_at(id.data + id.size), id.data + id.size, copy};
    size_t at = BUFFER_COUNT(&unbundler->heap, struct open_bundle);

    copy->end = copy->bytes + bundle.size;
    buffer_extend(&unbundler->heap, sizeof added);
    struct open_bundle *heap = BUFFER_ITEMS(&unbundler->heap, struct open_bundle);
    for (; at && added.order < heap[(at - 1) / 2].order; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

INLINE void replace_top(struct open_bundle *heap, size_t count, struct open_bundle moved)
{
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count)
            child += heap[child + 1].order < heap[child].order;
        if (moved.order < heap[child].order)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

bool unbundler_next(struct unbundler *unbundler, wide time, uint64_t position, struct event *event)
{
    struct open_bundle *heap = BUFFER_ITEMS(&unbundler->heap, struct open_bundle);
    size_t count = BUFFER_COUNT(&unbundler->heap, struct open_bundle);

    if (count == 0)
        return false;
    struct open_bundle top = heap[0];
    struct entry entry = entry_at(top.next);
    event->time = (wide)entry.nanos * SECOND_NANOS;
    if (event->time > time || (event->time == time && entry.place_size >> 16 > position))
        return false;
    struct sample *samples =
        (void *)buffer_room(&unbundler->samples, unbundler->layout.count * sizeof *samples);
    const char *record = samples_restore(samples, top.next + sizeof entry, unbundler->layout);
    top.next += sizeof entry + entry_rest(entry);
    event->record = (struct text){record, (size_t)(top.next - record)};
    event->samples = samples;
    event->id = id_of(top.copy->bytes);
    if (top.next < top.copy->end) {
        top.order = order_at(top.next);
    } else {
        free(unbundler->spent);
        unbundler->spent = top.copy;
        unbundler->heap.size -= sizeof top;
        top = heap[--count];
    }
    replace_top(heap, count, top);
    return true;
}

void unbundler_free(struct unbundler *unbundler)
{
    buffer_free(&unbundler->heap);
    buffer_free(&unbundler->samples);
    free(unbundler->spent);
}
