/* csvgroup: work group by group on sorted input. */
#include "csvgroup/group.h"
#include "io/output.h"
#include "io/start.h"
#include "table/diagnose.h"

#include <stdlib.h>

static struct request request = {
    .aggregation.table = &request.table, .head = NO_LIMIT, .tail = NO_LIMIT};

static const char *read_spans(void *target, const char *argument)
{
    for (char *rest = (char *)argument; is_digit(*rest); rest++) {
        struct span *span = BUFFER_PUSH((struct buffer *)target, struct span);
        span->first = span->last = strtoull(rest, &rest, 10);
        if (*rest == '-')
            span->last = is_digit(*++rest) ? strtoull(rest, &rest, 10) : NO_LIMIT;
        if (span->first == 0 || span->last < span->first || (*rest && *rest != ','))
            break;
        if (!*rest)
            return NULL;
    }
    return "numbers and ranges from 1, such as 1,5-7";
}

static const struct option_spec options[] = {
    {'k', "key", "KEYS", read_words, &request.keys, "the columns to group by (default: one group)",
     0},
    {0, "by", "KEYS", read_words, &request.keys, "the same as -k", 0},
    {0, "agg", "LIST", read_words, &request.aggregation.lists,
     "aggregates, such as count,sum:amount", 0},
    {0, "head", "N", read_natural, &request.head, "the first N records of each group", 0},
    {0, "tail", "N", read_natural, &request.tail, "the last N records of each group", 0},
    {0, "groups", "LIST", read_spans, &request.spans, "only these groups, such as 1,5-7", 0},
    {0, "exec", "CMD", read_string, &request.command, "pipe each group to sh -c CMD", 0},
    {0, "sort", NULL, read_flag, &request.any_order, "take the input in any order", 0},
    {0},
};

static const struct tool tool = {
    "csvgroup",
    "usage: csvgroup [-k KEYS] (--agg LIST | --head N | --tail N | --groups LIST | --exec CMD) "
    "[OPTION...] [FILE...]\n"
    "Work on each group of equal keys in a CSV file, which is sorted unless --sort is given.",
    OPTIONS_FILTER | OPTIONS_LIST,
    options,
    .example = "csvgroup -k id --agg rows=count,mean:speed sorted.csv",
    .vocabulary = &aggregate_vocabulary,
};

static void check_options(void)
{
    int actions = (request.aggregation.lists.count > 0) + (request.head != NO_LIMIT) +
                  (request.tail != NO_LIMIT) + (request.command != NULL);

    if (actions > 1 || (actions == 0 && request.spans.size == 0))
        die("give one of --agg, --head, --tail and --exec, or --groups, which also goes with "
            "those");
}

/* With any --footer, even 0, the user has said where the records end. */
static bool states_footer(const struct command_line *line)
{
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (strcmp(given[i].spelling, "--footer") == 0)
            return true;
    return false;
}

static struct lookup bind(void *aggregation, struct columns columns)
{
    return aggregation_bind(aggregation, columns);
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);

    check_options();
    request.table = (struct table){settings, request.keys.count ? &request.keys : NULL, bind,
                                   &request.aggregation, .order_remedy = "give --sort, or "};
    request.table.adds_up = request.aggregation.lists.count && !states_footer(&settings->line);
    request.feed = (struct feed){
        .stream = {&request.table, &settings->inputs}, .ordered = true, .flushed = &request.out};
    request.out = output_open(settings);
    if (feed_open(&request.feed)) {
        aggregation_settle_marks(&request.aggregation);
        work_through_groups(&request);
    }
    output_finish(settings, &request.out);
    statistic("%" PRIu64 " rows", request.any_order ? request.sort.rows : request.feed.rows);
    finish(STATUS_DONE);
}
