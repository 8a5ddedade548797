/* csvmerge: merge sorted files, plan such a merge, or check their order. */
#include "csvmerge/sequence.h"
#include "csvmerge/steps.h"

#include <errno.h>
#include <unistd.h>

static bool check, concatenate, plan, remove_inputs;
static const char *scratch;

static const struct option_spec options[] = {
    {'c', "check", NULL, read_flag, &check, "only check the order; exit 1 at the first disorder",
     0},
    {0, "concatenate", NULL, read_flag, &concatenate,
     "the inputs follow one another in the order: copy them", 0},
    {0, "plan", NULL, read_flag, &plan, "print the steps as a shell script; merge nothing", 0},
    {0, "remove-inputs", NULL, read_flag, &remove_inputs, "remove the inputs once -o is in place",
     0},
    {0, "scratch", "DIR", read_string, &scratch, "files under DIR are runs, removed when merged",
     0},
    {0},
};

static const struct tool tool = {
    "csvmerge",
    "usage: csvmerge [-k KEYS] [OPTION...] [FILE...]\n"
    "Merge sorted CSV files, checking their order.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_SELECT | OPTIONS_SCHEDULE |
        OPTIONS_COMPRESS,
    options,
};

static void check_options(const struct settings *settings)
{
    size_t from_stdin = 0;

    for (size_t i = 0; i < settings->inputs.count; i++)
        from_stdin += is_stdin(settings->inputs.items[i]);
    if (from_stdin > 1)
        die("standard input is named twice");
    if (plan && from_stdin)
        die("a plan cannot read standard input; name the files");
    if (check && (plan || remove_inputs || settings->output))
        die("--check writes and removes nothing; drop --plan, -o and --remove-inputs");
    if (concatenate && (check || plan || remove_inputs))
        die("--concatenate goes with none of --check, --plan and --remove-inputs");
    if (remove_inputs && !settings->output)
        die("--remove-inputs needs -o, so that the output is safe before the inputs go");
}

static struct schedule make_schedule(const struct settings *settings)
{
    struct schedule schedule = {0};
    size_t widest = widest_step(settings);

    for (size_t i = 0; i < settings->inputs.count; i++) {
        uint64_t size = source_size(settings->inputs.items[i]);
        if (size == PROGRESS_UNKNOWN)
            progress_expect(size);
        schedule_add_input(&schedule, size == PROGRESS_UNKNOWN ? 0 : size);
    }
    if (settings->tapes)
        schedule_polyphase(&schedule, min_size(settings->tapes, widest + 1));
    else
        schedule_fewest_bytes(&schedule,
                              settings->fan_in ? min_size(settings->fan_in, widest) : widest);
    return schedule;
}

/* All but the output itself, under whatever name. */
static struct words removable_inputs(const struct settings *settings)
{
    struct words paths = {0};

    if (access(settings->output, F_OK) == 0 && source_size(settings->output) == PROGRESS_UNKNOWN)
        die("%s: --remove-inputs needs -o to be a regular file", settings->output);
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *path = settings->inputs.items[i];
        if (source_is_file(path) && !same_file(path, settings->output))
            words_add(&paths, path);
    }
    return paths;
}

int main(int argc, char **argv)
{
    struct settings *settings = tool_start(&tool, argc, argv);
    struct table table = {.settings = settings, .keys = &settings->keys};

    settings->scratch = scratch;
    check_options(settings);
    if (check || concatenate) {
        (check ? check_order : copy_in_order)(&table);
        finish(STATUS_DONE);
    }
    struct words removed = remove_inputs ? removable_inputs(settings) : (struct words){0};
    struct schedule schedule = make_schedule(settings);
    if (plan) {
        check_headers(&table, 0);
        print_plan(&schedule, settings, argv[0], &removed);
        finish(STATUS_DONE);
    }
    run_steps(&schedule, &table, settings);
    for (size_t i = 0; i < removed.count; i++)
        if (unlink(removed.items[i]) != 0 && errno != ENOENT)
            die_errno("%s: the merge is done, but this input cannot be removed", removed.items[i]);
    finish(STATUS_DONE);
}
