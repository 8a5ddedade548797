#include "csvsplit/consecutive.h"

#include "csvsplit/prefix.h"
#include "csvsplit/runner.h"
#include "table/piece.h"

#include <stdlib.h>

/* Decides where pieces begin. */
struct cutter {
    const struct request *request;
    uint64_t overhead;    /* the bytes that a piece has besides its records */
    uint64_t left;        /* -n: the bytes from this piece's start to the end of the input */
    uint64_t pieces;      /* begun so far */
    uint64_t most;        /* bytes in this piece */
    uint64_t rows, bytes; /* in this piece so far */
};

/* Says whether a record of this size begins a new piece, and counts it. */
INLINE bool begins_piece(struct cutter *cutter, uint64_t size)
{
    const struct request *request = cutter->request;
    /* Under -n a record goes to the piece that its middle falls in. */
    bool begins = cutter->rows == 0 || cutter->rows == request->rows ||
                  cutter->bytes + (request->count ? size / 2 : size) > cutter->most;

    if (UNLIKELY(begins)) {
        uint64_t to_come = request->count - cutter->pieces++;
        cutter->left -= min_size(cutter->left, cutter->bytes);
        cutter->most = request->count ? (to_come > 1 ? cutter->left / to_come : NO_LIMIT)
                       : request->bytes
                           ? request->bytes - min_size(request->bytes, cutter->overhead)
                           : NO_LIMIT;
        cutter->rows = cutter->bytes = 0;
    }
    cutter->rows++;
    cutter->bytes += size;
    return begins;
}

static struct cutter cutter_for(const struct split *split, uint64_t overhead)
{
    const struct stream *stream = &split->feed.stream;
    uint64_t header =
        split->settings->range.given ? 0 : stream->input.reader.offset * stream->paths->count;

    if ((split->request->count || split->request->ranges) &&
        source_plain_file(stream->input.source) < 0)
        die("%s: -n and --ranges need a file that is neither compressed nor converted; save it as "
            "plain CSV first, with csvcalc",
            stream->input.reader.name);
    return (struct cutter){
        split->request, overhead, stream->size - min_size(stream->size, header), 0, 0, 0, 0};
}

void print_ranges(struct split *split)
{
    struct cursor *cursor = &split->feed.cursor;
    struct cutter cutter = cutter_for(split, 0);
    struct sink *out = &split->out;
    const struct byte_range *range = &split->settings->range;
    uint64_t start = split->feed.stream.input.reader.offset;
    char end = split->settings->nul ? '\0' : '\n';

    out->holds_names = true;
    while (cursor_next(cursor)) {
        uint64_t offset = cursor_offset(cursor);
        if (begins_piece(&cutter, cursor->row->size + split->table.line_end.size) &&
            cutter.pieces > 1) {
            buffer_format(&out->pending, "%" PRIu64 "-%" PRIu64 "%c", start, offset, end);
            sink_write(out, text_of("")); /* flushes when it is full */
            start = offset;
        }
    }
    buffer_format(&out->pending, "%" PRIu64 "-%" PRIu64 "%c", start,
                  range->given ? range->end : split->feed.stream.size, end);
}

struct piece {
    struct sink sink;
    char *name;
    struct runner *runner; /* for --exec */
    struct spool *spool;   /* for --exec: takes the place of the sink */
    struct leftover *file;
    struct text stretch; /* records that are still to be written, as they lie in the batch */
};

static void write_text(struct piece *piece, struct text text)
{
    if (piece->spool)
        spool_add_text(piece->spool, text);
    else
        sink_write(&piece->sink, text);
}

static void write_stretch(struct piece *piece)
{
    if (piece->stretch.size)
        write_text(piece, piece->stretch);
    piece->stretch.size = 0;
}

/* Records that already end as they should are written in long stretches, with no copy. */
INLINE void add_record(struct piece *piece, struct text record, struct line_end line_end)
{
    const char *after = record.data + record.size;
    bool ended =
        after[0] == line_end.bytes[0] && (line_end.size == 1 || after[1] == line_end.bytes[1]);

    if (UNLIKELY(piece->stretch.data + piece->stretch.size != record.data)) {
        write_stretch(piece);
        piece->stretch.data = record.data;
    }
    piece->stretch.size += record.size + (ended ? line_end.size : 0);
    if (UNLIKELY(!ended)) {
        char padded[PADDING] = {line_end.bytes[0], line_end.bytes[1]};
        write_stretch(piece);
        write_text(piece, (struct text){padded, line_end.size});
    }
}

static void open_piece(struct piece *piece, const struct split *split, uint64_t number,
                       struct text header)
{
    int fd;

    piece->name = numbered_piece(split->request->prefix, number);
    if (piece->runner) {
        piece->spool = runner_claim(piece->runner);
    } else {
        piece->file = temp_create(piece->name, 0666, &fd);
        piece->sink = sink_on_fd(fd, piece->name);
    }
    write_text(piece, header);
}

/*
 * With -H, writes a line that states the dialect if the first record could be misread without it.
 * Returns how many bytes that took, which is nearly always none.
 */
static size_t state_dialect(struct piece *piece, const struct table *table, struct text first)
{
    struct buffer line = {0}, record = {0};

    if (!table->settings->no_header)
        return 0;
    buffer_add_record(&record, first, table->line_end);
    piece_preface(table, buffer_text(&record), &line);
    size_t size = line.size;
    write_text(piece, buffer_text(&line));
    buffer_free(&record);
    buffer_free(&line);
    return size;
}

static void close_piece(struct piece *piece, const struct settings *settings)
{
    write_stretch(piece);
    if (piece->spool) {
        runner_launch(piece->runner, piece->name);
    } else if (piece->name) {
        sink_close(&piece->sink);
        temp_rename_new(piece->file, piece->name);
        temp_keep(piece->file);
        print_name(piece->name, settings->nul);
        free(piece->name);
    }
}

void split_consecutive(struct split *split)
{
    struct cursor *cursor = &split->feed.cursor;
    const struct line_end line_end = split->table.line_end;
    struct sink header = sink_in_memory();
    struct piece piece = {.stretch = text_of("")};

    table_write_header(&split->table, &header);
    struct cutter cutter = cutter_for(split, header.pending.size);
    if (split->request->command)
        piece.runner = runner_start(split, &split->out);
    else
        claim_prefix(split->request->prefix, true);
    while (cursor_next_batch(cursor)) {
        for (const struct row *row = cursor->row; row < cursor->end; row++) {
            if (begins_piece(&cutter, row->size + line_end.size)) {
                close_piece(&piece, split->settings);
                open_piece(&piece, split, cutter.pieces, buffer_text(&header.pending));
                cutter.bytes +=
                    state_dialect(&piece, &split->table, row_record(cursor->batch, row));
            }
            add_record(&piece, row_record(cursor->batch, row), line_end);
        }
        write_stretch(&piece);
    }
    if (cutter.pieces == 0)
        open_piece(&piece, split, 1, buffer_text(&header.pending));
    close_piece(&piece, split->settings);
    if (piece.runner)
        runner_finish(piece.runner);
    buffer_free(&header.pending);
}
