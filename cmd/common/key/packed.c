#include "key/packed.h"

static size_t packed_size(const struct packing *packing, struct packed_head head)
{
    return sizeof head + head.record_size + 1 + head.key_size + packing->time_size +
           packing->extra_size;
}

static struct packed_head head_at(const struct buffer *data, size_t at)
{
    return packed_head_of(data->data + at + sizeof(struct packed_head));
}

void packed_add(struct buffer *out, const struct packing *packing, const struct packed_row *row)
{
    char *at = buffer_extend(out, packed_size(packing, row->head));

    memcpy(at, &row->head, sizeof row->head);
    at += sizeof row->head;
    copy_padded(at, (struct text){row->record, row->head.record_size});
    at += row->head.record_size;
    *at++ = '\n';
    copy_padded(at, (struct text){row->key, row->head.key_size});
    at += row->head.key_size;
    if (packing->time_size) { /* with its sign bit flipped, so that memcmp orders it */
        store_word(at, big_endian((uint64_t)(row->time >> 64) ^ UINT64_C(1) << 63));
        store_word(at + sizeof(uint64_t), big_endian((uint64_t)row->time));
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
    read_up_to(reader, data, max_size(target, sizeof(struct packed_head)));
    if (data->size)
        read_up_to(reader, data, packed_size(packing, head_at(data, 0)));
    while (end + sizeof(struct packed_head) <= data->size &&
           end + packed_size(packing, head_at(data, end)) <= data->size)
        end += packed_size(packing, head_at(data, end));
    buffer_set(&reader->ahead, text_from(buffer_text(data), end));
    data->size = end;
    return end > 0;
}

INLINE void add_row(struct batch *batch, size_t start, size_t size, struct text key, size_t lead)
{
    *BUFFER_PUSH(&batch->rows, struct row) =
        (struct row){(uint32_t)start, (uint32_t)size, (uint32_t)batch->keys.size, {(uint32_t)lead}};
    copy_padded(buffer_extend(&batch->keys, key.size), key);
}

static void end_rows(struct batch *batch)
{
    batch->count = BUFFER_COUNT(&batch->rows, struct row);
    buffer_room(&batch->rows, sizeof(struct row));
    batch_rows(batch)[batch->count].key = (uint32_t)batch->keys.size;
}

void packed_index(struct batch *batch, const struct packing *packing)
{
    batch_clear(batch);
    for (size_t at = 0, size; at < batch->data.size; at += size) {
        struct packed_head head = head_at(&batch->data, at);
        struct text key = {batch->data.data + at + sizeof head + head.record_size + 1,
                           head.key_size + packing->time_size};
        size = packed_size(packing, head);
        add_row(batch, at, size, key, head.key_size ? head.key_size : key.size);
    }
    end_rows(batch);
}

void packed_unpack(struct batch *batch, const struct packing *packing)
{
    batch->packed = true;
    batch->block = (struct block){.end = batch->data.size, .dialect = packing->dialect};
    buffer_room(&batch->extras, 0);
    for (size_t at = 0; at < batch->data.size;) {
        struct packed_head head = head_at(&batch->data, at);
        size_t start = at + sizeof head;
        struct text key = {batch->data.data + start + head.record_size + 1, head.key_size};
        at += packed_size(packing, head);
        add_row(batch, start, head.record_size, key, key.size);
        copy_padded(
            buffer_extend(&batch->extras, packing->extra_size),
            (struct text){batch->data.data + at - packing->extra_size, packing->extra_size});
    }
    end_rows(batch);
}
