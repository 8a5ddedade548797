/* csvxsort's options, and the arguments of its two stages. */
#include "common/sink.h"
#include "csvtape-args/script.h"

static bool explain;

static const struct option_spec xsort_options[] = {
    {0, "explain", NULL, read_flag, &explain, "print the pipeline; sort nothing", 0},
    {0},
};

const struct tool xsort = {
    "csvxsort",
    "usage: csvxsort [-k KEYS] [OPTION...] [FILE...]\n"
    "Sort CSV files of any size, stably, keeping every record's bytes.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_SELECT | OPTIONS_RUN_ROWS |
        OPTIONS_COMPRESS | OPTIONS_SCHEDULE | OPTIONS_RANGE,
    xsort_options,
};

/* Names pass between the stages ended by NULs, unless -0 would change the user's own list. */
void describe_xsort(const struct settings *settings)
{
    const unsigned both = OPTIONS_KEY | OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_MEMORY |
                          OPTIONS_JOBS | OPTIONS_TALK | OPTIONS_SELECT | OPTIONS_COMPRESS;
    struct words sort = {0}, merge = {0};

    if (settings->files_from && !settings->nul && strchr(settings->tmpdir, '\n'))
        die("-T has a line break in its name; give -0, and a list with NULs");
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
