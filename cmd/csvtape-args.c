/* csvtape-args: parses the command line of a script, and prints what it needs as shell variables.
 */
#include "common/settings.h"
#include "common/sink.h"

#include <stdio.h>
#include <stdlib.h>

static bool explain;

static const struct option_spec xsort_options[] = {
    {0, "explain", NULL, read_flag, &explain, "print the pipeline; sort nothing", 0},
    {0},
};

static const struct tool xsort = {
    "csvxsort",
    "usage: csvxsort [-k KEYS] [OPTION...] [FILE...]\n"
    "Sort CSV files of any size, stably, keeping every record's bytes.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_SELECT | OPTIONS_RUN_ROWS |
        OPTIONS_COMPRESS | OPTIONS_SCHEDULE | OPTIONS_RANGE,
    xsort_options,
};

static void assign(const char *variable, const char *value)
{
    struct buffer quoted = {0};

    shell_quote(&quoted, value);
    printf("%s=%s\n", variable, buffer_string(&quoted));
    buffer_free(&quoted);
}

/* The value is itself shell words, for eval. */
static void assign_words(const char *variable, struct words *words)
{
    char *line = shell_line(words);

    assign(variable, line);
    free(line);
    buffer_free(&words->storage);
}

static void assign_word(const char *variable, const char *word)
{
    assign_words(variable, &(struct words){&word, 1, {0}});
}

/* Names pass between the stages with NULs after them, unless -0 would change the user's own list.
 */
static void describe_xsort(const struct settings *settings)
{
    const unsigned both = OPTIONS_KEY | OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_MEMORY |
                          OPTIONS_JOBS | OPTIONS_TALK | OPTIONS_SELECT | OPTIONS_COMPRESS;
    struct words sort = {0}, merge = {0};

    if (settings->tapes && settings->fan_in)
        die("--tapes T merges T-1 files at once; drop --fan-in");
    if (!explain)
        check_output(settings->output);
    if (!settings->files_from || settings->nul) {
        words_add(&sort, "-0");
        words_add(&merge, "-0");
    }
    options_forward(&settings->line,
                    both | OPTIONS_ORIGINAL | OPTIONS_REJECTS | OPTIONS_LIST | OPTIONS_RUN_ROWS |
                        OPTIONS_RANGE,
                    &sort);
    options_forward(&settings->line, both | OPTIONS_SCHEDULE | OPTIONS_OUTPUT, &merge);
    words_add(&sort, "--");
    words_add_all(&sort, &settings->line.operands);
    assign_words("sort_arguments", &sort);
    assign_words("merge_arguments", &merge);
    assign("tmpdir", settings->tmpdir);
    assign_word("tmpdir_word", settings->tmpdir);
    assign("tapes", settings->tapes ? "yes" : "");
    assign("explain", explain ? "yes" : "");
}

int main(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "csvxsort") != 0)
        die("usage: csvtape-args SCRIPT [ARGUMENT...]; csvtape's scripts call this");
    const struct settings *settings = settings_parse(&xsort, argc - 1, argv + 1);
    puts("# assignments");
    describe_xsort(settings);
    finish(STATUS_DONE);
}
