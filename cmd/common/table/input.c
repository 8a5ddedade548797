#include "table/input.h"

#include "io/footer.h"
#include "io/rejects.h"
#include "io/source_open.h"
#include "table/diagnose.h"
#include "table/find_header.h"
#include "table/header_line.h"
#include "table/held_pipe.h"
#include "table/lookahead.h"
#include "table/settle.h"
#include "table/union.h"

#include <assert.h>

static size_t read_source(void *source, char *to, size_t room)
{
    return source_read(source, to, room);
}

static bool stalled(void *source)
{
    return source_stalled(source);
}

static void check_range_edge(int fd, const char *name, uint64_t offset)
{
    char before;

    read_exactly(fd, name, &before, 1, offset - 1);
    if (before != '\n' && before != '\r')
        die("%s: byte %" PRIu64 ": no record starts here; take --range from csvsplit --ranges",
            name, offset);
}

/* For --range: goes on from the header to just those bytes. Line numbers are then unknown. */
static void narrow_to_range(struct input *input, const char *path, const struct settings *settings)
{
    struct byte_range range = settings->range;
    struct reader *reader = &input->reader;
    int fd = source_plain_file(input->source);

    if (fd < 0)
        die("%s: --range needs a regular file, neither compressed nor converted by --encoding, "
            "--comment or --backslash; save it as plain CSV first, with csvcalc",
            reader->name);
    uint64_t size = source_size(path), first = reader->offset;
    if (range.end > size)
        die("%s: --range ends past the file's %" PRIu64 " bytes; take it from csvsplit --ranges",
            reader->name, size);
    if (settings->footer)
        range = (struct byte_range){min_size(range.start, input->footer_start),
                                    min_size(range.end, input->footer_start), true};
    const uint64_t edges[] = {max_size(range.start, first), max_size(range.end, first)};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        if (edges[i] > first && edges[i] < size)
            check_range_edge(fd, reader->name, edges[i]);
    source_narrow(input->source, edges[0], edges[1]);
    reader_free(reader);
    reader->ended = false;
    reader->offset = edges[0];
    reader->line = 0;
}

/* Settles how the table's records are parsed, now that its first header is known. */
static void lay_out(struct table *table)
{
    const struct settings *settings = table->settings;
    struct layout *layout = &table->layout;

    memcpy(table->line_end.bytes, table->header.line_end.data, table->header.line_end.size);
    table->line_end.size = table->header.line_end.size;
    layout->keys.whole_record = table->keys && table->keys->count == 0;
    layout->rules = settings->rules;
    layout->rules.point_may_group = table->header.dialect.delimiter == ';';
    layout->width = settings->ragged || settings->no_header ? MAX_COLUMNS : table->header.columns;
    size_t named = settings->no_header ? 0 : header_least_fields(&table->header);
    layout->least_width = settings->ragged ? 0 : named;
    layout->comment = settings->comment;
    if (named && table->header.columns > 1) {
        layout->header = &table->header;
        layout->header_probe = header_probe_for(&table->header);
    }
    layout->keep_going = settings->rejects != NULL;
    settling_start(table);
    rejects_open(settings);
}

/*
 * A command that fails before it prints anything just leaves an empty pipe. That must not replace
 * -o with an empty file.
 */
static void refuse_empty_pipe(const struct settings *settings, const struct source *source)
{
    struct stat old;

    if (!settings->output || !source_was_empty_pipe(source))
        return;
    /* With no header, nothing is how a table of no records looks. */
    if (!(settings->no_header || settings->names) ||
        (stat(settings->output, &old) == 0 && old.st_size > 0))
        die("%s: the pipe gave no bytes, so the command before it has likely failed; %s is left as "
            "it was",
            source->name, settings->output);
}

void input_add_layer(struct input *input, struct source *layer)
{
    buffer_add(&layer->held, reader_ahead(&input->reader));
    reader_free(&input->reader);
    input->reader.ended = false;
    input->reader.context = input->source = layer;
}

