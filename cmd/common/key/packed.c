#include "key/packed.h"

#include "sys/tuned.h"

/* Each row's size leads to the next, so a walk over them would wait for every line of memory. */
enum { READ_AHEAD = 1024 };

enum { SUMMARY_START = 192 }; /* the bytes of a summary that are worth prefetching */

char *pack_long_sizes(char *start, struct packed_sizes sizes)
{
    memmove(start + LONG_SIZES, start + SHORT_SIZES, sizes.row - SHORT_SIZES);
    sizes.row += LONG_SIZES - SHORT_SIZES;
    start[0] = 0;
    memcpy(start + 1, &sizes, sizeof sizes);
    return start + sizes.row;
}

/* Returns where the row's key is. */
INLINE const char *read_sizes(const char *row, struct packed_sizes *sizes)
{
    const unsigned char *bytes = (const void *)row;

    __builtin_prefetch(row + READ_AHEAD);
    if (LIKELY(bytes[0])) {
        *sizes = (struct packed_sizes){bytes[0], bytes[1], bytes[2]};
        return row + SHORT_SIZES;
    }
    struct packed_sizes stored; /* so that the caller's can stay in registers */
    memcpy(&stored, row + 1, sizeof stored);
    *sizes = stored;
    return row + LONG_SIZES;
}

/* SIZE_MAX if the data ends before its sizes do. */
INLINE size_t row_end(struct text data, size_t start)
{
    struct packed_sizes sizes;
    const char *key = read_sizes(data.data + start, &sizes);

    return key > data.data + data.size ? SIZE_MAX : start + sizes.row;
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

/* Reads at least one whole row, if there is one. The last may be cut short. */
static void read_rows(struct reader *reader, struct buffer *data, size_t target)
{
    buffer_set(data, buffer_text(&reader->ahead));
    read_up_to(reader, data, max_size(target, LONG_SIZES));
    if (data->size)
        read_up_to(reader, data, row_end(buffer_text(data), 0));
}

static bool put_back(struct reader *reader, struct buffer *data, size_t from)
{
    buffer_set(&reader->ahead, text_from(buffer_text(data), from));
    data->size = from;
    return from > 0;
}

bool packed_read(struct reader *reader, struct buffer *data, size_t target)
{
    size_t end = 0;

    read_rows(reader, data, target);
    const struct text all = buffer_text(data);
    for (size_t next; end < all.size && (next = row_end(all, end)) <= all.size;)
        end = next;
    return put_back(reader, data, end);
}

/* buffer_extend on the caller's copy of a buffer, which can stay in registers. */
INLINE char *room_in(struct buffer *copy, struct buffer *buffer, size_t size)
{
    if (UNLIKELY(copy->size + size >= copy->capacity)) {
        *buffer = *copy;
        buffer_room(buffer, size);
        *copy = *buffer;
    }
    copy->size += size;
    return copy->data + copy->size - size;
}

INLINE const char *unpack_between(char *extra, const char *in, size_t start, size_t end)
{
    return in + (copy_between(extra + start, in, 0, end - start) - (extra + start));
}

/* Takes the row from its time on. */
INLINE void unpack_extras(char *extra, const struct packing *packing, const char *in)
{
    if (stamp_size(packing)) {
        wide high = (int64_t)(big_endian(load_word(in)) ^ UINT64_C(1) << 63);
        *(struct timestamp *)(void *)extra = (struct timestamp){
            high * ((wide)1 << 64) + big_endian(load_word(in + sizeof(uint64_t))),
            (enum timestamp_kind)in[packing->time_size]};
        in += packing->time_size + 1;
    }
    in = unpack_between(extra, in, stamp_size(packing), samples_start(packing));
    in = samples_restore((void *)(extra + samples_start(packing)), in, packing->samples);
    unpack_between(extra, in, samples_end(packing), packing->extra_size);
}

/* A summary was made long ago, and is about to be read. */
INLINE void prefetch_summary(const char *record)
{
    struct origin origin = origin_of(record);

    if (origin.line == IS_SUMMARY)
        for (size_t at = 0; at < SUMMARY_START; at += 64)
            __builtin_prefetch((const char *)origin.source + at);
}

/* Returns where the whole rows end. */
INLINE size_t add_rows(struct batch *batch, bool unpacking, const struct packing packing)
{
    const struct text data = buffer_text(&batch->data);
    struct buffer rows = batch->rows, keys = batch->keys, extras = batch->extras;
    struct packed_sizes sizes;
    uint32_t at = 0;

    for (; at < data.size && (unpacking || row_end(data, at) <= data.size); at += sizes.row) {
        const char *start = read_sizes(data.data + at, &sizes);
        struct text key = {start, sizes.key + (unpacking ? 0 : packing.time_size)};
        struct row row = {unpacking ? at + sizes.row - 1 - sizes.record : at,
                          unpacking ? sizes.record : sizes.row,
                          (uint32_t)keys.size,
                          {sizes.key ? sizes.key : (uint32_t)key.size}};
        *(struct row *)(void *)room_in(&rows, &batch->rows, sizeof row) = row;
        copy_short(room_in(&keys, &batch->keys, key.size), key);
        if (unpacking)
            prefetch_summary(data.data + row.start);
        if (unpacking && packing.extra_size)
            unpack_extras(room_in(&extras, &batch->extras, packing.extra_size), &packing,
                          key.data + key.size);
    }
    batch->rows = rows;
    batch->keys = keys;
    batch->extras = extras;
    batch->count = BUFFER_COUNT(&rows, struct row);
    buffer_room(&batch->rows, sizeof(struct row));
    batch_rows(batch)[batch->count].key = (uint32_t)keys.size;
    return at;
}

DEFINE_TUNED(size_t, index_rows, (struct batch * batch, const struct packing *packing),
             (batch, packing), add_rows(batch, false, *packing))
DEFINE_TUNED(size_t, unpack_rows, (struct batch * batch, const struct packing *packing),
             (batch, packing), CALL_WITH_PACKING(add_rows, packing, batch, true))

void packed_index(struct batch *batch, const struct packing *packing)
{
    batch_clear(batch);
    index_rows(batch, packing);
}

bool packed_read_indexed(struct reader *reader, struct batch *batch, const struct packing *packing,
                         size_t target)
{
    read_rows(reader, &batch->data, target);
    batch_clear(batch);
    return put_back(reader, &batch->data, index_rows(batch, packing));
}

void packed_unpack(struct batch *batch, const struct packing *packing)
{
    batch->packed = true;
    batch->block = (struct block){.end = batch->data.size, .dialect = packing->dialect};
    buffer_room(&batch->extras, 0);
    unpack_rows(batch, packing);
}
