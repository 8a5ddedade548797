#include "csvmerge/plan.h"

#include "io/input_list.h"
#include "table/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A process takes some megabytes beyond its -S, so steps side by side get at least this each. */
#define LEAST_STEP_MEMORY (32 * MIB)

/*
 * A shell runs a trap only once the command in the foreground has ended, so the function csvmerge
 * starts each merge in the background. If $width of them are then running, it waits for the oldest.
 * It calls the program by its path, since in mksh even exec would find the function first.
 */
static const char prologue[] =
    "running= starting= printing= width=1\n"
    "trap 'rm -rf -- \"$work\"' EXIT\n"
    "cancel() { [ -z \"$running$starting\" ] || kill $running ${starting:+$!} 2>/dev/null; "
    "wait 2>/dev/null; }\n"
    "stop() { cancel; rm -rf -- \"$work\"; trap - EXIT \"$1\"; kill -s \"$1\" $$; exit 2; }\n"
    "trap 'stop INT' INT; trap 'stop TERM' TERM; trap 'stop HUP' HUP\n"
    "program=$(command -v csvmerge) || program=csvmerge-is-not-in-PATH\n"
    "await() {\n"
    "    wait \"$1\" 2>/dev/null; status=$?; shift; running=$*\n"
    "    case $status in\n"
    "    0) return ;;\n"
    "    2) ;;\n"
    "    141) stop PIPE ;;\n"
    "    *) echo \"${" SIGNATURE_VARIABLE
    ":-csvmerge}: a step was killed or could not run (status $status)\" >&2\n"
    "        [ -z \"$printing\" ] || csvtape-args failure-line ;;\n"
    "    esac\n"
    "    cancel; exit 2\n"
    "}\n"
    "await_all() { while [ \"$running\" ]; do await $running; done; width=1; }\n"
    "csvmerge() {\n"
    "    starting=yes; (export CSVTAPE_SCRIPT_PID=$$; exec \"$program\" \"$@\") &\n"
    "    running=\"$running $!\" starting=\n"
    "    set -- $running; [ $# -lt \"$width\" ] || await \"$@\"\n"
    "}\n";

static const char removing[] =
    "unchanged() { [ ! -e \"$2\" ] || [ \"$(csvtape-args version \"$2\")\" = \"$1\" ] ||\n"
    "    { printf 'csvmerge: %s: the file changed during the merge, so it stays\\n' \"$2\" >&2; "
    "exit 2; }; }\n"
    "remove() { unchanged \"$@\"; rm -f -- \"$2\" || exit 2; }\n";

/* Appends a space and a word. A line break is written as "$nl", to keep each step on one line. */
static void add_word(struct buffer *script, const char *word)
{
    struct buffer quoted = {0};

    shell_quote(&quoted, word);
    buffer_add_byte(script, ' ');
    for (size_t at = 0; at < quoted.size; at++)
        buffer_add(script, quoted.data[at] == '\n' ? text_of("'\"$nl\"'")
                                                   : (struct text){quoted.data + at, 1});
    buffer_free(&quoted);
}

static void add_words(struct buffer *script, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        add_word(script, words->items[i]);
}

static void add_prologue(struct buffer *script, const struct settings *settings, const char *self)
{
    char *directory = strchr(self, '/') ? realpath(self, NULL) : NULL;

    buffer_format(script, "#!/bin/sh\nnl='\n'\n");
    if (directory) {
        directory[directory_of(directory).size] = '\0';
        buffer_format(script, "PATH=$PATH:");
        shell_quote(script, directory);
        buffer_add_byte(script, '\n');
        free(directory);
    }
    buffer_format(script, "work=$(mktemp -d --");
    add_word(script, settings->scratch ? settings->scratch : settings->tmpdir);
    buffer_format(script, "/csvtape.XXXXXX) || exit 2\n%s", prologue);
}

