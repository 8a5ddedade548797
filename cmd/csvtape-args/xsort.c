/* csvxsort's options, and the arguments of its two stages. */
#include "csvtape-args/xsort.h"

#include "csvtape-args/assign.h"
#include "io/input_list.h"
#include "io/sink.h"
#include "sys/version.h"

#include <stdio.h>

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
        OPTIONS_COMPRESS | OPTIONS_SCHEDULE | OPTIONS_RANGE | OPTIONS_PIECE | OPTIONS_SETTLED |
        OPTIONS_ORIGINS,
    xsort_options,
    .example = "csvxsort -k id,-time -o sorted.csv events.csv",
};

/* The merge replaces -o, but cannot tell whether the first stage read it, or as of when. */
static bool note_version(const struct settings *settings, char text[VERSION_SIZE])
{
    const struct words *operands = &settings->line.operands;
    uint64_t version =
        !settings->output ? NO_VERSION
        : settings->files_from
            ? version_of(settings->output)
            : version_to_replace(
                  settings, operands->count ? operands : &(struct words){(const char *[]){"-"}, 1});

    snprintf(text, VERSION_SIZE, VERSION_FORMAT, version);
    return version != NO_VERSION;
}

/* Names pass between the stages ended by NULs, unless -0 would change the user's own list. */
void describe_xsort(const struct settings *settings)
{
    const unsigned both = OPTIONS_SETTLED | OPTIONS_KEY | OPTIONS_FORMAT | OPTIONS_VALUES |
                          OPTIONS_MEMORY | OPTIONS_JOBS | OPTIONS_TALK | OPTIONS_SELECT |
                          OPTIONS_COMPRESS | OPTIONS_OUTPUT;
    struct words sort = {0}, merge = {0};
    char version[VERSION_SIZE];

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
                        OPTIONS_RANGE | OPTIONS_ORIGINS,
                    &sort);
    options_forward(&settings->line, both | OPTIONS_SCHEDULE | OPTIONS_PIECE, &merge);
    if (!explain && note_version(settings, version)) {
        words_add(&merge, "--if-unchanged");
        words_add(&merge, version);
    }
    if (settings->tapes)
        words_add(&sort, "--long-runs");
    words_add(&sort, "--");
    words_add_all(&sort, &settings->line.operands);
    assign_words("sort_arguments", &sort);
    assign_words("merge_arguments", &merge);
    assign("tmpdir", settings->tmpdir);
    assign_word("tmpdir_word", settings->tmpdir);
    assign("tapes", settings->tapes ? "yes" : "");
    assign("printing", settings->output ? "" : "yes");
    assign("explain", explain ? "yes" : "");
}
