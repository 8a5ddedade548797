/*
 * A pile is rows, from any number of batches, that are to be written in the order of their keys:
 * sort_buffer_add them, sort_buffer_sort, perhaps sort_buffer_drop_repeats, then sort_buffer_write.
 * Rows stay where they are; what moves is one word for each, its entry.
 */
#ifndef SORT_SORT_BUFFER_H
#define SORT_SORT_BUFFER_H

#include "io/sink.h"
#include "key/batch.h"
#include "key/keymap.h"

/* An entry's low bits are its row's place: a page, and a row of that. The rest are the sort's. */
enum { PLACE_BITS = 20, SORT_BUFFER_PLACES = 1 << PLACE_BITS, PAGE_ROWS = 256 };

/* How many entries ahead to fetch a row's bytes; the row itself is fetched twice as far ahead. */
enum { LOOK_AHEAD = 64 };

/* What a pile takes for each row. */
#define SORT_BUFFER_ROW_MEMORY (3 * sizeof(uint64_t))

struct page {
    _Alignas(16) const struct row *rows; /* which makes its size a power of two */
    const char *data, *keys;
};

/* All zeros is an empty one. */
struct sort_buffer {
    size_t count;
    struct buffer pages, entries;
    /* The sort's. It keeps the leads that it has met, or pauses ever longer while they are too
     * many. */
    struct buffer spare, ranges, ranks;
    struct keymap leads;
    size_t pause, paused;
};

/* Each call begins a new page. */
void sort_buffer_add(struct sort_buffer *pile, const struct batch *batch, size_t first,
                     size_t count);

/* Both are stable. The first takes rows as they were parsed, with their leads still marked. */
void sort_buffer_sort(struct sort_buffer *pile);

/* The keys are known to share their first depth bytes. */
void sort_buffer_sort_from(struct sort_buffer *pile, size_t depth);

/* Drops each row whose key is that of the row before it, which for the first row is before. */
void sort_buffer_drop_repeats(struct sort_buffer *pile, struct text before);

void sort_buffer_write(const struct sort_buffer *pile, struct sink *sink);
void sort_buffer_clear(struct sort_buffer *pile);
void sort_buffer_free(struct sort_buffer *pile);

INLINE const struct page *entry_page(const struct page *pages, uint64_t entry)
{
    return pages + entry % SORT_BUFFER_PLACES / PAGE_ROWS;
}

INLINE const struct row *entry_row(const struct page *pages, uint64_t entry)
{
    return entry_page(pages, entry)->rows + entry % PAGE_ROWS;
}

INLINE struct text entry_key(const struct page *pages, uint64_t entry)
{
    const struct row *row = entry_row(pages, entry);
    return (struct text){entry_page(pages, entry)->keys + row->key, row[1].key - row->key};
}

#endif
