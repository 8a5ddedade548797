/* Runs in memory, where they take no more room than the records, and then their merge. */
#include "csvsortrun/memory.h"

#include "cli/budget.h"
#include "io/output.h"
#include "sort/merge.h"
#include "table/diagnose.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* What may be used beyond -S, so that an input of nearly that size still sorts. */
#define ALLOWANCE (8 * MIB)

struct held_runs {
    struct run_store store;
    struct table *table;
    struct buffer runs;
    uint64_t rows;
    size_t bytes, most_bytes;
};

static void begin(struct run_store *store, struct run *run, size_t size)
{
    run->sink = sink_in_memory();
    run->sink.line_end = ((struct held_runs *)store)->table->line_end;
    buffer_reserve(&run->sink.pending, size + 8);
}

static void end(struct run_store *store, struct run *run)
{
    (void)store, (void)run;
}

struct run_reader {
    struct reader reader;
    struct buffer *run;
    size_t taken, released;
    bool releasing;
};

/* Gives the whole pages that have been read back to the system. */
static void release_taken(struct run_reader *from)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *start = from->run->data + from->released;
    size_t to_page_start = -(uintptr_t)start % page, size = from->taken - from->released;

    if (size < to_page_start + page)
        return;
    size = (size - to_page_start) / page * page;
    madvise(start + to_page_start, size, MADV_DONTNEED);
    from->released += to_page_start + size;
}

static size_t read_run(void *context, char *to, size_t room)
{
    struct run_reader *from = context;
    size_t size = min_size(room, from->run->size - from->taken);

    if (size == 0)
        return 0;
    memcpy(to, from->run->data + from->taken, size);
    from->taken += size;
    if (from->releasing)
        release_taken(from);
    return size;
}

/* Merges the runs into sink, and frees them. A sink in memory grows only as they shrink. */
static uint64_t merge_held(struct held_runs *held, struct sink *sink, size_t memory, size_t jobs)
{
    size_t count = BUFFER_COUNT(&held->runs, struct run);
    struct run_reader *readers = allocate(count, sizeof *readers);
    struct reader **pointers = allocate(count, sizeof(struct reader *));

    for (size_t i = 0; i < count; i++) {
        readers[i].reader = (struct reader){.read = read_run,
                                            .context = &readers[i],
                                            .name = "memory",
                                            .dialect = held->table->header.dialect};
        readers[i].reader.dialect.keep_blank = true;
        readers[i].run = &BUFFER_ITEMS(&held->runs, struct run)[i].sink.pending;
        readers[i].releasing = sink->fd < 0;
        pointers[i] = &readers[i].reader;
    }
    uint64_t rows =
        merge(&(struct merge_request){held->table, pointers, count, sink, memory, jobs});
    for (size_t i = 0; i < count; i++) {
        reader_free(&readers[i].reader);
        buffer_free(readers[i].run);
    }
    free(readers);
    free(pointers);
    held->runs.size = held->rows = held->bytes = 0;
    return rows;
}

static void hold(struct held_runs *held, const struct run *run)
{
    *BUFFER_PUSH(&held->runs, struct run) = *run;
    held->rows += run->rows;
    held->bytes += run->sink.pending.size;
}

static void collect(struct run_store *store, struct run *run)
{
    struct held_runs *held = (struct held_runs *)store;
    const struct settings *settings = held->table->settings;

    hold(held, run);
    size_t count = BUFFER_COUNT(&held->runs, struct run);
    bool limited = settings->limit < held->rows;
    /*
     * Merge the runs into one if there are too many. Under --limit a merge also drops rows, so do
     * it when that halves them, or when memory is about to run out.
     */
    if (count == MAX_MERGE_INPUTS ||
        (count > 1 && limited &&
         (held->rows / 2 >= settings->limit || held->bytes > held->most_bytes / 8 * 7))) {
        struct run merged;
        begin(store, &merged, held->bytes);
        merged.rows = merge_held(held, &merged.sink, ALLOWANCE / 2, 1);
        hold(held, &merged);
    }
    if (held->bytes > held->most_bytes)
        die("the input does not fit in -S (%" PRIu64
            " bytes); sort it with csvxsort, which takes the same options",
            settings->memory);
}

void sort_in_memory(struct stream *stream)
{
    const struct settings *settings = stream->table->settings;
    /* Runs that are not yet collected take over a third of the working memory again. */
    size_t working = clamp_size(budget_share(settings->memory, SHARE_SORT_WORKING), ALLOWANCE / 2,
                                settings->jobs * 32 * MIB);
    struct held_runs held = {
        {begin, end, collect},
        stream->table,
        .most_bytes = min_size(settings->memory, settings->memory + ALLOWANCE - working / 2 * 3)};
    struct sink out = output_open(settings);

    stream_start(stream);
    uint64_t rows = form_runs(stream, &held.store, working);
    table_write_header(stream->table, &out);
    if (BUFFER_COUNT(&held.runs, struct run) == 1) {
        struct buffer *only = &BUFFER_ITEMS(&held.runs, struct run)->sink.pending;
        sink_write(&out, buffer_text(only));
        buffer_free(only);
    } else {
        merge_held(&held, &out, working, settings->jobs);
    }
    output_finish(settings, &out);
    statistic("%" PRIu64 " rows, sorted in memory", rows);
    buffer_free(&held.runs);
}
