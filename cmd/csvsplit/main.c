/* csvsplit: cut a stream into pieces that are whole CSV files. */
#include "csvsplit/bounds.h"
#include "csvsplit/by_value.h"
#include "csvsplit/by_width.h"
#include "csvsplit/consecutive.h"
#include "csvsplit/partitions.h"
#include "csvsplit/split.h"
#include "io/output.h"
#include "io/start.h"
#include "value/duration.h"

enum { MOST_PARTITIONS = 1000000 };

static struct request request = {.prefix = "part-"};

static const struct option_spec options[] = {
    {'l', "lines", "ROWS", read_positive, &request.rows, "pieces of ROWS records", 0},
    {'b', "bytes", "SIZE", read_size, &request.bytes, "pieces of at most SIZE bytes", 0},
    {'n', "number", "COUNT", read_positive, &request.count, "COUNT pieces of about equal size", 0},
    {0, "by-value", NULL, read_flag, &request.by_value, "a piece for each key", 0},
    {0, "by-hash", "COUNT", read_positive, &request.by_hash, "COUNT pieces, equal keys together",
     0},
    {0, "by-range", "COUNT", read_positive, &request.by_range,
     "COUNT key ranges of about equal size", 0},
    {0, "bounds", "FILE", read_string, &request.bounds, "key ranges with these bounds", 0},
    {0, "print-bounds", NULL, read_flag, &request.print_bounds,
     "print the bounds of --by-range; no pieces", 0},
    {0, "by-width", "W", read_string, &request.by_width,
     "ranges of width W: a number, or a duration", 0},
    {0, "ranges", NULL, read_flag, &request.ranges, "print byte ranges for --range; no pieces", 0},
    {'p', "prefix", "PREFIX", read_any_string, &request.prefix, "how names begin (default part-)",
     0},
    {0, "exec", "CMD", read_string, &request.command, "pipe each piece to sh -c CMD; no files", 0},
    {0},
};

static const struct tool tool = {
    "csvsplit",
    "usage: csvsplit (-l ROWS | -b SIZE | -n COUNT) [OPTION...] [FILE...]\n"
    "       csvsplit -k KEYS (--by-value | --by-hash COUNT | --by-range COUNT | --by-width W) "
    "[OPTION...] [FILE...]\n"
    "Cut CSV into pieces that each have the header, and print their names.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST | OPTIONS_RANGE | OPTIONS_SETTLED,
    options,
    .example = "csvsplit -k id --by-value -p vehicle- events.csv",
};

/* --range alone. */
static void print_records(struct split *split)
{
    table_write_header(&split->table, &split->out);
    while (cursor_next(&split->feed.cursor))
        sink_record(&split->out, cursor_record(&split->feed.cursor));
}

static int consecutive_modes(void)
{
    return !!request.rows + !!request.bytes + !!request.count;
}

static int keyed_modes(void)
{
    return request.by_value + !!request.by_hash + (request.by_range || request.bounds) +
           !!request.by_width;
}

static void need_regular_files(const struct settings *settings, const char *option)
{
    for (size_t i = 0; i < settings->inputs.count; i++)
        if (!source_is_file(words_at(&settings->inputs, i)))
            die("%s needs a regular file, given by name; save the input to one first", option);
}

static void check_options(const struct settings *settings)
{
    int modes = consecutive_modes() + keyed_modes();

    if (modes > 1 || (modes == 0 && !settings->range.given))
        die("give one of -l, -b, -n, --by-value, --by-hash, --by-range and --by-width");
    if (keyed_modes() && settings->keys.count == 0)
        die("name the key columns with -k");
    if (request.by_hash > MOST_PARTITIONS || request.by_range > MOST_PARTITIONS)
        die("--by-hash and --by-range make at most 1,000,000 pieces");
    if ((request.ranges || request.command) &&
        (!consecutive_modes() || (request.ranges && request.command)))
        die("--ranges and --exec each go with -l, -b or -n");
    if (request.ranges && settings->inputs.count > 1)
        die("--ranges takes one file");
    if (request.print_bounds && (!request.by_range || request.bounds))
        die("--print-bounds goes with --by-range COUNT, and not with --bounds");
    if (settings->output && modes && !request.ranges && !request.print_bounds)
        die("pieces are named by -p; drop -o");
    if (request.ranges || (request.by_range && !request.bounds))
        need_regular_files(settings, request.ranges ? "--ranges" : "--by-range without --bounds");
    if (request.count &&
        (settings->inputs.count > 1 || source_size(settings->inputs.items[0]) == PROGRESS_UNKNOWN))
        need_regular_files(settings, "-n");
}

static void run_mode(struct split *split)
{
    if (!keyed_modes()) /* then -k has only helped to find the header */
        key_spec_free(&split->table.layout.keys);
    if (request.ranges)
        print_ranges(split);
    else if (consecutive_modes())
        split_consecutive(split);
    else if (request.by_value)
        split_by_value(split);
    else if (request.by_hash)
        split_by_hash(split);
    else if (request.by_width)
        split_by_width(split);
    else if (request.print_bounds)
        print_bounds(split);
    else if (keyed_modes())
        split_by_range(split);
    else
        print_records(split);
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);
    struct split split;

    check_options(settings);
    split = (struct split){&request,
                           settings,
                           {settings, settings->keys.count ? &settings->keys : NULL},
                           {.stream = {&split.table, &settings->inputs}}};
    bool has_header = feed_open(&split.feed);
    split.out = output_open(settings);
    if (has_header)
        run_mode(&split);
    output_finish(settings, &split.out);
    statistic("%" PRIu64 " rows", split.feed.rows);
    feed_close(&split.feed);
    finish(STATUS_DONE);
}
