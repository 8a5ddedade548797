#include "csvmerge/plan.h"

#include "io/input_list.h"
#include "table/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * A shell runs a trap only once the command in the foreground has ended, so the function runs each
 * merge in the background and waits for it. It calls the program by its path, since in mksh even
 * exec would find the function first.
 */
static const char prologue[] =
    "trap 'rm -rf -- \"$work\"' EXIT\n"
    "stop() { [ -z \"$job\" ] || kill $! 2>/dev/null; wait; rm -rf -- \"$work\"; "
    "trap - EXIT \"$1\"; kill -s \"$1\" $$; exit 2; }\n"
    "trap 'stop INT' INT; trap 'stop TERM' TERM; trap 'stop HUP' HUP\n"
    "program=$(command -v csvmerge) || program=csvmerge-is-not-in-PATH\n"
    "job= printing=; csvmerge() {\n"
    "    job=running; (export CSVTAPE_SCRIPT_PID=$$; exec \"$program\" \"$@\") &\n"
    "    wait $! 2>/dev/null; status=$? job=\n"
    "    case $status in\n"
    "    0) return ;;\n"
    "    2) ;;\n"
    "    141) stop PIPE ;;\n"
    "    *) echo \"${" SIGNATURE_VARIABLE
    ":-csvmerge}: a step was killed or could not run (status $status)\" >&2\n"
    "        [ -z \"$printing\" ] || csvtape-args failure-line ;;\n"
    "    esac\n"
    "    exit 2\n"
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

#define UNION_FILE " \"$work\"/columns" SCRATCH_ENDING

/* A step sees only some of the inputs, so under --union it first gets a run with all the columns.
 */
static void add_union_header(struct buffer *script, const struct table *table)
{
    struct sink header = sink_in_memory();

    table_write_run_header(table, &header);
    buffer_format(script, "printf %%s");
    add_word(script, buffer_string(&header.pending));
    buffer_format(script, " >" UNION_FILE " || exit 2\n");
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

static void add_step(struct buffer *script, const struct plan *plan, const struct words *options,
                     size_t index)
{
    const struct schedule *schedule = plan->schedule;
    const struct settings *settings = plan->settings;
    const struct step *step = step_at(schedule, index);
    bool last = index + 1 == step_count(schedule);

    if (last && !settings->output)
        buffer_format(script, "printing=yes\n");
    if (settings->unite)
        add_union_header(script, plan->table);
    buffer_format(script, "csvmerge");
    add_words(script, options);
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
    buffer_format(script, settings->unite ? " --union --" UNION_FILE : " --");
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

static void add_phases(struct sink *out, const struct plan *plan, const struct words *options)
{
    const struct schedule *schedule = plan->schedule;
    size_t last = step_count(schedule) - 1, shown = 0;

    for (size_t phase = 1; phase <= step_at(schedule, last)->phase; phase++) {
        bool begun = false;
        for (size_t i = 0; i <= last; i++) {
            if (step_at(schedule, i)->phase != phase)
                continue;
            if (i == last)
                add_removals(out, plan, CHECK_VERSIONS);
            if (!begun)
                buffer_format(&out->pending, "# phase %zu\n", ++shown);
            begun = true;
            add_step(&out->pending, plan, options, i);
            sink_write(out, text_of(""));
        }
    }
}

void write_plan(const struct plan *plan, struct sink *out)
{
    struct words options = {0};

    options_forward(&plan->settings->line,
                    OPTIONS_KEY | OPTIONS_SETTLED | OPTIONS_READING | OPTIONS_REJECTS |
                        OPTIONS_SELECT | OPTIONS_MEMORY | OPTIONS_JOBS | OPTIONS_TALK,
                    &options);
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
    add_phases(out, plan, &options);
    if (plan->removable->size)
        buffer_format(&out->pending, "# the output is in place\n");
    add_removals(out, plan, REMOVE);
    buffer_free(&options.storage);
}
