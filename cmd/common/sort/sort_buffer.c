#include "sort/sort_buffer.h"

#include "sys/padding.h"
#include "sys/tuned.h"

#include <assert.h>

void sort_buffer_add(struct sort_buffer *buffer, const struct batch *batch, size_t first,
                     size_t count)
{
    uint64_t *entries = buffer_extend(&buffer->entries, count * sizeof *entries);
    uint64_t place = BUFFER_COUNT(&buffer->pages, struct page) * PAGE_ROWS;

    assert(first + count <= batch->count);
    assert(place + count <= SORT_BUFFER_PLACES);
    assert(buffer->entries.size == (buffer->count + count) * sizeof *entries);
    for (size_t i = 0; i < count; i += PAGE_ROWS)
        *BUFFER_PUSH(&buffer->pages, struct page) =
            (struct page){batch_rows(batch) + first + i, batch->data.data, batch->keys.data};
    for (size_t i = 0; i < count; i++)
        entries[i] = place + i;
    buffer->count += count;
}

void sort_buffer_keep_below(struct sort_buffer *buffer, struct text bound)
{
    uint64_t *entries = BUFFER_ITEMS(&buffer->entries, uint64_t);
    size_t kept = 0;

    assert(is_padded(bound));
    for (size_t i = 0; i < buffer->count; i++) {
        struct text key = sort_buffer_key(buffer, i);
        entries[kept] = entries[i];
        kept += key_compare(key, bound) < 0;
    }
    buffer->count = kept;
}

void sort_buffer_drop_repeats(struct sort_buffer *buffer, struct text before)
{
    uint64_t *entries = BUFFER_ITEMS(&buffer->entries, uint64_t);
    size_t kept = 0;

    assert(is_padded(before));
    for (size_t i = 0; i < buffer->count; i++) {
        struct text key = sort_buffer_key(buffer, i);
        entries[kept] = entries[i];
        kept += !padded_equal(key, before);
        before = key;
    }
    buffer->count = kept;
}

INLINE void prefetch_record(struct text record, bool short_records)
{
    __builtin_prefetch(record.data);
    __builtin_prefetch(record.data + (short_records ? 31 : 63));
    if (!short_records)
        __builtin_prefetch(record.data + record.size);
}

/* Whether nearly all records are likely to fit a stripe, going by the first. */
static bool has_short_records(const struct sort_buffer *buffer)
{
    const struct page *pages = BUFFER_ITEMS(&buffer->pages, struct page);
    size_t longest = 0;

    for (size_t i = 0; i < min_size(buffer->count, 16); i++)
        longest = max_size(longest,
                           entry_record(pages, BUFFER_ITEMS(&buffer->entries, uint64_t)[i]).size);
    return longest <= sizeof(stripe);
}

/* Copies records, from entry number at on, while the sink has room. Returns where it stopped. */
INLINE size_t copy_records(const struct sort_buffer *buffer, size_t at, struct sink *sink,
                           bool short_records)
{
    const struct page *pages = BUFFER_ITEMS(&buffer->pages, struct page);
    const uint64_t *entries = BUFFER_ITEMS(&buffer->entries, uint64_t);
    const struct line_end line_end = sink->line_end;
    const size_t count = buffer->count;
    char *out = buffer_room(&sink->pending, 0);
    const char *full = out + sink_room(sink);

    for (; at < count; at++) {
        if (at + 2 * (size_t)LOOK_AHEAD < count)
            prefetch_record(record_ahead(pages, entries + at), short_records);
        struct text record = entry_record(pages, entries[at]);
        if (UNLIKELY(record.size + sizeof line_end.bytes >= (size_t)(full - out)))
            break;
        out =
            end_line(short_records ? copy_short(out, record) : copy_record(out, record), line_end);
    }

    buffer_end_at(&sink->pending, out);
    return at;
}

DEFINE_TUNED(size_t, fill_sink, (const struct sort_buffer *buffer, size_t at, struct sink *sink),
             (buffer, at, sink),
             has_short_records(buffer) ? copy_records(buffer, at, sink, true)
                                       : copy_records(buffer, at, sink, false))

/* The record that does not fit goes through sink_record, which makes room for the next ones. */
void sort_buffer_write(const struct sort_buffer *buffer, struct sink *sink)
{
    for (size_t at = 0; (at = fill_sink(buffer, at, sink)) < buffer->count; at++)
        sink_record(sink, entry_record(BUFFER_ITEMS(&buffer->pages, struct page),
                                       BUFFER_ITEMS(&buffer->entries, uint64_t)[at]));
}

void sort_buffer_clear(struct sort_buffer *buffer)
{
    buffer->count = buffer->pages.size = buffer->entries.size = 0;
}

void sort_buffer_free(struct sort_buffer *buffer)
{
    buffer_free(&buffer->pages);
    buffer_free(&buffer->entries);
    buffer_free(&buffer->spare);
    buffer_free(&buffer->ranges);
    buffer_free(&buffer->ranks);
    keymap_free(&buffer->first_parts);
}
