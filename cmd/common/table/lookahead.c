#include "table/lookahead.h"

#include "table/held_pipe.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define BLOCK_SIZE (64 * KIB)

/* Opening this gives standard input with an offset of its own, if that is a regular file. */
#define STDIN_AGAIN "/proc/self/fd/0"

/* A block of a pipe that has been read, and whose parser has yet to get through it. */
struct unparsed {
    const struct buffer *data;
    struct block block;
    bool seen; /* by the current look */
};

struct lookahead {
    const struct words *paths, *more_files;
    struct buffer pipes; /* of struct held_pipe * */
    pthread_mutex_t looking;
    pthread_mutex_t lock; /* over unparsed */
    struct buffer unparsed;
};

/* One look's progress. */
struct scout {
    struct table *table;
    const struct look *look;
    struct splitter splitter;
    struct buffer data;
    size_t bytes;
    bool done;

    const char *path;
    struct input input;
    struct peeker peeker;
};

#define PIPES(lookahead) BUFFER_ITEMS(&(lookahead)->pipes, struct held_pipe *)
#define PIPE_COUNT(lookahead) BUFFER_COUNT(&(lookahead)->pipes, struct held_pipe *)

static struct held_pipe *find_pipe(const struct lookahead *lookahead, const char *path)
{
    for (size_t i = 0; lookahead && i < PIPE_COUNT(lookahead); i++)
        if (strcmp(PIPES(lookahead)[i]->path, path) == 0)
            return PIPES(lookahead)[i];
    return NULL;
}

static bool can_open_again(const char *path, bool may_be_pipe)
{
    if (may_be_pipe && source_size(path) == PROGRESS_UNKNOWN)
        return false;
    return !is_stdin(path) ||
           (lseek(STDIN_FILENO, 0, SEEK_CUR) == 0 && access(STDIN_AGAIN, R_OK) == 0);
}

void lookahead_start(struct table *table, const struct words *paths, bool may_have_pipes)
{
    if (table->lookahead)
        return;
    struct lookahead *lookahead = table->lookahead = allocate(1, sizeof *lookahead);
    lookahead->paths = paths;
    pthread_mutex_init(&lookahead->looking, NULL);
    pthread_mutex_init(&lookahead->lock, NULL);
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = words_at(paths, i);
        if (can_open_again(path, may_have_pipes) || find_pipe(lookahead, path))
            continue;
        struct held_pipe *pipe = allocate(1, sizeof *pipe);
        *pipe = (struct held_pipe){path, table};
        pthread_mutex_init(&pipe->gate, NULL);
        *BUFFER_PUSH(&lookahead->pipes, struct held_pipe *) = pipe;
    }
}

void lookahead_add_files(struct table *table, const struct words *paths)
{
    table->lookahead->more_files = paths;
}

bool lookahead_has_pipes(const struct table *table)
{
    return table->lookahead && table->lookahead->pipes.size;
}

void lookahead_free(struct table *table)
{
    struct lookahead *lookahead = table->lookahead;

    if (!lookahead)
        return;
    for (size_t i = 0; i < PIPE_COUNT(lookahead); i++)
        free(PIPES(lookahead)[i]);
    buffer_free(&lookahead->pipes);
    buffer_free(&lookahead->unparsed);
    free(lookahead);
    table->lookahead = NULL;
}

struct held_pipe *lookahead_claim_pipe(struct table *table, const char *path)
{
    struct held_pipe *pipe = find_pipe(table->lookahead, path);

    if (!pipe || pipe->claimed)
        return NULL;
    pipe->claimed = true;
    return pipe;
}

void lookahead_block_read(struct table *table, const struct buffer *data, const struct block *block)
{
    pthread_mutex_lock(&table->lookahead->lock);
    *BUFFER_PUSH(&table->lookahead->unparsed, struct unparsed) = (struct unparsed){data, *block};
    pthread_mutex_unlock(&table->lookahead->lock);
}

void lookahead_block_parsed(struct table *table, const struct buffer *data)
{
    if (!lookahead_has_pipes(table))
        return;
    struct lookahead *lookahead = table->lookahead;
    pthread_mutex_lock(&lookahead->lock);
    struct unparsed *blocks = BUFFER_ITEMS(&lookahead->unparsed, struct unparsed);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&lookahead->unparsed, struct unparsed); i++)
        if (blocks[i].data != data)
            blocks[kept++] = blocks[i];
    lookahead->unparsed.size = kept * sizeof *blocks;
    pthread_mutex_unlock(&lookahead->lock);
}

/* In a row of the wrong width, the column may hold another's value. */
static bool is_aligned(const struct table *table, const struct fields *fields)
{
    size_t width = table->layout.width;

    if (table->settings->ragged || table->settings->no_header)
        return true;
    if (fields->count >= width)
        return fields_blank_from(fields, width);
    for (size_t column = fields->count; column < width; column++)
        if (header_name(&table->header, column).size)
            return false;
    return true;
}