/* A plain file just ends earlier, and so can still be read by ranges. */
static void drop_footer(struct input *input, const char *path, uint64_t lines)
{
    int fd = is_stdin(path) ? -1 : source_plain_file(input->source);

    if (fd < 0) {
        input->footer_start = UINT64_MAX;
        input_add_layer(input, footer_layer(input->source, lines));
        return;
    }
    input->footer_start = footer_offset(fd, path, source_size(path), lines);
    source_narrow(input->source, 0, input->footer_start);
}

bool input_open_again(struct input *input, struct table *table, const char *path)
{
    const struct settings *settings = table->settings;
    bool scratch = is_scratch(settings, path);

    if (settings->unite)
        return union_open(input, table, path);
    input->source = source_open(path, scratch ? NULL : settings->encoding, scratch);
    input->reader =
        (struct reader){read_source, stalled, input->source, input->source->name, .line = 1};
    if (settings->footer && !scratch)
        drop_footer(input, path, settings->footer);
    return find_header(table, input, path);
}

bool input_open_directly(struct input *input, struct table *table, const char *path)
{
    bool first = !table->first_name, found = input_open_again(input, table, path);

    refuse_empty_pipe(table->settings, input->source);
    /* Under --union, an empty first input too gives the table its header. */
    if (first && table->first_name) {
        table->first_line = input->reader.line;
        lay_out(table);
    }
    if (!found) {
        input_close(input);
        return false;
    }
    if (table->forgiving)
        input->reader.dialect.resume_after = input->reader.dialect.bare_cr ? "\r\n" : "\n";
    if (table->settings->range.given)
        narrow_to_range(input, path, table->settings);
    return true;
}

bool input_open(struct input *input, struct table *table, const char *path)
{
    struct held_pipe *pipe = lookahead_claim_pipe(table, path);

    if (!pipe)
        return input_open_directly(input, table, path);
    pthread_mutex_lock(&pipe->gate);
    held_pipe_open(pipe);
    pthread_mutex_unlock(&pipe->gate);
    report_release(&pipe->report);
    *input = pipe->input;
    return input->source != NULL;
}

void input_open_range(struct input *input, const struct table *table, struct file_range range,
                      uint64_t line)
{
    assert(table->first_name);
    input->source = source_on_range(range, table->first_name);
    input->reader = (struct reader){read_source,           NULL, input->source, table->first_name,
                                    table->header.dialect, line, range.start};
}

void input_close(struct input *input)
{
    if (input->source && held_pipe_of(&input->reader))
        held_pipe_close(held_pipe_of(&input->reader));
    source_close(input->source);
    reader_free(&input->reader);
    input->source = NULL;
}

struct block_request {
    struct reader *reader;
    struct scan *scan;
    struct buffer *data;
    size_t target;
    struct block *block;
};

static void cut_block(void *context)
{
    const struct block_request *request = context;
    struct block *block = request->block;
    enum fault fault =
        reader_next(request->reader, request->scan, request->data, request->target, block);

    if (fault)
        complain_of_framing((struct place){block->name, block->line, block->offset}, fault);
}

/* A fault must not leave the gate locked. */
static void cut_block_of_pipe(struct held_pipe *pipe, struct block_request *request)
{
    struct held_report report = {0};

    pthread_mutex_lock(&pipe->gate);
    if (report_hold(&report, cut_block, request) && request->block->end > request->block->start)
        lookahead_block_read(pipe->table, request->data, request->block);
    held_pipe_note_reader(pipe, request->reader);
    pthread_mutex_unlock(&pipe->gate);
    report_release(&report);
}

bool read_block(struct reader *reader, struct scan *scan, struct buffer *data, size_t target,
                struct block *block)
{
    struct block_request request = {reader, scan, data, target, block};

    if (held_pipe_of(reader))
        cut_block_of_pipe(held_pipe_of(reader), &request);
    else
        cut_block(&request);
    return block->end > block->start;
}

void unread_block(struct reader *reader, struct buffer *data, struct block *block, size_t from)
{
    struct held_pipe *pipe = held_pipe_of(reader);

    if (!pipe) {
        reader_unread(reader, data, block, from);
        return;
    }
    pthread_mutex_lock(&pipe->gate);
    lookahead_block_parsed(pipe->table, data);
    reader_unread(reader, data, block, from);
    held_pipe_note_reader(pipe, reader);
    pthread_mutex_unlock(&pipe->gate);
}
