#include "table/held_pipe.h"

enum { BRIEF_PAUSE_MILLIS = 200, LONG_PAUSE_MILLIS = 2000 };

static size_t read_held(void *context, char *to, size_t room)
{
    struct held_pipe *pipe = context;
    size_t size = min_size(room, pipe->file.written - pipe->taken);

    if (size == 0)
        return source_read(pipe->input.source, to, room);
    read_exactly(pipe->file.fd, pipe->file.name, to, size, pipe->taken);
    release_range(pipe->file.fd, pipe->taken, pipe->taken + size);
    pipe->taken += size;
    pipe->behind = pipe->taken < pipe->file.written;
    return size;
}

static bool is_stalled(void *context)
{
    const struct held_pipe *pipe = context;

    return !pipe->behind && source_stalled(pipe->input.source);
}

static void open_input(void *context)
{
    struct held_pipe *pipe = context;
    struct input input;

    if (!input_open_directly(&input, pipe->table, pipe->path))
        return;
    input.reader.read = read_held;
    input.reader.stalled = is_stalled;
    input.reader.context = pipe;
    pipe->input = input;
    held_pipe_note_reader(pipe, &input.reader);
}

void held_pipe_open(struct held_pipe *pipe)
{
    if (!pipe->opened)
        report_hold(&pipe->report, open_input, pipe);
    pipe->opened = true;
}

void held_pipe_note_reader(struct held_pipe *pipe, const struct reader *reader)
{
    buffer_reset(&pipe->ahead, 64 * KIB);
    buffer_add(&pipe->ahead, reader_ahead(reader));
}

struct held_pipe *held_pipe_of(const struct reader *reader)
{
    return reader->read == read_held ? reader->context : NULL;
}

void held_pipe_close(struct held_pipe *pipe)
{
    pthread_mutex_lock(&pipe->gate);
    if (pipe->file.name && !pipe->closed)
        sink_close(&pipe->file);
    buffer_free(&pipe->ahead);
    pipe->closed = true;
    pthread_mutex_unlock(&pipe->gate);
}

/* Says whether to read on. */
static bool await_more(struct peeker *peeker)
{
    struct held_pipe *pipe = peeker->pipe;

    if (peeker->impatient)
        return !peeker->has_record || source_await(pipe->input.source, BRIEF_PAUSE_MILLIS);
    if (pipe->told || source_await(pipe->input.source, LONG_PAUSE_MILLIS))
        return true;
    struct held_report *held = report_switch(NULL);
    notice("%s: waiting for a value that shows how its column is to be read; --dates, --decimal "
           "or --na would tell at once",
           pipe->input.source->name);
    report_switch(held);
    return pipe->told = true;
}

static void hold(struct held_pipe *pipe, struct text bytes)
{
    const char *tmpdir = pipe->table->settings->tmpdir;
    struct held_report *held = report_switch(NULL); /* these bytes exist nowhere else */

    if (!pipe->file.name) {
        pipe->file = sink_on_fd(temp_spill_file(tmpdir), tmpdir);
        pipe->file.temporary = true;
    }
    sink_write(&pipe->file, bytes);
    sink_flush(&pipe->file);
    pipe->behind = true;
    report_switch(held);
}

static size_t peek(void *context, char *to, size_t room)
{
    struct peeker *peeker = context;
    struct held_pipe *pipe = peeker->pipe;
    size_t size = min_size(room, pipe->file.written - peeker->offset);

    if (size)
        read_exactly(pipe->file.fd, pipe->file.name, to, size, peeker->offset);
    else if (!await_more(peeker))
        peeker->gave_up = true;
    else if ((size = source_read(pipe->input.source, to, room)))
        hold(pipe, (struct text){to, size});
    peeker->offset += size;
    return size;
}

/* Always, so that each block is no more than the records that have arrived. */
static bool peek_stalled(void *context)
{
    (void)context;
    return true;
}

void peeker_start(struct peeker *peeker, struct held_pipe *pipe, bool impatient)
{
    const struct reader *reader = &pipe->input.reader;

    *peeker = (struct peeker){
        {peek, peek_stalled, peeker, reader->name, reader->dialect}, pipe, pipe->taken, impatient};
    buffer_add(&peeker->reader.ahead, buffer_text(&pipe->ahead));
}
