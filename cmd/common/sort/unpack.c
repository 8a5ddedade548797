#include "sort/unpack.h"

#include "sys/tuned.h"

enum { SUMMARY_START = 192 }; /* the bytes of a summary that are worth prefetching */

INLINE const char *unpack_between(char *extra, const char *in, size_t start, size_t end)
{
    return in + (copy_between(extra + start, in, 0, end - start) - (extra + start));
}

/* Takes the row from its time on, and returns where its origin is. */
INLINE const char *unpack_extras(char *extra, const struct packing *packing, const char *in)
{
    if (packing->extra_size == 0)
        return in + packing->time_size;
    if (stamp_size(packing)) {
        *(struct timestamp *)(void *)extra =
            (struct timestamp){unpack_time(in), (enum timestamp_kind)in[packing->time_size]};
        in += packing->time_size + 1;
    }
    in = unpack_between(extra, in, stamp_size(packing), samples_start(packing));
    in = samples_restore((void *)(extra + samples_start(packing)), in, packing->samples);
    return unpack_between(extra, in, samples_end(packing), packing->extra_size);
}

/* A summary was made long ago, and is about to be read. */
INLINE void prefetch_summary(const char *record)
{
    struct origin origin = origin_of(record);

    if (origin.line == IS_SUMMARY)
        for (size_t at = 0; at < SUMMARY_START; at += 64)
            __builtin_prefetch((const char *)origin.source + at);
}

/* Copying reads up to a stripe beyond the row's end. */
INLINE void prefetch_row(struct text row, bool is_long)
{
    const size_t reach = row.size + sizeof(stripe);

    __builtin_prefetch(row.data);
    __builtin_prefetch(row.data + min_size(reach, 64));
    if (is_long)
        __builtin_prefetch(row.data + min_size(reach, 128));
    __builtin_prefetch(row.data + reach);
}

/* The batch has room for all. */
INLINE void unpack_rows(struct batch *batch, const struct sort_buffer *sorted,
                        const struct packing packing)
{
    const struct page *pages = BUFFER_ITEMS(&sorted->pages, struct page);
    const uint64_t *entry = BUFFER_ITEMS(&sorted->entries, uint64_t), *end = entry + sorted->count;
    char *const data = batch->data.data, *const keys = batch->keys.data,
                *extra = batch->extras.data;
    struct row *row = batch_rows(batch);
    size_t data_size = 0, keys_size = 0;

    for (; entry < end; entry++, row++, extra += packing.extra_size) {
        if (end - entry > 2 * LOOK_AHEAD)
            prefetch_row(record_ahead(pages, entry), packing.time_size);
        const char *packed = entry_record(pages, *entry).data;
        struct packed_sizes sizes;
        const char *key = packed_sizes_at(packed, &sizes);
        const char *origin = unpack_extras(extra, &packing, key + sizes.key);
        const struct text rest = {origin, (size_t)(packed + sizes.row - origin)};
        prefetch_summary(packed + sizes.row - 1 - sizes.record);
        copy_short(data + data_size, rest);
        data_size += rest.size;
        row->start = (uint32_t)(data_size - 1 - sizes.record);
        row->size = sizes.record;
        row->key = (uint32_t)keys_size;
        copy_short(keys + keys_size, (struct text){key, sizes.key});
        keys_size += sizes.key;
    }
    row->key = (uint32_t)keys_size;
    batch->data.size = data_size;
    batch->keys.size = keys_size;
}

DEFINE_TUNED(void, unpack_all,
             (struct batch * batch, const struct sort_buffer *sorted,
              const struct packing *packing),
             (batch, sorted, packing), CALL_WITH_PACKING(unpack_rows, packing, batch, sorted))

void unpack_slice(struct batch *batch, const struct slice *slice, const struct packing *packing)
{
    batch->count = slice->rows;
    buffer_room(&batch->data, slice->size);
    buffer_room(&batch->keys, slice->size);
    buffer_extend(&batch->extras, slice->rows * packing->extra_size);
    buffer_room(&batch->rows, (slice->rows + 1) * sizeof(struct row));
    batch->rows.size = slice->rows * sizeof(struct row);
    unpack_all(batch, &slice->sort_buffer, packing);
    batch->packed = true;
    batch->block = (struct block){
        .end = batch->data.size, .name = packing->usual_name, .dialect = packing->dialect};
}
