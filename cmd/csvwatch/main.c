/* csvwatch: run a command on batches of files as they arrive. */
#include "csvwatch/arrivals.h"
#include "csvwatch/batches.h"
#include "csvwatch/command.h"
#include "csvwatch/watch.h"
#include "io/start.h"
#include "sys/progress.h"
#include "sys/threads.h"
#include "value/duration.h"

#include <math.h>

static struct watch watch = {.count = 10, .max_wait = 60, .settle = 5};

static const char *read_interval(void *target, const char *argument)
{
    return read_seconds(target, argument) || *(double *)target <= 0
               ? "a duration above zero, such as 5s"
               : NULL;
}

static const struct option_spec options[] = {
    {'n', "count", "COUNT", read_positive, &watch.count, "files in a batch (default 10)", 0},
    {0, "max-wait", "DUR", read_seconds, &watch.max_wait,
     "run a smaller batch after DUR (default 1min)", 0},
    {0, "glob", "PATTERN", read_words, &watch.patterns,
     "which files (default *.csv); may be repeated", 0},
    {0, "settle", "DUR", read_seconds, &watch.settle,
     "how long a file must be unchanged (default 5s)", 0},
    {0, "poll", "DUR", read_interval, &watch.poll, "look every DUR, as network mounts need", 0},
    {0, "once", NULL, read_flag, &watch.once, "handle what is there, and exit", 0},
    {0},
};

static const struct tool tool = {
    "csvwatch",
    "usage: csvwatch [OPTION...] DIR -- COMMAND [ARG...]\n"
    "Run COMMAND with each batch of complete files in DIR as further arguments.",
    OPTIONS_TALK,
    options,
    .example = "csvwatch --once incoming -- sh -c 'csvxsort -k id -o \"$CSV_BATCH.csv\" \"$@\"' sh",
    .runs_command = true,
};

/* Runs the full batches, and the remainder too if asked. Returns whether it took up any file. */
static bool run_batches(const struct words *complete, bool remainder_too)
{
    size_t next = 0;

    while (complete->count - next >= (remainder_too ? 1 : watch.count)) {
        for (uint64_t taken = 0; taken < watch.count && next < complete->count; next++) {
            if (arrivals_take(&watch, complete->items[next])) {
                batch_add(&watch, complete->items[next]);
                taken++;
            }
        }
        batch_run(&watch);
        remainder_too &= watch.once; /* the rest have not waited as long */
    }
    return next > 0;
}

int main(int argc, char **argv)
{
    const struct words *operands = &tool_start(&tool, argc, argv)->line.operands;
    struct survey survey = {0};

    progress_stop();
    if (operands->count < 2)
        die("give a directory, then -- and a command");
    for (size_t i = 0; i < watch.patterns.count; i++)
        if (!*watch.patterns.items[i])
            die("--glob needs a pattern that is not empty");
    watch.directory = operands->items[0][0] == '-' ? format_string("./%s", operands->items[0])
                                                   : operands->items[0];
    watch.command = command_from(&(struct words){operands->items + 1, operands->count - 1, {0}});
    batches_start(&watch);
    arrivals_start(&watch);
    for (;;) {
        arrivals_survey(&watch, &survey);
        double due = watch.once ? INFINITY : survey.oldest + watch.max_wait;
        bool last = watch.once && isinf(survey.next_look);
        /* Under --once all files settle first, so that the batches are in name order. */
        bool ran =
            (last || !watch.once) && run_batches(&survey.complete, last || due <= seconds_now());
        if (last)
            finish(watch.failed ? STATUS_TROUBLE : STATUS_DONE);
        arrivals_await(&watch, ran ? 0 : fmin(due, survey.next_look));
    }
}
