#include "table/stream.h"

#include "io/pipes.h"
#include "table/held_pipe.h"
#include "table/input.h"
#include "table/lookahead.h"

/* Left free before claimed bytes, for the start of the record that they begin in. */
#define ROOM_BEFORE (4 * KIB)

static bool open_next(struct stream *stream)
{
    while (stream->paths && stream->opened < stream->paths->count) {
        if (input_open(&stream->input, stream->table, words_at(stream->paths, stream->opened++))) {
            if (!stream->live)
                stream->input.reader.stalled = NULL;
            return true;
        }
    }
    return false;
}

bool stream_start(struct stream *stream)
{
    const struct byte_range *range = &stream->table->settings->range;

    for (size_t i = 0; i < stream->paths->count; i++) {
        uint64_t size =
            range->given ? range->end - range->start : source_size(words_at(stream->paths, i));
        bool unknown = size == PROGRESS_UNKNOWN || stream->size == PROGRESS_UNKNOWN;
        stream->size = unknown ? PROGRESS_UNKNOWN : stream->size + size;
    }
    progress_expect(stream->size);
    if (stream->size == PROGRESS_UNKNOWN)
        pipes_open_all(stream->paths, stream->table->settings->tmpdir);
    lookahead_start(stream->table, stream->paths, stream->size == PROGRESS_UNKNOWN);
    return open_next(stream);
}

static void watch_for_totals(struct stream *stream, const struct buffer *data,
                             const struct block *block)
{
    if (stream->table->adds_up)
        totals_watch_block(&stream->totals, stream->table, &stream->input.reader,
                           (struct text){data->data + block->start, block->end - block->start});
}

bool stream_next(struct stream *stream, struct buffer *data, size_t target, struct block *block)
{
    stream->unclaimed = (struct file_range){.fd = -1};
    while (stream->input.source) {
        if (read_block(&stream->input.reader, &stream->scan, data, target, block)) {
            if (!held_pipe_of(&stream->input.reader))
                stream->unclaimed = source_range_ahead(stream->input.source);
            stream->in_long_record = reader_ahead(&stream->input.reader).size > target;
            watch_for_totals(stream, data, block);
            return true;
        }
        totals_watch_end(&stream->totals, stream->table, &stream->input.reader);
        input_close(&stream->input);
        open_next(stream);
    }
    stream_close(stream);
    return false;
}

void stream_close(struct stream *stream)
{
    input_close(&stream->input);
    scan_free(&stream->scan);
}

bool stream_claim(struct stream *stream, size_t size, struct claim *claim)
{
    struct file_range *unclaimed = &stream->unclaimed;

    /* Only stream_next sees to the end of a file, and to the limit on a record's size. */
    if (unclaimed->end - unclaimed->start <= size || stream->in_long_record)
        return false;
    *claim = (struct claim){unclaimed->fd, stream->input.source->name, unclaimed->start, size};
    unclaimed->start += size;
    return true;
}

void claim_read(struct claim *claim, struct buffer *data)
{
    char *bytes = (char *)buffer_extend(data, ROOM_BEFORE + claim->size) + ROOM_BEFORE;

    read_exactly(claim->fd, claim->name, bytes, claim->size, claim->offset);
    claim->census = scan_path()->census((struct text){bytes, claim->size});
}

void stream_frame(struct stream *stream, const struct claim *claim, struct buffer *data,
                  struct block *block)
{
    size_t from = data->size - claim->size;

    source_pass_over(stream->input.source, text_from(buffer_text(data), from));
    reader_adopt(&stream->input.reader, &stream->scan, data, from, claim->census, block);
    if (block->end == block->start)
        stream->in_long_record = true;
    watch_for_totals(stream, data, block);
}
