#include "table/rearrange.h"

#include "table/header_line.h"

#include <stdlib.h>

#define BLOCK_SIZE (32 * KIB)

/* A narrow input among wide ones grows many times over, so it is converted only this far ahead. */
#define MOST_MADE (64 * KIB)

struct rearranger {
    struct source source; /* held is a block of the input's records */
    struct reader reader; /* of the source below */
    const struct table *whole;
    struct header own;
    size_t *sources;
    size_t least_fields;
    struct splitter splitter;
    struct buffer made;
    size_t delivered;
};

/* Fields beyond the input's header go beyond the whole's, so that a wide row is still one. */
static void add_moved_fields(struct rearranger *layer, const struct fields *fields)
{
    const char delimiter = layer->own.dialect.delimiter;

    for (size_t column = 0; column < layer->whole->header.columns; column++) {
        if (column)
            buffer_add_byte(&layer->made, delimiter);
        buffer_add(&layer->made, field_raw(fields, layer->sources[column]));
    }
    for (size_t column = layer->own.columns; column < fields->count; column++) {
        buffer_add_byte(&layer->made, delimiter);
        buffer_add(&layer->made, field_raw(fields, column));
    }
}

static bool is_no_record(const struct rearranger *layer, const struct fields *fields)
{
    const char *comment = layer->whole->settings->comment;
    struct text record = fields_record(fields);

    if (layer->own.dialect.keep_blank)
        return comment && text_equal(record, text_of(comment));
    return fields->count == 1 && text_trim(record).size == 0;
}

/* A short row stays as it is, and a repeated header becomes the whole's, for the parser to find. */
static void add_record(struct rearranger *layer, const struct fields *fields)
{
    if (layer->least_fields && layer->own.columns > 1 && repeats_header(&layer->own, fields))
        buffer_add(&layer->made, buffer_text(&layer->whole->header.record));
    else if (fields->count < layer->least_fields && !layer->whole->settings->ragged)
        buffer_add(&layer->made, fields_record(fields));
    else
        add_moved_fields(layer, fields);
}

static void convert_some(struct rearranger *layer)
{
    struct source *source = &layer->source;
    struct scan *scan = &layer->splitter.scan;
    struct text text = text_from(buffer_text(&source->held), source->taken);
    size_t done = 0;

    scan_records(scan, &layer->own.dialect, text, SCAN_WINDOW);
    for (; done < scan->records && layer->made.size < MOST_MADE; done++) {
        struct fields fields = fields_at(scan, &layer->splitter, text.data, done);
        if (!is_no_record(layer, &fields))
            add_record(layer, &fields);
        buffer_add_byte(&layer->made, layer->own.dialect.bare_cr ? '\r' : '\n');
    }
    source->taken += (uint32_t)(scan->marks[scan->ends[done]] + 1);
    if (done == 0) { /* the quoting is broken, which the parser will report in its turn */
        buffer_add(&layer->made, text);
        source->taken = source->held.size;
    }
}

static bool next_block(struct rearranger *layer)
{
    struct source *source = &layer->source;
    struct block block;

    buffer_reset(&source->held, BLOCK_SIZE);
    source->taken = 0;
    return read_block(&layer->reader, &layer->splitter.scan, &source->held, BLOCK_SIZE, &block);
}

static size_t read_rearranged(struct source *source, char *to, size_t room)
{
    struct rearranger *layer = (struct rearranger *)source;

    if (layer->delivered == layer->made.size) {
        buffer_reset(&layer->made, MOST_MADE);
        layer->delivered = 0;
        if (source->taken == source->held.size && !next_block(layer))
            return 0;
        convert_some(layer);
    }
    size_t size = min_size(room, layer->made.size - layer->delivered);
    memcpy(to, layer->made.data + layer->delivered, size);
    layer->delivered += size;
    return size;
}

static void release_rearranger(struct source *source)
{
    struct rearranger *layer = (struct rearranger *)source;

    reader_free(&layer->reader);
    header_free(&layer->own);
    free(layer->sources);
    splitter_free(&layer->splitter);
    buffer_free(&layer->made);
}

void rearrange_input(struct input *input, const struct table *whole, struct header *own,
                     size_t *sources)
{
    struct rearranger *layer = source_layer(input->source, sizeof *layer);

    layer->source.read = read_rearranged;
    layer->source.release = release_rearranger;
    layer->whole = whole;
    layer->own = *own;
    *own = (struct header){0};
    layer->sources = sources;
    layer->least_fields = header_least_fields(&layer->own);
    layer->reader = input->reader;
    input->reader.ahead = (struct buffer){0};
    input->reader.taken = 0;
    input->reader.dialect.keep_blank = false;
    input_add_layer(input, &layer->source);
}
