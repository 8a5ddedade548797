#include "key/packed.h"

#include "sys/tuned.h"

/* Each row's size leads to the next, so a walk over them would wait for every line of memory. */
enum { READ_AHEAD = 1024 };

enum { SUMMARY_START = 192 }; /* the bytes of a summary that are worth prefetching */

/* Of the parts of a row. */
struct sizes {
    uint32_t head, record, key;
};

INLINE size_t packed_size(const struct packing *packing, struct sizes sizes)
{
    return packing->time_size + packing->extra_size + 1 + sizes.head + sizes.record + sizes.key;
}

INLINE struct sizes sizes_at(const char *row)
{
    struct sizes sizes = {sizeof(struct stored_head)};
    uint64_t first;

    __builtin_prefetch(row + READ_AHEAD);
    __builtin_prefetch(row + READ_AHEAD + 64);
    memcpy(&first, row, sizeof first);
    if (first >= BARE_ROW)
        return (struct sizes){sizeof first, 0, (uint32_t)(first - BARE_ROW)};
    memcpy(&sizes.record, row + offsetof(struct stored_head, record_size), sizeof sizes.record);
    memcpy(&sizes.key, row + offsetof(struct stored_head, key_size), sizeof sizes.key);
    return sizes;
}

void packed_add(struct buffer *out, const struct packing *packing, const struct packed_row *row)
{
    const struct stored_head head = {row->head.position, row->head.record_size, row->head.key_size,
                                     row->head.name, row->head.line};
    char *at = buffer_extend(
        out, packed_size(packing, (struct sizes){sizeof head, head.record_size, head.key_size}));

    assert(head.position < BARE_ROW && head.line < BARE_ROW);
    memcpy(at, &head, sizeof head);
    at += sizeof head;
    copy_padded(at, (struct text){row->record, row->head.record_size});
    at += row->head.record_size;
    *at++ = '\n';
    copy_padded(at, (struct text){row->key, row->head.key_size});
    at += row->head.key_size;
    if (packing->time_size) { /* with its sign bit flipped, so that memcmp orders it */
        store_word(at, big_endian((uint64_t)(row->time >> 64) ^ UINT64_C(1) << 63));
        store_word(at + sizeof(uint64_t), big_endian((uint64_t)row->time));
        if (packing->time_size > sizeof(wide))
            store_word(at + sizeof(wide), big_endian(row->head.position));
    }
    if (packing->extra_size)
        memcpy(at + packing->time_size, row->extra, packing->extra_size);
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

bool packed_read(struct reader *reader, const struct packing *packing, struct buffer *data,
                 size_t target)
{
    size_t end = 0;

    buffer_set(data, buffer_text(&reader->ahead));
    read_up_to(reader, data, max_size(target, sizeof(struct stored_head)));
    if (data->size)
        read_up_to(reader, data, packed_size(packing, sizes_at(data->data)));
    /* The last head may be cut short. Its sizes are then wrong, but it still ends too late. */
    for (size_t next; end + sizeof(uint64_t) <= data->size; end = next) {
        next = end + packed_size(packing, sizes_at(data->data + end));
        if (next > data->size)
            break;
    }
    buffer_set(&reader->ahead, text_from(buffer_text(data), end));
    data->size = end;
    return end > 0;
}

INLINE void add_row(struct batch *batch, size_t start, size_t size, struct text key, size_t lead)
{
    struct row *row = BUFFER_PUSH(&batch->rows, struct row);

    *row =
        (struct row){(uint32_t)start, (uint32_t)size, (uint32_t)batch->keys.size, {(uint32_t)lead}};
    copy_padded(buffer_extend(&batch->keys, key.size), key);
}

static void end_rows(struct batch *batch)
{
    batch->count = BUFFER_COUNT(&batch->rows, struct row);
    buffer_room(&batch->rows, sizeof(struct row));
    batch_rows(batch)[batch->count].key = (uint32_t)batch->keys.size;
}

INLINE void index_rows(struct batch *batch, const struct packing packing)
{
    const struct text data = buffer_text(&batch->data);

    for (size_t at = 0, size; at < data.size; at += size) {
        struct sizes sizes = sizes_at(data.data + at);
        struct text key = {data.data + at + sizes.head + sizes.record + 1,
                           sizes.key + packing.time_size};
        size = packed_size(&packing, sizes);
        add_row(batch, at, size, key, sizes.key ? sizes.key : key.size);
    }
}

DEFINE_TUNED(void, index_tuned, (struct batch * batch, const struct packing *packing),
             (batch, packing), index_rows(batch, *packing))

void packed_index(struct batch *batch, const struct packing *packing)
{
    batch_clear(batch);
    index_tuned(batch, packing);
    end_rows(batch);
}

/* A summary was made long ago, and is about to be read. */
INLINE void prefetch_summary(const char *record)
{
    struct packed_head head = packed_head_of(record);

    if (head.line == IS_SUMMARY)
        for (size_t at = 0; at < SUMMARY_START; at += 64)
            __builtin_prefetch((const char *)head.summary + at);
}

INLINE void unpack_rows(struct batch *batch, const struct packing packing)
{
    const struct text data = buffer_text(&batch->data);

    for (size_t at = 0; at < data.size;) {
        struct sizes sizes = sizes_at(data.data + at);
        size_t start = at + sizes.head;
        struct text key = {data.data + start + sizes.record + 1, sizes.key};
        at += packed_size(&packing, sizes);
        add_row(batch, start, sizes.record, key, key.size);
        prefetch_summary(data.data + start);
        if (packing.extra_size)
            copy_padded(buffer_extend(&batch->extras, packing.extra_size),
                        (struct text){data.data + at - packing.extra_size, packing.extra_size});
    }
}

DEFINE_TUNED(void, unpack_tuned, (struct batch * batch, const struct packing *packing),
             (batch, packing), unpack_rows(batch, *packing))

void packed_unpack(struct batch *batch, const struct packing *packing)
{
    batch->packed = true;
    batch->block = (struct block){.end = batch->data.size, .dialect = packing->dialect};
    buffer_room(&batch->extras, 0);
    unpack_tuned(batch, packing);
    end_rows(batch);
}
