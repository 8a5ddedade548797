/* A schedule as a shell script. */
#include "common/sink.h"
#include "csvmerge/schedule.h"

#include <stdlib.h>
#include <unistd.h>

/*
 * A shell runs a trap only once the command in the foreground has ended, so the function runs each
 * merge in the background and waits for it.
 */
static const char prologue[] =
    "trap 'rm -rf -- \"$work\"' EXIT\n"
    "stop() { [ -z \"$job\" ] || kill $! 2>/dev/null; wait; rm -rf -- \"$work\"; "
    "trap - EXIT \"$1\"; kill -s \"$1\" $$; exit 2; }\n"
    "trap 'stop INT' INT; trap 'stop TERM' TERM; trap 'stop HUP' HUP\n"
    "job=; csvmerge() {\n"
    "    job=running; (export CSVTAPE_SCRIPT_PID=$$; exec csvmerge \"$@\") &\n"
    "    wait $! 2>/dev/null; status=$? job=\n"
    "    case $status in\n"
    "    0) return ;;\n"
    "    2) ;;\n"
    "    141) stop PIPE ;;\n"
    "    *) echo \"csvmerge: a step was killed or could not run (status $status)\" >&2 ;;\n"
    "    esac\n"
    "    exit 2\n"
    "}\n";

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
        add_word(script, settings->inputs.items[file]);
    else
        buffer_format(script, " \"$work\"/%zu.csv%s", file - schedule->inputs + 1,
                      settings->compress ? ".zst" : "");
}

static void add_step(struct buffer *script, const struct schedule *schedule,
                     const struct settings *settings, const struct words *options, size_t index)
{
    const struct step *step = step_at(schedule, index);

    buffer_format(script, "csvmerge");
    add_words(script, options);
    buffer_format(script, " --scratch");
    if (settings->scratch)
        add_word(script, settings->scratch);
    else
        buffer_format(script, " \"$work\"");
    if (index + 1 < step_count(schedule)) {
        buffer_format(script, " -o");
        add_file(script, schedule, settings, schedule->inputs + index);
    } else if (settings->output) {
        buffer_format(script, " -o");
        add_word(script, settings->output);
    }
    buffer_format(script, " --");
    for (size_t i = 0; i < step->count; i++)
        add_file(script, schedule, settings, step_file(schedule, step, i));
    buffer_add_byte(script, '\n');
}

void print_plan(const struct schedule *schedule, const struct settings *settings, const char *self,
                const struct words *removed)
{
    struct sink out = sink_on_output(NULL);
    struct words options = {0};
    size_t phases = step_at(schedule, step_count(schedule) - 1)->phase, shown = 0;

    options_forward(&settings->line,
                    OPTIONS_KEY | OPTIONS_READING | OPTIONS_REJECTS | OPTIONS_SELECT |
                        OPTIONS_MEMORY | OPTIONS_JOBS | OPTIONS_TALK,
                    &options);
    add_prologue(&out.pending, settings, self);
    for (size_t phase = 1; phase <= phases; phase++) {
        bool begun = false;
        for (size_t i = 0; i < step_count(schedule); i++) {
            if (step_at(schedule, i)->phase != phase)
                continue;
            if (!begun)
                buffer_format(&out.pending, "# phase %zu\n", ++shown);
            begun = true;
            add_step(&out.pending, schedule, settings, &options, i);
        }
    }
    if (removed->count)
        buffer_format(&out.pending, "# the output is in place\n");
    for (size_t i = 0; i < removed->count; i++) {
        buffer_format(&out.pending, "rm -f --");
        add_word(&out.pending, removed->items[i]);
        buffer_format(&out.pending, " || exit 2\n");
    }
    sink_close(&out);
    buffer_free(&options.storage);
}
