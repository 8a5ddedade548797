#include "csvsplit/runner.h"

#include "io/command.h"

#include <stdlib.h>

struct seat {
    struct spill spill, printed_spill; /* two threads use them */
    struct spool spool, printed;
    uint64_t turn;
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
static struct sink out;
static struct turns turns = TURNS_INITIALIZER;
static uint64_t launched;

void runner_start(const struct split *split)
{
    const struct settings *settings = split->settings;

    command = split->request->command;
    /* Each seat has two pipes and perhaps two spill files. */
    seat_count = clamp_size(spare_descriptors() / 6, 1, settings->jobs);
    seats = allocate(seat_count, sizeof *seats);
    for (size_t i = 0; i < seat_count; i++) {
        seats[i].spill = spill_with(settings->tmpdir, settings->memory / 2 / seat_count);
        seats[i].spool.spill = &seats[i].spill;
        seats[i].printed_spill = spill_with(settings->tmpdir, settings->memory / 4 / seat_count);
        seats[i].printed.spill = &seats[i].printed_spill;
    }
    out = sink_on_output(NULL);
}

static void *run(void *context)
{
    struct seat *seat = context;
    const char *variable = format_string("CSV_PIECE=%s", seat->name);
    struct command run = {command,    &(struct words){&variable, 1, {0}},
                          &out,       seat_count > 1 ? &turns : NULL,
                          seat->turn, &seat->printed};
    struct text text;

    command_start(&run);
    for (spool_rewind(&seat->reader, &seat->spool); spool_read_text(&seat->reader, &text);)
        sink_write(&run.input, text);
    spool_clear(&seat->spool);
    int status = command_finish(&run);
    turn_pass(&turns);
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
    claimed->turn = launched++;
    claimed->busy = claimed->started = true;
    claimed->thread = thread_start(run, claimed);
}

void runner_finish(void)
{
    for (size_t i = 0; i < seat_count; i++)
        join(&seats[i]);
    if (failed)
        finish(STATUS_TROUBLE);
    sink_close(&out);
}
