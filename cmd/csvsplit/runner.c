#include "csvsplit/runner.h"

#include "common/child.h"

#include <stdlib.h>

struct seat {
    struct spill spill;
    struct spool spool;
    struct spool_reader reader;
    char *name;
    pthread_t thread;
    bool started, busy;
};

static const char *command;
static struct seat *seats, *claimed;
static size_t seat_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static bool failed;

void runner_start(const struct split *split)
{
    const struct settings *settings = split->settings;

    command = split->request->command;
    /* Each seat has a pipe and perhaps a spill file. */
    seat_count = clamp_size(spare_descriptors() / 3, 1, settings->jobs);
    seats = allocate(seat_count, sizeof *seats);
    for (size_t i = 0; i < seat_count; i++) {
        seats[i].spill = spill_with(settings->tmpdir, settings->memory / 4 * 3 / seat_count);
        seats[i].spool.spill = &seats[i].spill;
    }
}

static void *run(void *context)
{
    struct seat *seat = context;
    const char *variable = format_string("CSV_PIECE=%s", seat->name);
    struct leftover *child;
    struct sink pipe =
        child_start_shell(&child, command, &(struct words){&variable, 1, {0}}, INHERITED);
    struct text text;

    for (spool_rewind(&seat->reader, &seat->spool); spool_read_text(&seat->reader, &text);)
        sink_write(&pipe, text);
    sink_close(&pipe);
    spool_clear(&seat->spool);
    int status = child_wait(child);
    child_pass_on_broken_pipe(status);
    if (status)
        warn("the command failed with status %d on %s: %s", status, seat->name, command);
    free((char *)variable);
    free(seat->name);

    pthread_mutex_lock(&lock);
    seat->busy = false;
    failed |= status != 0;
    pthread_cond_signal(&freed);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void join(struct seat *seat)
{
    if (seat->started)
        pthread_join(seat->thread, NULL);
    seat->started = false;
}

struct spool *runner_claim(void)
{
    pthread_mutex_lock(&lock);
    for (claimed = seats; claimed->busy;) {
        if (++claimed == seats + seat_count) {
            pthread_cond_wait(&freed, &lock);
            claimed = seats;
        }
    }
    bool stop = failed;
    pthread_mutex_unlock(&lock);
    if (stop)
        runner_finish();
    join(claimed);
    return &claimed->spool;
}

void runner_launch(char *name)
{
    claimed->name = name;
    claimed->busy = claimed->started = true;
    claimed->thread = thread_start(run, claimed);
}

void runner_finish(void)
{
    for (size_t i = 0; i < seat_count; i++)
        join(&seats[i]);
    if (failed)
        finish(STATUS_TROUBLE);
}
