#include "sort/sort_buffer.h"

#include "lib/tuned.h"

void sort_buffer_add(struct sort_buffer *pile, const struct batch *batch, size_t first,
                     size_t count)
{
    uint64_t *entries = buffer_extend(&pile->entries, count * sizeof *entries);
    uint64_t place = BUFFER_COUNT(&pile->pages, struct page) * PAGE_ROWS;

    for (size_t i = 0; i < count; i += PAGE_ROWS)
        *BUFFER_PUSH(&pile->pages, struct page) =
            (struct page){batch_rows(batch) + first + i, batch->data.data, batch->keys.data};
    for (size_t i = 0; i < count; i++)
        entries[i] = place + i;
    pile->count += count;
}

void sort_buffer_drop_repeats(struct sort_buffer *pile, struct text before)
{
    uint64_t *entries = BUFFER_ITEMS(&pile->entries, uint64_t);
    size_t kept = 0;

    for (size_t i = 0; i < pile->count; i++) {
        struct text key = entry_key(BUFFER_ITEMS(&pile->pages, struct page), entries[i]);
        entries[kept] = entries[i];
        kept += !padded_equal(key, before);
        before = key;
    }
    pile->count = kept;
}

INLINE struct text entry_record(const struct page *pages, uint64_t entry)
{
    const struct row *row = entry_row(pages, entry);
    return (struct text){entry_page(pages, entry)->data + row->start, row->size};
}

/* Copies records, from entry number at on, while the sink has room. Returns where it stopped. */
INLINE size_t copy_records(const struct sort_buffer *pile, size_t at, struct sink *sink)
{
    const struct page *pages = BUFFER_ITEMS(&pile->pages, struct page);
    const uint64_t *entries = BUFFER_ITEMS(&pile->entries, uint64_t);
    const struct line_end line_end = sink->line_end;
    const size_t count = pile->count;
    char *out = buffer_room(&sink->pending, 0);
    const char *full = out + sink_room(sink);

    for (; at < count; at++) {
        if (at + 2 * (size_t)LOOK_AHEAD < count) {
            struct text coming = entry_record(pages, entries[at + LOOK_AHEAD]);
            __builtin_prefetch(entry_row(pages, entries[at + 2 * (size_t)LOOK_AHEAD]));
            __builtin_prefetch(coming.data);
            __builtin_prefetch(coming.data + 63);
            __builtin_prefetch(coming.data + coming.size);
        }
        struct text record = entry_record(pages, entries[at]);
        if (UNLIKELY(record.size + sizeof line_end.bytes >= (size_t)(full - out)))
            break;
        out = end_line(copy_record(out, record), line_end);
    }

    buffer_end_at(&sink->pending, out);
    return at;
}

DEFINE_TUNED(size_t, fill_sink, (const struct sort_buffer *pile, size_t at, struct sink *sink),
             (pile, at, sink), copy_records(pile, at, sink))

void sort_buffer_write(const struct sort_buffer *pile, struct sink *sink)
{
    for (size_t at = 0; (at = fill_sink(pile, at, sink)) < pile->count; at++)
        sink_record(sink, entry_record(BUFFER_ITEMS(&pile->pages, struct page),
                                       BUFFER_ITEMS(&pile->entries, uint64_t)[at]));
}

void sort_buffer_clear(struct sort_buffer *pile)
{
    pile->count = pile->pages.size = pile->entries.size = 0;
}

void sort_buffer_free(struct sort_buffer *pile)
{
    buffer_free(&pile->pages);
    buffer_free(&pile->entries);
    buffer_free(&pile->spare);
    buffer_free(&pile->ranges);
    buffer_free(&pile->ranks);
    keymap_free(&pile->leads);
}
