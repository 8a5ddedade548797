#include "csvsplit/runner.h"

#include "cli/budget.h"
#include "io/command.h"

#include <assert.h>
#include <stdlib.h>

/* The place of one running command. It is used again for a later piece. */
struct seat {
    struct runner *runner;
    struct spool spool, printed;       /* the piece, and the command's output until its turn */
    struct spill spill, printed_spill; /* one for each, since different threads use them */
    uint64_t turn;
    struct spool_reader reader;
    char *name;
    pthread_t thread;
    bool started, busy;
};

struct runner {
    const char *command;
    struct sink *out;
    struct seat *seats, *claimed;
    size_t seat_count;
    struct turns turns; /* at out */
    uint64_t launched;

    pthread_mutex_t lock; /* over failed, and each seat's busy */
    pthread_cond_t freed;
    bool failed;
};

struct runner *runner_start(const struct split *split, struct sink *out)
{
    const struct settings *settings = split->settings;
    struct runner *runner = allocate(1, sizeof *runner);

    *runner = (struct runner){split->request->command, out, .turns = TURNS_INITIALIZER,
                              .lock = PTHREAD_MUTEX_INITIALIZER, .freed = PTHREAD_COND_INITIALIZER};
    /* Each seat has two pipes and perhaps two spill files. */
    runner->seat_count = clamp_size(spare_descriptors() / 6, 1, settings->jobs);
    runner->seats = allocate(runner->seat_count, sizeof *runner->seats);
    for (size_t i = 0; i < runner->seat_count; i++) {
        struct seat *seat = &runner->seats[i];
        seat->runner = runner;
        seat->spill =
            spill_with(settings->tmpdir,
                       budget_share(settings->memory, SHARE_EXEC_PIECES) / runner->seat_count);
        seat->spool.spill = &seat->spill;
        seat->printed_spill =
            spill_with(settings->tmpdir,
                       budget_share(settings->memory, SHARE_EXEC_PRINTED) / runner->seat_count);
        seat->printed.spill = &seat->printed_spill;
    }
    return runner;
}

static void *run(void *context)
{
    struct seat *seat = context;
    struct runner *runner = seat->runner;
    const char *variable = format_string("CSV_PIECE=%s", seat->name);
    struct command run = {runner->command, &(struct words){&variable, 1, {0}},
                          runner->out,     runner->seat_count > 1 ? &runner->turns : NULL,
                          seat->turn,      &seat->printed};
    struct text text;

    command_start(&run);
    for (spool_rewind(&seat->reader, &seat->spool); spool_read_text(&seat->reader, &text);)
        sink_write(&run.input, text);
    spool_clear(&seat->spool);
    int status = command_finish(&run);
    turn_pass(&runner->turns);
    if (status)
        warn("the command failed with status %d on %s: %s", status, seat->name, runner->command);
    free((char *)variable);
    free(seat->name);

    pthread_mutex_lock(&runner->lock);
    seat->busy = false;
    runner->failed |= status != 0;
    pthread_cond_signal(&runner->freed);
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static void join(struct seat *seat)
{
    if (seat->started)
        pthread_join(seat->thread, NULL);
    seat->started = false;
}

/* Exits if a command has failed. */
static void await_all(struct runner *runner)
{
    for (size_t i = 0; i < runner->seat_count; i++)
        join(&runner->seats[i]);
    if (runner->failed)
        finish(STATUS_TROUBLE);
}

struct spool *runner_claim(struct runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    for (runner->claimed = runner->seats; runner->claimed->busy;) {
        if (++runner->claimed == runner->seats + runner->seat_count) {
            pthread_cond_wait(&runner->freed, &runner->lock);
            runner->claimed = runner->seats;
        }
    }
    bool stop = runner->failed;
    pthread_mutex_unlock(&runner->lock);
    if (stop)
        await_all(runner);
    join(runner->claimed);
    return &runner->claimed->spool;
}

void runner_launch(struct runner *runner, char *name)
{
    assert(runner->claimed && !runner->claimed->started);
    runner->claimed->name = name;
    runner->claimed->turn = runner->launched++;
    runner->claimed->busy = runner->claimed->started = true;
    runner->claimed->thread = thread_start(run, runner->claimed);
}

void runner_finish(struct runner *runner)
{
    await_all(runner);
    for (struct seat *seat = runner->seats; seat < runner->seats + runner->seat_count; seat++) {
        buffer_free(&seat->reader.window);
        spool_free(&seat->spool);
        spool_free(&seat->printed);
        spill_free(&seat->spill);
        spill_free(&seat->printed_spill);
    }
    free(runner->seats);
    free(runner);
}
