/* Empties the fields of a record that an aggregation does not need, before it is sorted. */
#ifndef CALC_TRIM_H
#define CALC_TRIM_H

#include "calc/aggregate.h"
#include "key/packed.h"
#include "table/compose.h"

/* One thread's. */
struct trimmer {
    const struct aggregation *aggregation;
    size_t samples_offset; /* in a row's extras */
    struct buffer kept;    /* a bool for each column, up to the last that is kept */
    struct buffer marks, starts, record, extra;
    struct splitter splitter;
};

/* It keeps the keys, and the columns whose text an aggregate uses. */
void trimmer_start(struct trimmer *trimmer, const struct aggregation *aggregation,
                   size_t samples_offset);
void trimmer_start_keyless(struct trimmer *trimmer, const struct aggregation *aggregation,
                           size_t samples_offset);
void trimmer_keep(struct trimmer *trimmer, size_t column);

/* The work of trim_row. It returns the extras, and leaves the record in the trimmer. */
const char *trim_record(struct trimmer *trimmer, struct text record, const char *extra);

/* Points the row to a trimmed record and matching extras, which are good until the next call. */
INLINE void trim_row(struct trimmer *trimmer, struct packed_row *row)
{
    row->extra = trim_record(trimmer, row->record, row->extra);
    row->record = buffer_text(&trimmer->record);
}

/* The same, but the record is only the fields that the samples want, end to end. */
INLINE void trim_to_samples(struct trimmer *trimmer, struct packed_row *row,
                            const struct packing *packing)
{
    char *extra = buffer_room(&trimmer->extra, packing->extra_size);
    struct sample *samples = (void *)(extra + packing->samples.offset);

    copy_padded(extra, (struct text){row->extra, packing->extra_size});
    trimmer->record.size = 0;
    for (size_t i = 0; i < packing->samples.count; i++) {
        if (!packing->samples.uses[i].field)
            continue;
        struct text field = sample_field(&samples[i], row->record.data);
        samples[i].start = (uint32_t)trimmer->record.size;
        buffer_add_padded(&trimmer->record, field);
    }
    row->record = buffer_text(&trimmer->record);
    row->extra = extra;
}

void trimmer_free(struct trimmer *trimmer);

#endif
