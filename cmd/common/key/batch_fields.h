/*
 * For a tool that reads values only once it has a batch, and not through an extract function: the
 * fields of each row, which the layout's keep_fields saves from the scan, and a way to add
 * findings.
 */
#ifndef KEY_BATCH_FIELDS_H
#define KEY_BATCH_FIELDS_H

#include "key/batch.h"

/* Where a row's count + 1 marks begin in batch->marks. They are offsets into batch->data. */
struct row_marks {
    uint32_t first, count;
};

INLINE struct fields batch_fields(const struct batch *batch, size_t index,
                                  struct splitter *splitter)
{
    struct row_marks marks = BUFFER_ITEMS(&batch->row_marks, struct row_marks)[index];
    const struct row *row = batch_rows(batch) + index;

    assert(index < BUFFER_COUNT(&batch->row_marks, struct row_marks));
    return (struct fields){batch->data.data, BUFFER_ITEMS(&batch->marks, uint32_t) + marks.first,
                           marks.count,      row->start + row->size,
                           batch->quoted,    splitter};
}

/* For batch_parse: saves the marks of the rows just added, from a scan that began at base. */
void batch_keep_fields(struct batch *batch, const struct scan *scan, const char *base);

/* The same for all the rows of a batch that was not scanned here, such as a packed one. */
void batch_split_fields(struct batch *batch, struct splitter *splitter);

/*
 * These add findings about rows, in any order; they are acted on in input order. A refused row
 * stays in the batch, so the tool must pass over it. Refuse a row only once.
 */
void batch_note_clues(struct batch *batch, size_t index, size_t column, unsigned clues);
void batch_refuse(struct batch *batch, size_t index, size_t column, enum fault fault,
                  const char *reason, const char *remedy);

/* Puts the findings back in input order. */
void batch_sort_findings(struct batch *batch);

#endif
