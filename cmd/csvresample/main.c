/* csvresample: thin, bucket or downsample a time series per id. */
#include "csvresample/fill.h"
#include "io/output.h"
#include "io/start.h"

static struct request request = {.aggregation.table = &request.table};
static const char *keep;

static const char *read_repeated(void *target, const char *argument)
{
    *(const char **)target = argument;
    return strcmp(argument, "first") == 0 ? NULL : "the word first";
}

static const struct option_spec options[] = {
    {0, "time", "COL", read_string, &request.time, "the time column, or two: DATE,TIME", 0},
    {0, "by", "KEYS", read_words, &request.by, "the columns that tell one series from another", 0},
    {'k', "key", "KEYS", read_words, &request.by, "the same as --by", 0},
    {0, "thin", "DUR", read_duration, &request.thin, "keep records more than DUR apart", 0},
    {0, "every", "DUR", read_duration, &request.every, "one record or row for each bucket of DUR",
     0},
    {0, "gap", "DUR", read_duration, &request.gap,
     "a row for each session, which a step of more than DUR ends", 0},
    {0, "keep", "first|last", read_string, &keep, "which record of a bucket (default first)", 0},
    {0, "agg", "LIST", read_words, &request.aggregation.lists,
     "aggregates, such as count,mean:speed", 0},
    {0, "origin", "TIME", read_string, &request.origin, "where some bucket starts", 0},
    {0, "fill", "empty|previous|linear|NUMBER|text:WORD", read_fill, &request.fill,
     "add the empty buckets, filled in this way", 0},
    {0, "repeated", "first", read_repeated, &request.repeated,
     "the pass of an autumn hour in which times do not step back", 0},
    {0, "lttb", "N", read_positive, &request.lttb, "keep N records that hold the shape of --value",
     0},
    {0, "value", "COL", read_string, &request.value, "the column for --lttb", 0},
    {0, "interleaved", NULL, read_flag, &request.interleaved,
     "the input is in time order, with ids mixed", 0},
    {0, "sort", NULL, read_flag, &request.any_order, "take the input in any order", 0},
    {0},
};

static const struct tool tool = {
    "csvresample",
    "usage: csvresample --time COL [--by KEYS] (--thin DUR | --every DUR | --gap DUR | --lttb N) "
    "[OPTION...] [FILE...]\n"
    "Thin, bucket or downsample each series of a sorted CSV file, or cut it into sessions.",
    OPTIONS_FILTER | OPTIONS_LIST,
    options,
    .example = "csvresample --by id --time time --every 5min --agg mean:speed sorted.csv",
    .vocabulary = &aggregate_vocabulary,
};

static void check_options(void)
{
    bool aggregates = request.aggregation.lists.count > 0;

    if (!request.time)
        die("name the time column with --time");
    if (!!request.thin.text + !!request.every.text + !!request.gap.text + !!request.lttb != 1)
        die("give one of --thin, --every, --gap and --lttb");
    if (request.every.text && !request.every.ticks && !request.every.months)
        die("--every needs a duration above zero");
    if (aggregates && !request.every.text && !request.gap.text)
        die("--agg goes with --every or --gap");
    if (!request.every.text && (keep || request.origin || request.fill))
        die("--keep, --origin and --fill go with --every");
    if (keep && (aggregates || find_choice("first|last", keep) < 0))
        die("--keep needs first or last, and does not go with --agg");
    if (request.fill && !aggregates)
        die("--fill needs --agg, since an empty bucket has no record to keep");
    if (!request.lttb != !request.value || request.lttb == 1)
        die("--lttb needs a count from 2 and --value COL, which goes with nothing else");
    if (request.interleaved && request.any_order)
        die("--sort takes any order, so drop --interleaved");
    if (request.interleaved && (request.fill || request.lttb))
        die("--fill and --lttb need sorted input; give --sort in place of --interleaved");
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);

    check_options();
    request.keep_last = keep && strcmp(keep, "last") == 0;
    if (request.value) /* read as any aggregate's number is */
        words_add(&request.aggregation.lists, format_string("mean:%s", request.value));
    if (series_open(&request, settings)) {
        if (request.thin.text)
            series_run(&request, request.interleaved ? thin_interleaved : thin_sorted);
        else if (request.every.text)
            series_run(&request, request.interleaved ? buckets_interleaved : buckets_sorted);
        else if (request.gap.text)
            series_run(&request, request.interleaved ? sessions_interleaved : sessions_sorted);
        else
            series_run(&request, downsample);
    }
    output_finish(settings, &request.out);
    statistic("%" PRIu64 " rows", request.any_order ? request.sort.rows : request.feed.rows);
    finish(STATUS_DONE);
}
