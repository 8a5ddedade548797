#include "table/whereabouts.h"

#include "key/packed.h"

#include <stdio.h>

struct whereabouts whereabouts_of(struct place place)
{
    struct whereabouts where;

    if (place.tracer)
        place = place.tracer->trace(place.tracer, place);
    snprintf(where.string, sizeof where.string, place.line ? "%s:%" PRIu64 : "%s: byte %" PRIu64,
             place.name, place.line ? place.line : place.offset);
    return where;
}

static struct place place_before_sort(const struct batch *batch, const char *record)
{
    struct origin origin = origin_of(record);
    const struct summary *summary = origin.source;

    return summary && origin.line == IS_SUMMARY
               ? (struct place){summary->name, summary->line}
               : (struct place){origin.source ? origin.source : batch->block.name, origin.line};
}

struct place place_after(struct place place, const struct batch *batch, size_t from, size_t to)
{
    if (batch->packed)
        return place_before_sort(batch, batch->data.data + to);
    if (place.line)
        place.line +=
            count_lines(&batch->block.dialect, (struct text){batch->data.data + from, to - from});
    place.offset += to - from;
    place.tracer = batch->tracer;
    place.rest = (struct text){batch->data.data + to, batch->block.end - to};
    return place;
}

struct place place_in(const struct batch *batch, size_t start)
{
    const struct block *block = &batch->block;
    return place_after((struct place){block->name, block->line, block->offset}, batch, block->start,
                       start);
}