static void add_file(struct buffer *script, const struct schedule *schedule,
                     const struct settings *settings, size_t file)
{
    if (file < schedule->inputs)
        add_word(script, words_at(&settings->inputs, file));
    else
        buffer_format(script, " \"$work\"/%zu" SCRATCH_ENDING "%s", file - schedule->inputs + 1,
                      settings->compress ? ".zst" : "");
}

static bool replaces_input(const struct plan *plan)
{
    return plan->expected_version || version_to_replace(plan->settings, &plan->settings->inputs);
}

#define UNION_FILE " \"$work\"/columns%zu" SCRATCH_ENDING

/* A step sees only some of the inputs, so under --union it first gets a run with all the columns.
 */
static void add_union_header(struct buffer *script, const struct table *table, size_t step)
{
    struct sink header = sink_in_memory();

    table_write_run_header(table, &header);
    buffer_format(script, "printf %%s");
    add_word(script, buffer_string(&header.pending));
    buffer_format(script, " >" UNION_FILE " || { cancel; exit 2; }\n", step);
    buffer_free(&header.pending);
}

/* A step has only some of the inputs, and another may have the value that settles a column. */
static bool needs_list(const struct plan *plan)
{
    return step_count(plan->schedule) > 1 && !plan->settings->settled;
}

static void add_list(struct sink *out, const struct words *inputs)
{
    buffer_format(&out->pending,
                  "list() { printf '%%s\\0' \"$1\" >>\"$work\"/inputs || exit 2; }\n");
    buffer_format(&out->pending, "list /dev/null\n"); /* so that it is never empty */
    for (size_t i = 0; i < inputs->count; i++) {
        if (!source_is_file(words_at(inputs, i)))
            continue;
        buffer_format(&out->pending, "list");
        add_word(&out->pending, inputs->items[i]);
        sink_write(out, text_of("\n"));
    }
}

/* Steps that run side by side divide the threads and the memory. */
static void add_options(struct buffer *script, const struct settings *settings, size_t width)
{
    struct words options = {0};

    options_forward(&settings->line,
                    OPTIONS_KEY | OPTIONS_SETTLED | OPTIONS_READING | OPTIONS_REJECTS |
                        OPTIONS_SELECT | OPTIONS_TALK |
                        (width > 1 ? 0 : OPTIONS_MEMORY | OPTIONS_JOBS),
                    &options);
    add_words(script, &options);
    if (width > 1)
        buffer_format(script, " -j %" PRIu64 " -S %" PRIu64 "K", settings->jobs / width,
                      settings->memory / width / KIB);
    buffer_free(&options.storage);
}

static void add_step(struct buffer *script, const struct plan *plan, size_t index, size_t width)
{
    const struct schedule *schedule = plan->schedule;
    const struct settings *settings = plan->settings;
    const struct step *step = step_at(schedule, index);
    bool last = index + 1 == step_count(schedule);

    if (last && !settings->output)
        buffer_format(script, "printing=yes\n");
    if (settings->unite)
        add_union_header(script, plan->table, index);
    buffer_format(script, "csvmerge");
    add_options(script, settings, width);
    buffer_format(script, " --scratch");
    if (settings->scratch)
        add_word(script, settings->scratch);
    else
        buffer_format(script, " \"$work\"");
    if (needs_list(plan))
        buffer_format(script, " --look-in \"$work\"/inputs");
    if (last && settings->piece)
        buffer_format(script, " --piece");
    if (last && replaces_input(plan))
        buffer_format(script, " --if-unchanged \"$version\"");
    if (!last) {
        buffer_format(script, " -o");
        add_file(script, schedule, settings, schedule->inputs + index);
    } else if (settings->output) {
        buffer_format(script, " -o");
        add_word(script, settings->output);
    }
    if (settings->unite)
        buffer_format(script, " --union --" UNION_FILE, index);
    else
        buffer_format(script, " --");
    for (size_t i = 0; i < step->count; i++)
        add_file(script, schedule, settings, step_file(schedule, step, i));
    buffer_add_byte(script, '\n');
}

