/*
 * A batch is the files in work/, or the first of them if one command line cannot hold all. It is
 * written down before the command starts, so after a crash it runs again under the same name. Its
 * outcome is written down before any file moves on: a crash then repeats nothing.
 */
#include "csvwatch/batches.h"

#include "csvwatch/command.h"
#include "csvwatch/folders.h"
#include "csvwatch/state.h"
#include "sys/tempfile.h"

#include <stdlib.h>

/* Left free on the command line, so that a script can pass the files on with more arguments. */
#define SPARE_ARGUMENT_BYTES (32 * KIB)

void batch_add(const struct watch *watch, const char *name)
{
    free(folder_path(watch, "work"));
    move_file(watch, ".", name, "work");
}

static struct words list_work(const struct watch *watch)
{
    char *work = folder_path(watch, "work");
    struct words names = list_directory(work);

    free(work);
    return names;
}

/* Returns the part of a listing that belongs to the batch. */
static struct words files_of(const struct batch_state *batch, const struct words *listing)
{
    size_t count = listing->count;

    while (count && batch->last_file && strcmp(listing->items[count - 1], batch->last_file) > 0)
        count--;
    return (struct words){listing->items, count, {0}};
}

static void move_on(struct watch *watch, const struct batch_state *batch, const struct words *files)
{
    const char *outcome = batch->stage == STAGE_DONE ? "done" : "failed";
    char *work = folder_path(watch, "work");

    /* A failed batch leaves its name free, to have it again when it is tried again. */
    if (batch->stage == STAGE_DONE && batch->name)
        use_batch_name(watch, batch->name);
    free(folder_path(watch, outcome));
    for (size_t i = 0; i < files->count; i++)
        move_file(watch, "work", files->items[i], outcome);
    sync_directory_of(work);
    state_clear(watch);
    free(work);
}

static int start_and_wait(const struct watch *watch, const struct batch_state *batch,
                          const struct words *files)
{
    char *work = folder_path(watch, "work");
    struct words paths = {0};

    for (size_t i = 0; i < files->count; i++) {
        words_add(&paths, format_string("%s%s", work, files->items[i]));
        make_link_absolute(watch, paths.items[i]);
    }
    sync_directory_of(work);
    state_write(watch, batch);
    int status = command_run(watch, batch->name, &paths);
    free_listing(&paths);
    free(work);
    return status;
}

static void run_one(struct watch *watch, const struct words *files)
{
    const char *last = files->items[files->count - 1];
    struct batch_state batch = {STAGE_RUNNING, unused_batch_name(watch, files->items[0], last),
                                format_string("%s", last)};
    int status = start_and_wait(watch, &batch, files);

    if (status)
        check_directory(watch); /* if that has moved, the batch is not to blame */
    batch.stage = status ? STAGE_FAILED : STAGE_DONE;
    state_write(watch, &batch);
    move_on(watch, &batch, files);
    if (status)
        warn("the command failed with status %d on the batch %s; its files are in %s/failed",
             status, batch.name, watch->directory);
    else
        statistic("batch %s: %zu files", batch.name, files->count);
    watch->failed |= status != 0;
    free(batch.name);
    free(batch.last_file);
}

void batch_run(struct watch *watch)
{
    struct words listing = list_work(watch);

    for (size_t next = 0; next < listing.count;) {
        struct words files = {listing.items + next, listing.count - next, {0}};
        files.count = command_capacity(watch, &files, SPARE_ARGUMENT_BYTES);
        run_one(watch, &files);
        next += files.count;
    }
    free_listing(&listing);
}

void batches_start(struct watch *watch)
{
    state_open(watch);
    struct batch_state batch = state_read(watch);
    struct words listing = list_work(watch), files = files_of(&batch, &listing);

    if (batch.stage != STAGE_RUNNING)
        move_on(watch, &batch, &files);
    else if (files.count && command_capacity(watch, &files, 0) == files.count)
        run_one(watch, &files);
    else
        state_clear(watch);
    free_listing(&listing);
    free(batch.name);
    free(batch.last_file);
    batch_run(watch);
}
