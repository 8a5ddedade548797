/* csvwindow: append to each record values from its neighbours in a series. */
#include "csvwindow/window.h"
#include "io/output.h"
#include "io/start.h"

static struct request request = {.aggregation.table = &request.table};

static const struct option_spec options[] = {
    {0, "add", "NAME=FUNCTION", read_words, &request.lists,
     "columns to append, such as was=lag:price,ma=mean:price:20", 0},
    {0, "by", "KEYS", read_words, &request.by, "the columns that tell one series from another", 0},
    {'k', "key", "KEYS", read_words, &request.by, "the same as --by", 0},
    {0, "time", "COL", read_string, &request.time, "the time column, or two: DATE,TIME", 0},
    {0, "sort", NULL, read_flag, &request.any_order, "take the input in any order", 0},
    {0},
};

static const struct tool tool = {
    "csvwindow",
    "usage: csvwindow [--by KEYS] [--time COL] --add NAME=FUNCTION[,...] [OPTION...] [FILE...]\n"
    "Append lags, differences and moving aggregates to each record of a sorted CSV file.",
    OPTIONS_FILTER | OPTIONS_LIST,
    options,
    .example = "csvwindow --by id --time time --add was=lag:speed,ma=mean:speed:20 sorted.csv",
    .vocabulary = &function_vocabulary,
};

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);

    if (request.lists.count == 0)
        die("say which columns to append with --add, as in --add was=lag:price");
    if (request.any_order && !request.by.count && !request.time)
        die("--sort needs something to sort by; give --by or --time");
    if (window_open(&request, settings))
        window_run(&request);
    output_finish(settings, &request.out);
    statistic("%" PRIu64 " rows", request.any_order ? request.sort.rows : request.feed.rows);
    finish(STATUS_DONE);
}