/* Versions are taken when the script starts, since it may be kept and run on newer files. */
static void add_version(struct buffer *script, const char *variable, const char *path)
{
    buffer_format(script, "%s=$(csvtape-args version", variable);
    add_word(script, path);
    buffer_format(script, ") || exit 2\n");
}

enum removal_stage { NOTE_VERSIONS, CHECK_VERSIONS, REMOVE };

static void add_removals(struct sink *out, const struct plan *plan, enum removal_stage stage)
{
    for (size_t i = 0; i < BUFFER_COUNT(plan->removable, uint64_t); i++) {
        const char *path = words_at(&plan->settings->inputs, i);
        char variable[32];
        if (!BUFFER_ITEMS(plan->removable, uint64_t)[i])
            continue;
        snprintf(variable, sizeof variable, "input%zu", i + 1);
        if (stage == NOTE_VERSIONS) {
            add_version(&out->pending, variable, path);
        } else {
            buffer_format(&out->pending, "%s \"$%s\"", stage == REMOVE ? "remove" : "unchanged",
                          variable);
            add_word(&out->pending, path);
            buffer_add_byte(&out->pending, '\n');
        }
        sink_write(out, text_of("")); /* flushes when it is full */
    }
}

static bool was_given(const struct settings *settings, unsigned group)
{
    struct words options = {0};

    options_forward(&settings->line, group, &options);
    buffer_free(&options.storage);
    return options.count > 0;
}

/* How many of a phase's steps run at once. Rejects must stay in order, so they allow only one. */
static size_t phase_width(const struct plan *plan, size_t phase)
{
    const struct settings *settings = plan->settings;
    size_t steps = 0, most_inputs = 1;

    if (!was_given(settings, OPTIONS_JOBS) || was_given(settings, OPTIONS_REJECTS))
        return 1;
    for (size_t i = 0; i < step_count(plan->schedule); i++) {
        const struct step *step = step_at(plan->schedule, i);
        if (step->phase == phase) {
            steps++;
            most_inputs = max_size(most_inputs, step->count);
        }
    }
    size_t by_memory = min_size(settings->memory / LEAST_STEP_MEMORY, plan->widest / most_inputs);
    return max_size(min_size(min_size(steps, settings->jobs), by_memory), 1);
}

static void add_phases(struct sink *out, const struct plan *plan)
{
    const struct schedule *schedule = plan->schedule;
    size_t last = step_count(schedule) - 1, shown = 0;

    for (size_t phase = 1; phase <= step_at(schedule, last)->phase; phase++) {
        size_t width = phase_width(plan, phase);
        bool begun = false;
        for (size_t i = 0; i <= last; i++) {
            if (step_at(schedule, i)->phase != phase)
                continue;
            if (i == last)
                add_removals(out, plan, CHECK_VERSIONS);
            if (!begun)
                buffer_format(&out->pending, "# phase %zu\n", ++shown);
            if (!begun && width > 1)
                buffer_format(&out->pending, "width=%zu\n", width);
            begun = true;
            add_step(&out->pending, plan, i, width);
            sink_write(out, text_of(""));
        }
        if (width > 1)
            buffer_format(&out->pending, "await_all\n");
    }
}

void write_plan(const struct plan *plan, struct sink *out)
{
    add_prologue(&out->pending, plan->settings, plan->self);
    if (plan->expected_version) {
        buffer_format(&out->pending, "version=");
        shell_quote(&out->pending, plan->expected_version);
        buffer_add_byte(&out->pending, '\n');
    } else if (replaces_input(plan)) {
        add_version(&out->pending, "version", plan->settings->output);
    }
    if (needs_list(plan))
        add_list(out, &plan->settings->inputs);
    if (plan->removable->size)
        buffer_add(&out->pending, text_of(removing));
    add_removals(out, plan, NOTE_VERSIONS);
    add_phases(out, plan);
    if (plan->removable->size)
        buffer_format(&out->pending, "# the output is in place\n");
    add_removals(out, plan, REMOVE);
}
