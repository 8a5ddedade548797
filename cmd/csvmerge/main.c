/* csvmerge: merge sorted files, plan such a merge, or check their order. */
#include "csvmerge/plan.h"
#include "csvmerge/polyphase.h"
#include "csvmerge/sequence.h"
#include "csvmerge/steps.h"
#include "io/input_list.h"
#include "io/output.h"
#include "io/start.h"
#include "sys/version.h"
#include "table/lookahead.h"
#include "table/piece.h"

#include <stdlib.h>
#include <unistd.h>

static bool check, concatenate, plan, remove_inputs;
static const char *scratch, *expected_version, *look_in;

static const struct option_spec options[] = {
    {'c', "check", NULL, read_flag, &check, "only check the order; exit 1 at the first disorder",
     0},
    {0, "concatenate", NULL, read_flag, &concatenate,
     "the inputs follow one another in the order: copy them", 0},
    {0, "plan", NULL, read_flag, &plan, "print the steps as a shell script; merge nothing", 0},
    {0, "remove-inputs", NULL, read_flag, &remove_inputs, "remove the inputs once -o is in place",
     0},
    {0, "scratch", "DIR", read_string, &scratch, "DIR has the job's own runs, removed when merged",
     0},
    {0, "look-in", "LIST", read_string, &look_in,
     "more files that may settle a column, ended by NULs", 0},
    {0, "if-unchanged", "VERSION", read_string, &expected_version,
     "replace -o only if it still has VERSION", 0},
    {0},
};

static const struct tool tool = {
    "csvmerge",
    "usage: csvmerge [-k KEYS] [OPTION...] [FILE...]\n"
    "Merge sorted CSV files, checking their order.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_SELECT | OPTIONS_SCHEDULE |
        OPTIONS_COMPRESS | OPTIONS_PIECE | OPTIONS_SETTLED,
    options,
    .example = "csvmerge -k id,time -o all.csv sorted.csv more.csv",
};

static void check_options(const struct settings *settings)
{
    size_t from_stdin = 0;

    for (size_t i = 0; i < settings->inputs.count; i++)
        from_stdin += is_stdin(words_at(&settings->inputs, i));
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

static struct schedule make_schedule(const struct merge_files *files)
{
    const struct settings *settings = files->settings;
    struct schedule schedule = {0};
    size_t widest = widest_step(files);

    for (size_t i = 0; i < settings->inputs.count; i++) {
        uint64_t size = source_size(words_at(&settings->inputs, i));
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

/* With --remove-inputs, a uint64_t for each input: its version, or NO_VERSION if it is to stay. */
static struct buffer removable_inputs(const struct settings *settings)
{
    struct buffer versions = {0};

    if (!remove_inputs)
        return versions;
    if (access(settings->output, F_OK) == 0 && version_of(settings->output) == NO_VERSION)
        die("%s: --remove-inputs needs -o to be a regular file", settings->output);
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *path = words_at(&settings->inputs, i);
        bool stays =
            is_stdin(path) || is_scratch(settings, path) || same_file(path, settings->output);
        *BUFFER_PUSH(&versions, uint64_t) = stays ? NO_VERSION : version_of(path);
    }
    return versions;
}

/*
 * Dies if an input has changed. It is called before the output is put in place, and again
 * afterwards, with removing set.
 */
static void go_through_removable(const struct settings *settings, const struct buffer *versions,
                                 bool removing)
{
    for (size_t i = 0; i < BUFFER_COUNT(versions, uint64_t); i++) {
        const char *path = words_at(&settings->inputs, i);
        uint64_t then = BUFFER_ITEMS(versions, uint64_t)[i], now = version_of(path);
        if (then == NO_VERSION || now == NO_VERSION) /* it may be named twice */
            continue;
        if (now != then)
            die("%s: the file changed during the merge, so %s", path,
                removing
                    ? "it stays, with the inputs after it; the output has all that they held before"
                    : "nothing is written or removed; merge it when nothing writes to it");
        if (removing && unlink(path) != 0)
            die_errno("%s: the merge is done, but this input cannot be removed", path);
    }
}

static void print_plan(struct table *table, struct settings *settings, const char *self)
{
    struct buffer versions = removable_inputs(settings);
    struct merge_files files = {table, settings};
    struct sink out = standard_output();

    for (size_t i = 0; settings->unite && i < settings->inputs.count; i++)
        if (!source_is_file(words_at(&settings->inputs, i)))
            die("a plan for --union must read every header, so it needs regular files; save the "
                "pipe to one, or drop --plan");
    out.holds_names = true;
    open_leader(&files, true);
    struct schedule schedule = make_schedule(&files);
    check_headers(&files);
    expect_steps(&schedule);
    write_plan(&(struct plan){&schedule, settings, self, &versions, expected_version, table,
                              widest_step(&files)},
               &out);
    output_finish(settings, &out);
    finish(STATUS_DONE);
}

static void merge_all(struct table *table, struct settings *settings)
{
    struct buffer versions = removable_inputs(settings);
    struct merge_files files = {table, settings};
    struct sink out =
        is_scratch(settings, settings->output) ? open_run(settings->output) : output_open(settings);

    open_leader(&files, false);
    struct schedule schedule = make_schedule(&files);
    (settings->piece || out.temporary ? table_write_piece_header : table_write_header)(table, &out);
    struct merge_totals totals = run_steps(&schedule, &files, &out);
    go_through_removable(settings, &versions, false);
    output_finish(settings, &out);
    size_t steps = step_count(&schedule);
    statistic("%" PRIu64 " rows, %zu runs, %zu phases, %zu steps, %" PRIu64 " bytes spilled",
              totals.rows, schedule.inputs, step_at(&schedule, steps - 1)->phase, steps,
              totals.spilled);
    go_through_removable(settings, &versions, true);
    finish(STATUS_DONE);
}

int main(int argc, char **argv)
{
    struct settings *settings = tool_start(&tool, argc, argv);
    struct table table = {.settings = settings, .keys = &settings->keys};
    struct words more_files;

    settings->scratch = scratch;
    lookahead_start(&table, &settings->inputs, true);
    if (look_in) {
        more_files = list_inputs(
            &(struct settings){.files_from = look_in, .nul = true, .tmpdir = settings->tmpdir});
        lookahead_add_files(&table, &more_files);
    }
    check_options(settings);
    table.merged = !concatenate;
    if (expected_version)
        settings->output_version = strtoull(expected_version, NULL, 16);
    if (check)
        check_order(&table);
    else if (concatenate)
        copy_in_order(&table);
    else if (plan)
        print_plan(&table, settings, argv[0]);
    else
        merge_all(&table, settings);
    finish(STATUS_DONE);
}
