#include "key/packed.h"

#include "sys/tuned.h"

/* Each row's size leads to the next, so a walk over them would wait for every line of memory. */
enum { READ_AHEAD = 2048 };

enum {
    SHORTEST_ROW = SHORT_SIZES + 2, /* which takes in the first of long sizes too */
    STEP = 4096,                    /* the bytes of rows that room is made for at once */
};

char *pack_long_sizes(char *start, struct packed_sizes sizes)
{
    memmove(start + LONG_SIZES, start + SHORT_SIZES, sizes.row - SHORT_SIZES);
    sizes.row += LONG_SIZES - SHORT_SIZES;
    start[0] = 0;
    memcpy(start + 1, &sizes, sizeof sizes);
    return start + sizes.row;
}

static void read_up_to(struct reader *reader, struct buffer *data, size_t size)
{
    while (data->size < size && !reader->ended) {
        size_t wanted = size - data->size;
        size_t got = reader->read(reader->context, buffer_room(data, wanted), wanted);
        data->size += got;
        reader->ended = got == 0;
    }
}

/* Adds the whole rows of the next STEP bytes, or else one longer row. Returns where they end. */
INLINE size_t index_some(struct batch *batch, size_t at, size_t time_size)
{
    const struct text data = buffer_text(&batch->data);
    struct row *row = (void *)buffer_room(&batch->rows, (STEP / SHORTEST_ROW + 2) * sizeof *row);
    struct packed_sizes sizes;
    size_t key_at = batch->keys.size;

    packed_sizes_at(data.data + at, &sizes);
    const size_t stop = min_size(at + max_size(sizes.row, STEP), data.size);
    char *const keys = buffer_room(&batch->keys, stop - at) - key_at;
    for (; at + SHORTEST_ROW <= stop; at += sizes.row, row++) {
        struct text key = {packed_sizes_at(data.data + at, &sizes)};
        __builtin_prefetch(key.data + READ_AHEAD);
        __builtin_prefetch(key.data + READ_AHEAD + 64);
        if (UNLIKELY(at + sizes.row > stop))
            break;
        key.size = sizes.key + time_size;
        *row = (struct row){(uint32_t)at,
                            sizes.row,
                            (uint32_t)key_at,
                            {sizes.key ? sizes.key : (uint32_t)key.size}};
        copy_short(keys + key_at, key);
        key_at += key.size;
    }
    row->key = (uint32_t)key_at;
    batch->keys.size = key_at;
    buffer_end_at(&batch->rows, (char *)row);
    return at;
}

DEFINE_TUNED(size_t, index_step, (struct batch * batch, size_t at, size_t time_size),
             (batch, at, time_size), index_some(batch, at, time_size))

/* Returns where the whole rows end. */
static size_t index_rows(struct batch *batch, const struct packing *packing)
{
    size_t at = 0;

    batch_clear(batch);
    for (size_t next; at + SHORTEST_ROW <= batch->data.size &&
                      (next = index_step(batch, at, packing->time_size)) > at;)
        at = next;
    batch->count = BUFFER_COUNT(&batch->rows, struct row);
    return at;
}

void packed_index(struct batch *batch, const struct packing *packing)
{
    index_rows(batch, packing);
}

bool packed_read(struct reader *reader, struct batch *batch, const struct packing *packing,
                 size_t target)
{
    struct buffer *data = &batch->data;
    struct packed_sizes first;

    buffer_set(data, buffer_text(&reader->ahead));
    read_up_to(reader, data, max_size(target, LONG_SIZES));
    if (data->size == 0)
        return false;
    packed_sizes_at(data->data, &first);
    read_up_to(reader, data, first.row);
    size_t end = index_rows(batch, packing);
    buffer_set(&reader->ahead, text_from(buffer_text(data), end));
    data->size = end;
    return true;
}
