#include "calc/trim.h"

#include "key/split.h"

void trimmer_keep(struct trimmer *trimmer, size_t column)
{
    while (trimmer->kept.size <= column)
        *BUFFER_PUSH(&trimmer->kept, bool) = false;
    BUFFER_ITEMS(&trimmer->kept, bool)[column] = true;
}

void trimmer_start_keyless(struct trimmer *trimmer, const struct aggregation *aggregation,
                           size_t samples_offset)
{
    *trimmer = (struct trimmer){aggregation, samples_offset};
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++) {
        const struct result *result = &RESULTS(aggregation)[i];
        if (result_uses_text(result))
            trimmer_keep(trimmer, result_column(aggregation, result));
    }
}

void trimmer_start(struct trimmer *trimmer, const struct aggregation *aggregation,
                   size_t samples_offset)
{
    const struct key_spec *keys = &aggregation->table->layout.keys;

    trimmer_start_keyless(trimmer, aggregation, samples_offset);
    for (size_t i = 0; i < keys->count; i++)
        trimmer_keep(trimmer, keys->parts[i].column);
}

const char *trim_record(struct trimmer *trimmer, struct text record, const char *extra)
{
    const struct aggregation *aggregation = trimmer->aggregation;
    const struct table *table = aggregation->table;
    const size_t columns = trimmer->kept.size;
    struct fields fields =
        fields_split_fast(&trimmer->splitter, &trimmer->marks, &table->header.dialect, record);
    uint32_t *starts = (void *)buffer_room(&trimmer->starts, columns * sizeof *starts);

    trimmer->record.size = 0;
    for (size_t column = 0; column < columns; column++) {
        starts[column] = (uint32_t)trimmer->record.size;
        if (BUFFER_ITEMS(&trimmer->kept, bool)[column])
            buffer_add_padded(&trimmer->record, field_raw(&fields, column));
        buffer_add_byte(&trimmer->record, table->header.dialect.delimiter);
    }
    copy_padded(buffer_room(&trimmer->extra, table->layout.extra_size),
                (struct text){extra, table->layout.extra_size});
    struct sample *samples = (void *)(trimmer->extra.data + trimmer->samples_offset);
    for (size_t i = 0; i < MEASURE_COUNT(aggregation); i++)
        if (MEASURES(aggregation)[i].column < columns)
            samples[i].start = starts[MEASURES(aggregation)[i].column];
    return trimmer->extra.data;
}

void trimmer_free(struct trimmer *trimmer)
{
    buffer_free(&trimmer->kept);
    buffer_free(&trimmer->marks);
    buffer_free(&trimmer->starts);
    buffer_free(&trimmer->record);
    buffer_free(&trimmer->extra);
    splitter_free(&trimmer->splitter);
}