static void visit_block(struct scout *scout, const struct buffer *data, const struct block *block)
{
    const struct look *look = scout->look;
    struct scan *scan = &scout->splitter.scan;

    for (size_t at = block->start; at < block->end && !scout->done; at += scan_size(scan)) {
        const char *base = data->data + at;
        scan_records(scan, &block->dialect, (struct text){base, block->end - at}, SCAN_WINDOW);
        for (size_t i = 0; i < scan->records && !scout->done; i++) {
            struct fields fields = fields_at(scan, &scout->splitter, base, i);
            scout->bytes += fields_record(&fields).size + 1;
            scout->done = (is_aligned(scout->table, &fields) &&
                           !look->visit(look->context, field_value(&fields, look->column))) ||
                          (look->most_bytes && scout->bytes > look->most_bytes);
        }
        if (scan->fault)
            return;
    }
}

static bool next_block(struct scout *scout, struct reader *reader, struct block *block)
{
    buffer_reset(&scout->data, BLOCK_SIZE);
    return !scout->done &&
           !reader_next(reader, &scout->splitter.scan, &scout->data, BLOCK_SIZE, block) &&
           block->end > block->start;
}

static void visit_file(void *context)
{
    struct scout *scout = context;
    struct block block;

    if (!input_open_again(&scout->input, scout->table, scout->path))
        return;
    while (next_block(scout, &scout->input.reader, &block))
        visit_block(scout, &scout->data, &block);
}

static void visit_rest_of_pipe(void *context)
{
    struct scout *scout = context;
    struct block block;

    /* Where it gave up, the last record may be only a part of one. */
    while (next_block(scout, &scout->peeker.reader, &block) && !scout->peeker.gave_up) {
        scout->peeker.has_record = true;
        visit_block(scout, &scout->data, &block);
    }
    scout->done |= scout->peeker.gave_up;
}

static void quietly(void (*work)(void *), struct scout *scout)
{
    struct held_report report = {0};

    report_hold(&report, work, scout);
    buffer_free(&report.notices);
    buffer_free(&report.fault);
}

static void visit_unparsed(struct scout *scout)
{
    struct lookahead *lookahead = scout->table->lookahead;

    pthread_mutex_lock(&lookahead->lock);
    for (size_t i = 0; i < BUFFER_COUNT(&lookahead->unparsed, struct unparsed); i++) {
        struct unparsed *each = BUFFER_ITEMS(&lookahead->unparsed, struct unparsed) + i;
        if (!each->seen)
            visit_block(scout, each->data, &each->block);
        each->seen = true;
    }
    pthread_mutex_unlock(&lookahead->lock);
    /* A block that has left the list meanwhile has been through its parser. */
    if (!scout->done && scout->look->is_answered)
        scout->done = scout->look->is_answered(scout->look->context);
}

static void visit_pipe(struct scout *scout, struct held_pipe *pipe)
{
    /* The tool may be waiting in a read for long, while a block in hand has the answer. */
    for (visit_unparsed(scout); !scout->done; visit_unparsed(scout)) {
        if (pthread_mutex_trylock(&pipe->gate) != 0) {
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
            continue;
        }
        visit_unparsed(scout);
        held_pipe_open(pipe);
        if (pipe->input.source && !pipe->closed) {
            peeker_start(&scout->peeker, pipe, scout->look->most_bytes != 0);
            quietly(visit_rest_of_pipe, scout);
            reader_free(&scout->peeker.reader);
        }
        pthread_mutex_unlock(&pipe->gate);
        return;
    }
}

static void visit_inputs(struct scout *scout, const struct words *paths)
{
    for (size_t i = 0; paths && i < paths->count && !scout->done; i++) {
        const char *path = words_at(paths, i);
        struct held_pipe *pipe = find_pipe(scout->table->lookahead, path);
        if (pipe) {
            visit_pipe(scout, pipe);
        } else if (!is_scratch(scout->table->settings, path)) {
            scout->path = is_stdin(path) ? STDIN_AGAIN : path;
            quietly(visit_file, scout);
            input_close(&scout->input);
        }
    }
}

void look_ahead(struct table *table, const struct look *look)
{
    struct lookahead *lookahead = table->lookahead;
    struct scout scout = {table, look};

    if (!lookahead)
        return;
    pthread_mutex_lock(&lookahead->looking);
    pthread_mutex_lock(&lookahead->lock);
    for (size_t i = 0; i < BUFFER_COUNT(&lookahead->unparsed, struct unparsed); i++)
        BUFFER_ITEMS(&lookahead->unparsed, struct unparsed)[i].seen = false;
    pthread_mutex_unlock(&lookahead->lock);
    visit_inputs(&scout, lookahead->paths);
    visit_inputs(&scout, lookahead->more_files);
    pthread_mutex_unlock(&lookahead->looking);
    splitter_free(&scout.splitter);
    buffer_free(&scout.data);
}
