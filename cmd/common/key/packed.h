/*
 * Packed rows: rows that have been parsed once, on their way through a sort inside one process.
 * Each is its head, its record, a line feed, its key, its time if there is one, and its extras.
 *
 * A row that is only to be counted can be bare: it has no record, and its head is one word.
 */
#ifndef KEY_PACKED_H
#define KEY_PACKED_H

#include "key/batch.h"
#include "lib/reader.h"
#include "value/decimal.h"

/* What all the rows of one sort have in common. */
struct packing {
    /* 0; sizeof(wide) if rows of one key are ordered by a time; 8 more if then by position */
    size_t time_size;
    size_t extra_size;
    struct dialect dialect;
};

struct packed_head {
    uint32_t record_size, key_size;
    uint64_t position; /* the row's number in all the input */
    uint64_t line;     /* in the user's file, or IS_SUMMARY */
    union {
        const char *name;              /* of that file */
        const struct summary *summary; /* of the rows that this one stands for */
    };
};

#define IS_SUMMARY ((uint64_t)INT64_MAX)

/*
 * A head as it lies in a row. A bare row has BARE_ROW plus the size of its key there instead. This
 * neither begins nor ends with so large a word, so the two can be told apart from either side.
 */
struct stored_head {
    uint64_t position;
    uint32_t record_size, key_size;
    const void *source; /* the name or the summary */
    uint64_t line;
};

#define BARE_ROW (UINT64_C(1) << 63)

/* Whatever a row stands for begins with this. */
struct summary {
    const char *name;
    uint64_t line;
};

/* The texts are padded, and have the sizes that the head gives. */
struct packed_row {
    struct packed_head head;
    const char *record, *key;
    wide time;
    const void *extra;
};

void packed_add(struct buffer *out, const struct packing *packing, const struct packed_row *row);

/* Only for a packing with no time and no extras. The row forgets where it came from. */
INLINE void packed_add_bare(struct buffer *out, struct text key)
{
    const uint64_t head = BARE_ROW + key.size;
    char *at = buffer_extend(out, sizeof head + 1 + key.size);

    memcpy(at, &head, sizeof head);
    at[sizeof head] = '\n';
    copy_padded(at + sizeof head + 1, key);
}

/* Replaces data with about target bytes of whole rows. False at the end. */
bool packed_read(struct reader *reader, const struct packing *packing, struct buffer *data,
                 size_t target);

/* Makes rows of the batch's data for sorting. Each record is a whole packed row. */
void packed_index(struct batch *batch, const struct packing *packing);

/* Makes of the batch's data the rows that were packed, with their keys and extras. */
void packed_unpack(struct batch *batch, const struct packing *packing);

/* Of a record in an unpacked batch. */
INLINE struct packed_head packed_head_of(const char *record)
{
    struct stored_head head;
    uint64_t last;

    memcpy(&last, record - sizeof last, sizeof last);
    if (last >= BARE_ROW)
        return (struct packed_head){.key_size = (uint32_t)(last - BARE_ROW)};
    memcpy(&head, record - sizeof head, sizeof head);
    return (struct packed_head){head.record_size, head.key_size, head.position, head.line,
                                .name = head.source};
}

#endif
