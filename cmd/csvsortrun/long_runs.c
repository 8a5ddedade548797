#include "csvsortrun/long_runs.h"

#include "cli/budget.h"
#include "csvsortrun/held_runs.h"
#include "sort/merge.h"

/* With less, a long run would be little longer than a short one. */
#define LEAST_MEMORY (16 * MIB)

struct long_runs {
    struct held_runs held;
    struct run_store *files;
    struct buffer spare;
};

static void write_long_run(struct long_runs *runs)
{
    const struct settings *settings = runs->held.table->settings;
    struct run run = {.spare = &runs->spare};

    runs->files->begin(runs->files, &run, 0);
    run.rows = held_merge(&runs->held, &run.sink,
                          budget_share(settings->memory, SHARE_LONG_RUN_MERGE), settings->jobs);
    runs->files->end(runs->files, &run);
    runs->files->collect(runs->files, &run);
}

static void collect(struct run_store *store, struct run *run)
{
    struct long_runs *runs = (struct long_runs *)store;

    held_add(&runs->held, run);
    if (runs->held.bytes >= runs->held.most_bytes ||
        BUFFER_COUNT(&runs->held.runs, struct run) == MAX_MERGE_INPUTS)
        write_long_run(runs);
}

uint64_t bytes_for_short_runs(const struct stream *stream, bool long_wanted)
{
    const struct settings *settings = stream->table->settings;

    if (settings->memory < LEAST_MEMORY || settings->run_rows != NO_LIMIT)
        return UINT64_MAX;
    if (long_wanted)
        return 0;
    if (settings->limit != NO_LIMIT) /* which keeps every run short */
        return UINT64_MAX;
    /* Short runs are faster as long as one merge can take them all, with some room to spare. */
    uint64_t most = min_size(settings->memory / MERGE_INPUT_MEMORY, MAX_MERGE_INPUTS) / 4 * 3 *
                    (uint64_t)largest_chunk(settings, settings->memory);
    return stream->size == PROGRESS_UNKNOWN ? most : stream->size > most ? 0 : UINT64_MAX;
}

uint64_t form_long_runs(struct stream *stream, struct run_store *files)
{
    const struct settings *settings = stream->table->settings;
    struct long_runs runs = {{{held_begin, held_end, collect, files->for_user},
                              stream->table,
                              .most_bytes = budget_share(settings->memory, SHARE_LONG_RUN_HELD)},
                             files};
    size_t working =
        min_size(budget_share(settings->memory, SHARE_LONG_RUN_SORT), settings->jobs * 24 * MIB);
    uint64_t rows = form_runs(stream, &runs.held.store, working, UINT64_MAX);

    if (runs.held.runs.size)
        write_long_run(&runs);
    buffer_free(&runs.held.runs);
    buffer_free(&runs.spare);
    return rows;
}
