/* csvcalc: filter rows, compute and pick columns, and convert. */
#include "csvcalc/calc.h"
#include "csvcalc/functions.h"
#include "csvcalc/token.h"
#include "io/output.h"
#include "io/start.h"
#include "value/duration.h"

#include <stdlib.h>
#include <strings.h>

static struct request request = {.limit = NO_LIMIT};

static const struct format same_as_input = {"", 0, csv_begin, csv_write_rows};
static const struct format formats[] = {
    {"csv", ',', csv_begin, csv_write_rows},
    {"tsv", '\t', csv_begin, csv_write_rows},
    {"jsonl", 0, json_begin, json_write_rows},
    {"table", 0, aligned_begin, aligned_write_rows, aligned_end},
};

static const char *read_format(void *target, const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].name, argument) == 0) {
            *(const struct format **)target = formats + i;
            return NULL;
        }
    }
    return "csv, tsv, jsonl or table";
}

static const char *read_where(void *steps, const char *argument)
{
    *BUFFER_PUSH((struct buffer *)steps, struct step) = (struct step){{"--where", argument}};
    return NULL;
}

static const char *read_add(void *steps, const char *argument)
{
    *BUFFER_PUSH((struct buffer *)steps, struct step) = (struct step){{"--add", argument}};
    return NULL;
}

static const char *read_let(void *lets, const char *argument)
{
    size_t size = name_length(argument);

    words_add(lets, argument);
    return size && argument[size] == '=' && !is_digit(*argument)
               ? NULL
               : "NAME=VALUE, with a name such as max_speed";
}

static const struct option_spec options[] = {
    {0, "where", "EXPR", read_where, &request.plan.steps, "keep the rows for which EXPR is true",
     0},
    {0, "add", "NAME=EXPR", read_add, &request.plan.steps, "append or replace a column", 0},
    {0, "select", "COLS", read_words, &request.plan.select, "only these columns, such as id,2-5",
     0},
    {0, "drop", "COLS", read_words, &request.plan.drop, "all but these columns", 0},
    {0, "rename", "OLD=NEW", read_words, &request.plan.rename, "rename a column", 0},
    {0, "let", "NAME=VALUE", read_let, &request.plan.program.lets, "a value for $NAME", 0},
    {0, "to", "csv|tsv|jsonl|table", read_format, &request.target.format, "the format to write", 0},
    {0, "limit", "N", read_natural, &request.limit, "stop after N rows of output", 0},
    {0},
};

static const struct vocabulary vocabulary = {"add", "Functions in expressions", function_name};

static const struct tool tool = {
    "csvcalc",
    "usage: csvcalc [--where EXPR] [--add NAME=EXPR] [--select COLS | --drop COLS] "
    "[--rename OLD=NEW] [--to FORMAT] [OPTION...] [FILE...]\n"
    "Filter rows, compute and pick columns, and convert. See man csvtape-expressions.",
    OPTIONS_FILTER | OPTIONS_LIST,
    options,
    .example = "csvcalc --where 'speed <= 200' --add 'mph=round(speed / 1.609)' events.csv",
    .vocabulary = &vocabulary,
};

/* Whether the name is like out.tsv, out.tsv.gz or out.tsv.zst. */
static bool is_named_for(const char *path, const char *format)
{
    static const char *const compressions[] = {"", ".gz", ".zst"};
    bool found = false;

    for (size_t i = 0; path && i < COUNT_OF(compressions); i++) {
        char *ending = format_string(".%s%s", format, compressions[i]);
        size_t size = strlen(ending);
        found |= strlen(path) >= size && strcasecmp(path + strlen(path) - size, ending) == 0;
        free(ending);
    }
    return found;
}

static void check_options(const struct settings *settings)
{
    const struct format **format = &request.target.format;

    if (request.plan.select.count && request.plan.drop.count)
        die("give --select or --drop, not both");
    if (is_named_for(settings->output, "jsonl")) {
        if (*format && (*format)->begin != json_begin)
            die("%s: the name promises JSON Lines; drop --to, or give another name",
                settings->output);
        read_format(format, "jsonl");
    }
    if (!*format && is_named_for(settings->output, "tsv"))
        read_format(format, "tsv");
    if (!*format)
        *format = &same_as_input;
}

static struct lookup bind(void *plan, struct columns columns)
{
    return plan_bind(plan, columns);
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);

    check_options(settings);
    request.plan.program.epoch = settings->epoch;
    plan_parse(&request.plan);
    request.table = (struct table){settings, NULL, bind, &request.plan};
    request.feed =
        (struct feed){.stream = {&request.table, &settings->inputs}, .flushed = &request.out};
    request.out = output_open(settings);
    if (feed_open(&request.feed))
        calculate(&request);
    output_finish(settings, &request.out);
    statistic("%" PRIu64 " rows", request.feed.rows);
    finish(STATUS_DONE);
}
