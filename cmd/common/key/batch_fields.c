#include "key/batch_fields.h"

#include <stdlib.h>

typedef uint32_t four_marks __attribute__((vector_size(16), aligned(1), may_alias));

void batch_keep_fields(struct batch *batch, const struct scan *scan, const char *base)
{
    const uint32_t origin = (uint32_t)(base - batch->data.data);
    const uint32_t *const marks = scan->marks, *ends = scan->ends;
    const uint32_t before = (uint32_t)BUFFER_COUNT(&batch->marks, uint32_t);
    size_t kept = BUFFER_COUNT(&batch->row_marks, struct row_marks), added = batch->count - kept;
    size_t mark_count = ends[scan->records] + 1;
    uint32_t *copy = buffer_extend(&batch->marks, mark_count * sizeof *copy);
    struct row_marks *out = buffer_extend(&batch->row_marks, added * sizeof *out);
    const struct row *rows = batch_rows(batch) + kept;
    bool all_are_rows = added == scan->records;

    for (size_t i = 0; i < mark_count; i += 4) /* both arrays are padded */
        *(four_marks *)(copy + i) = *(const four_marks *)(marks + i) + origin;
    for (size_t i = 0; i < added; i++, ends++) {
        while (!all_are_rows && copy[ends[0]] + 1 != rows[i].start)
            ends++;
        out[i] = (struct row_marks){before + ends[0], ends[1] - ends[0]};
    }
    batch->quoted |= scan->quoted;
}

static void add_finding(struct batch *batch, size_t index, struct finding finding)
{
    finding.start = batch_rows(batch)[index].start;
    finding.size = batch_rows(batch)[index].size;
    *BUFFER_PUSH(&batch->findings, struct finding) = finding;
    batch->amended = true;
}

void batch_note_clues(struct batch *batch, size_t index, size_t column, unsigned clues)
{
    add_finding(batch, index, (struct finding){.clues = clues, .column = (uint32_t)column});
}

void batch_refuse(struct batch *batch, size_t index, size_t column, enum fault fault,
                  const char *reason, const char *remedy)
{
    assert(fault >= FIRST_RECORD_FAULT);
    add_finding(batch, index,
                (struct finding){fault, .column = (uint32_t)column,
                                 .wording = (uint32_t)batch->wordings.size + 1});
    buffer_add(&batch->wordings, (struct text){reason, strlen(reason) + 1});
    buffer_add(&batch->wordings, (struct text){remedy, strlen(remedy) + 1});
}

/* Within a record, clues come before its fault, and in the order of their columns. */
static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;

    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->fault != b->fault)
        return a->fault < b->fault ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

void batch_sort_findings(struct batch *batch)
{
    qsort(batch->findings.data, BUFFER_COUNT(&batch->findings, struct finding),
          sizeof(struct finding), compare_findings);
}

void batch_split_fields(struct batch *batch, struct splitter *splitter)
{
    for (const struct row *row = batch_rows(batch); row < batch_rows(batch) + batch->count; row++) {
        struct fields fields =
            fields_split(splitter, &batch->block.dialect, row_record(batch, row));
        *BUFFER_PUSH(&batch->row_marks, struct row_marks) = (struct row_marks){
            (uint32_t)BUFFER_COUNT(&batch->marks, uint32_t), (uint32_t)fields.count};
        for (size_t i = 0; i <= fields.count; i++)
            *BUFFER_PUSH(&batch->marks, uint32_t) = row->start + fields.marks[i];
        batch->quoted |= fields.quoted;
    }
}
