/* csvsortrun: sort in memory, or into sorted runs. */
#include "csvsortrun/memory.h"
#include "csvsortrun/runs.h"
#include "csvsortrun/sorter.h"
#include "io/start.h"

static const char *runs, *scratch, *list;
static bool long_runs;

static const struct option_spec options[] = {
    {0, "runs", "DIR", read_string, &runs, "write sorted runs into DIR and print their names", 0},
    {0, "scratch", "DIR", read_string, &scratch, "the same, for csvmerge --scratch DIR alone", 0},
    {0, "list", "FILE", read_string, &list, "put the runs' names in FILE, which must be new", 0},
    {0, "long-runs", NULL, read_flag, &long_runs, "make few runs, nearly as long as -S", 0},
    {0},
};

static const struct tool tool = {
    "csvsortrun",
    "usage: csvsortrun [-k KEYS] [--runs DIR] [OPTION...] [FILE...]\n"
    "Sort CSV records in memory, or into sorted runs for csvmerge.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_SELECT | OPTIONS_RUN_ROWS |
        OPTIONS_COMPRESS | OPTIONS_RANGE | OPTIONS_SETTLED | OPTIONS_ORIGINS,
    options,
    .example = "csvsortrun -k id,time --runs runs events.csv",
};

int main(int argc, char **argv)
{
    struct settings *settings = tool_start(&tool, argc, argv);
    struct table table = {.settings = settings, .keys = &settings->keys};
    struct stream stream = {.table = &table, .paths = &settings->inputs};

    settings->scratch = scratch;
    runs = scratch ? scratch : runs;
    if ((list || long_runs) && !runs)
        die("%s goes with --runs or --scratch", list ? "--list" : "--long-runs");
    if (runs && !scratch && settings->output)
        die("--runs writes into its directory; drop -o");
    if (settings->origins && (settings->range.given || settings->inputs.count > 1))
        die("--origins takes one whole input");
    if (runs)
        sort_into_runs(&stream, runs, list, long_runs);
    else
        sort_in_memory(&stream);
    finish(STATUS_DONE);
}
