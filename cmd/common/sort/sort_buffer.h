/*
 * A sort buffer is rows, from any number of batches, that are to be written in the order of their
 * keys. Call sort_buffer_add, sort_buffer_sort, perhaps sort_buffer_drop_repeats, and
 * sort_buffer_write; then sort_buffer_clear before adding again. The batches must last until then.
 *
 * Rows stay where they are. What moves is one 64-bit word for each row, its entry:
 *
 *     | 44 bits of the key, for the sort's use | 12 bits: page | 8 bits: row of that page |
 *
 * The low 20 bits are the row's place. A page stands for up to 256 neighbouring rows of one batch.
 */
#ifndef SORT_SORT_BUFFER_H
#define SORT_SORT_BUFFER_H

#include "io/sink.h"
#include "key/batch.h"
#include "key/keymap.h"

enum { PLACE_BITS = 20, SORT_BUFFER_PLACES = 1 << PLACE_BITS, PAGE_ROWS = 256 };

/* How many entries ahead to fetch a row's bytes. Its struct row is fetched twice as far ahead. */
enum { LOOK_AHEAD = 64 };

/* What a sort buffer takes for each row: its entry, and the working space of the sort. */
#define SORT_BUFFER_ROW_MEMORY (3 * sizeof(uint64_t))

struct page {
    _Alignas(16) const struct row *rows; /* which makes its size a power of two */
    const char *data, *keys;
};

/* All zeros is an empty sort buffer. */
struct sort_buffer {
    size_t count;          /* of entries; lower it after sorting to write only the first rows */
    struct buffer pages;   /* of struct page */
    struct buffer entries; /* of uint64_t */

    /* The rest is the working space of radix.c. */
    struct buffer spare;       /* as large as entries */
    struct buffer ranges;      /* a stack of the stretches of entries that still need sorting */
    struct keymap first_parts; /* the distinct first key parts met in this and earlier sorts */
    struct buffer ranks;       /* of size_t: where each of those stands in key order */
    size_t sorts_to_skip; /* before ranking first parts is tried again, once they were too many */
    size_t backoff;       /* doubles each time that happens */
};

/* Adds count rows of the batch, from row number first on. Each call begins a new page. */
void sort_buffer_add(struct sort_buffer *buffer, const struct batch *batch, size_t first,
                     size_t count);

/*
 * A stable sort. The rows must not have been through the order check, which overwrites the size of
 * their first key part.
 */
void sort_buffer_sort(struct sort_buffer *buffer);

/* A stable sort of any rows whose keys are known to share their first depth bytes. */
void sort_buffer_sort_from(struct sort_buffer *buffer, size_t depth);

/* Drops the rows whose keys are not below bound (padded). The rest keep their order. */
void sort_buffer_keep_below(struct sort_buffer *buffer, struct text bound);

/* Drops each row that repeats the key above it. The first row is compared with before (padded). */
void sort_buffer_drop_repeats(struct sort_buffer *buffer, struct text before);

void sort_buffer_write(const struct sort_buffer *buffer, struct sink *sink);
void sort_buffer_clear(struct sort_buffer *buffer);
void sort_buffer_free(struct sort_buffer *buffer);

INLINE const struct page *entry_page(const struct page *pages, uint64_t entry)
{
    return pages + entry % SORT_BUFFER_PLACES / PAGE_ROWS;
}

INLINE const struct row *entry_row(const struct page *pages, uint64_t entry)
{
    return entry_page(pages, entry)->rows + entry % PAGE_ROWS;
}

INLINE uint32_t first_part_size(const struct page *pages, uint64_t entry)
{
    return entry_row(pages, entry)->lead;
}

INLINE struct text entry_key(const struct page *pages, uint64_t entry)
{
    const struct row *row = entry_row(pages, entry);
    return (struct text){entry_page(pages, entry)->keys + row->key, row[1].key - row->key};
}

INLINE struct text sort_buffer_key(const struct sort_buffer *buffer, size_t index)
{
    return entry_key(BUFFER_ITEMS(&buffer->pages, struct page),
                     BUFFER_ITEMS(&buffer->entries, uint64_t)[index]);
}

INLINE struct text entry_record(const struct page *pages, uint64_t entry)
{
    const struct row *row = entry_row(pages, entry);
    return (struct text){entry_page(pages, entry)->data + row->start, row->size};
}

/* The record to prefetch, in a walk over entries with more than twice LOOK_AHEAD of them left. */
INLINE struct text record_ahead(const struct page *pages, const uint64_t *entry)
{
    __builtin_prefetch(entry_row(pages, entry[2 * (size_t)LOOK_AHEAD]));
    return entry_record(pages, entry[LOOK_AHEAD]);
}

#endif
