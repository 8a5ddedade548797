/* csvmerge: merge sorted files, plan such a merge, or check their order. */
#include "common/complain.h"
#include "common/feed.h"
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

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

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
    if (settings->tapes && settings->fan_in)
        die("--tapes T merges T-1 files at once; drop --fan-in");
}

static void check_order(struct table *table)
{
    for (size_t i = 0; i < table->settings->inputs.count; i++) {
        struct words path = {table->settings->inputs.items + i, 1, {0}};
        struct feed feed = {.stream = {table, &path}, .ordered = true, .disorder_is_no = true};
        feed_open(&feed);
        while (cursor_next(&feed.cursor))
            if (table->settings->unique && feed.cursor.row->shared == cursor_key(&feed.cursor).size)
                die_with(STATUS_NO, "%s: this record repeats the key of the one before",
                         FEED_WHERE(&feed));
        feed_close(&feed);
    }
    rejects_close();
}

static void copy_in_order(struct table *table)
{
    const struct settings *settings = table->settings;
    struct feed feed = {.stream = {table, &settings->inputs}, .ordered = true};
    struct sink out = sink_on_output(settings->output);
    uint64_t written = 0;

    feed_open(&feed);
    table_write_header(table, &out);
    for (bool repeats; (repeats = cursor_next_in_group(&feed.cursor)) || feed.cursor.row;)
        if (!(repeats && settings->unique) && written++ < settings->limit)
            sink_record(&out, cursor_record(&feed.cursor));
    rejects_close();
    sink_close(&out);
    feed_close(&feed);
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
        if (!is_stdin(path) && source_size(path) != PROGRESS_UNKNOWN &&
            !same_file(path, settings->output))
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
