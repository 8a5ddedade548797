#include "io/source.h"

#include "sys/report.h"

#include <stdlib.h>

void source_close(struct source *source)
{
    while (source) {
        struct source *below = source->below;
        if (source->release)
            source->release(source);
        buffer_free(&source->held);
        free(source);
        source = below;
    }
}

void source_note_given(struct source *source, struct text read)
{
    size_t size = min_size(read.size, sizeof source->tail), kept = sizeof source->tail - size;

    memmove(source->tail, source->tail + size, kept);
    memcpy(source->tail + kept, read.data + read.size - size, size);
    if (source->tap)
        source->tap(source->tap_context, read);
}

size_t source_read(struct source *source, char *to, size_t room)
{
    size_t size = 0;

    /* After the failure line it reads on, since that line counts only as the last one. */
    for (bool failed = true; failed && size < room;) {
        size_t got = source->read(source, to + size, room - size);
        source_note_given(source, (struct text){to + size, got});
        size += got;
        failed = memcmp(source->tail, FAILURE_LINE, sizeof source->tail) == 0;
        if (failed && got == 0)
            die("%s: the command that wrote this input failed, so it is incomplete", source->name);
    }
    return size;
}

void *source_layer(struct source *below, size_t size)
{
    struct source *layer = allocate(1, size);

    layer->name = below->name;
    layer->below = below;
    return layer;
}

bool source_refill(struct source *layer)
{
    struct buffer *held = &layer->held;
    const size_t room = 32 * KIB;

    held->size -= layer->taken;
    if (held->size)
        memmove(held->data, held->data + layer->taken, held->size);
    layer->taken = 0;
    size_t got = source_read(layer->below, buffer_room(held, room), room);
    held->size += got;
    return got > 0;
}
