/* Runs in memory, and then their merge. */
#include "csvsortrun/memory.h"

#include "cli/budget.h"
#include "csvsortrun/held_runs.h"
#include "io/output.h"
#include "sort/merge.h"
#include "table/diagnose.h"

/* What may be used beyond -S, so that an input of nearly that size still sorts. */
#define ALLOWANCE (8 * MIB)

static void collect(struct run_store *store, struct run *run)
{
    struct held_runs *held = (struct held_runs *)store;
    const struct settings *settings = held->table->settings;

    held_add(held, run);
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
        held_begin(store, &merged, held->bytes);
        merged.rows = held_merge(held, &merged.sink, ALLOWANCE / 2, 1);
        held_add(held, &merged);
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
        {held_begin, held_end, collect},
        stream->table,
        .most_bytes = min_size(settings->memory, settings->memory + ALLOWANCE - working / 2 * 3)};
    struct sink out = output_open(settings);

    stream_start(stream);
    uint64_t rows = form_runs(stream, &held.store, working, UINT64_MAX);
    table_write_header(stream->table, &out);
    if (BUFFER_COUNT(&held.runs, struct run) == 1) {
        struct buffer *only = &BUFFER_ITEMS(&held.runs, struct run)->sink.pending;
        sink_write(&out, buffer_text(only));
        buffer_free(only);
    } else {
        held_merge(&held, &out, working, settings->jobs);
    }
    output_finish(settings, &out);
    statistic("%" PRIu64 " rows, sorted in memory", rows);
    buffer_free(&held.runs);
}
