/* csvgroup: work group by group on sorted input. */
#include "calc/aggregate.h"
#include "io/command.h"
#include "table/compose.h"
#include "table/diagnose.h"
#include "table/feed.h"
#include "table/piece.h"

#include <stdlib.h>

struct span {
    uint64_t first, last;
};

static struct aggregation aggregation;
static uint64_t head = NO_LIMIT, tail = NO_LIMIT;
static struct buffer spans; /* of struct span: the groups wanted */
static const char *command;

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
    {0, "agg", "LIST", read_words, &aggregation.lists, "aggregates, such as count,sum:amount", 0},
    {0, "head", "N", read_natural, &head, "the first N records of each group", 0},
    {0, "tail", "N", read_natural, &tail, "the last N records of each group", 0},
    {0, "groups", "LIST", read_spans, &spans, "only these groups, such as 1,5-7", 0},
    {0, "exec", "CMD", read_string, &command, "pipe each group to sh -c CMD", 0},
    {0},
};

static const struct tool tool = {
    "csvgroup",
    "usage: csvgroup -k KEYS (--agg LIST | --head N | --tail N | --groups LIST | --exec CMD) "
    "[OPTION...] [FILE...]\n"
    "Work on each group of equal keys in a sorted CSV file.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_LIST,
    options,
};

/* Each action takes the cursor from a group's first record to the next group's. */
struct job {
    struct table table;
    struct feed feed;
    struct sink out;
    struct splitter splitter;
    struct aggregator aggregator;
    struct group *group;
    struct spool recent[2]; /* for --tail: one fills up while the other holds the records before */
    struct spool_reader reader;
    struct spill spill;
};

static struct fields current_fields(struct job *job)
{
    return cursor_fields(&job->feed.cursor, &job->splitter);
}

static void copy_head(struct job *job, struct sink *sink, uint64_t count)
{
    do {
        if (count) {
            sink_record(sink, cursor_record(&job->feed.cursor));
            count--;
        }
    } while (cursor_next_in_group(&job->feed.cursor));
}

static void copy_tail(struct job *job)
{
    struct spool *older = &job->recent[0], *newer = &job->recent[1];
    uint64_t older_count = 0, newer_count = 0;
    struct text record;

    do {
        if (newer_count >= tail) {
            spool_clear(older);
            older = newer;
            newer = &job->recent[newer == job->recent];
            older_count = newer_count;
            newer_count = 0;
        }
        spool_add_text(newer, cursor_record(&job->feed.cursor));
        newer_count++;
    } while (cursor_next_in_group(&job->feed.cursor));

    uint64_t left = older_count + newer_count;
    for (struct spool *spool = older; spool; spool = spool == older ? newer : NULL) {
        for (spool_rewind(&job->reader, spool); spool_read_text(&job->reader, &record); left--)
            if (left <= tail)
                sink_record(&job->out, record);
        spool_clear(spool);
    }
}

static void aggregate(struct job *job)
{
    static struct buffer id;
    struct cursor *cursor = &job->feed.cursor;
    struct fields fields = current_fields(job);

    id.size = 0;
    add_key_values(&id, &job->table, &fields);
    do
        group_add(&job->aggregator, job->group, cursor_record(cursor).data, cursor_extra(cursor));
    while (cursor_next_in_group(cursor));
    buffer_add_padded(&job->out.pending, buffer_text(&id));
    group_print(&job->aggregator, job->group, &job->out.pending);
    sink_end_record(&job->out);
}

static struct words key_variables(struct job *job)
{
    struct fields fields = current_fields(job);
    struct words variables = {0};

    for (size_t i = 0; i < job->table.layout.keys.count; i++) {
        struct text value = field_value(&fields, job->table.layout.keys.parts[i].column);
        if (memchr(value.data, '\0', value.size))
            die("%s: the key has a NUL byte, which $CSV_KEY%zu cannot hold", FEED_WHERE(&job->feed),
                i + 1);
        words_add(&variables, format_string("CSV_KEY%zu=%.*s", i + 1, (int)value.size, value.data));
    }
    return variables;
}

static void run_command(struct job *job, uint64_t number)
{
    static struct buffer id; /* for the message, by when the cursor has moved on */
    struct words variables = key_variables(job);
    struct fields fields = current_fields(job);
    struct command run = {command, &variables, &job->out};

    command_start(&run);
    id.size = 0;
    add_key_values(&id, &job->table, &fields);
    job->feed.flushed = &run.input;
    table_write_piece_header(&job->table, &run.input);
    copy_head(job, &run.input, NO_LIMIT);
    job->feed.flushed = &job->out;
    int status = command_finish(&run);
    if (status)
        die("the command failed with status %d on group %" PRIu64 " (%s): %s", status, number,
            excerpt_of((struct text){id.data, id.size - 1}).string, command);
    for (size_t i = 0; i < variables.count; i++)
        free((char *)variables.items[i]);
    buffer_free(&variables.storage);
}

/* The first wanted group from number on, or 0. */
static uint64_t next_wanted(uint64_t number)
{
    uint64_t next = spans.size ? 0 : number;

    for (size_t i = 0; i < BUFFER_COUNT(&spans, struct span); i++) {
        struct span span = BUFFER_ITEMS(&spans, struct span)[i];
        if (span.last >= number && (!next || span.first < next))
            next = max_size(span.first, number);
    }
    return next;
}

static void work_through_groups(struct job *job)
{
    cursor_next(&job->feed.cursor);
    for (uint64_t number = 1; job->feed.cursor.row && next_wanted(number); number++) {
        if (next_wanted(number) != number)
            copy_head(job, NULL, 0);
        else if (command)
            run_command(job, number);
        else if (aggregation.lists.count)
            aggregate(job);
        else if (tail != NO_LIMIT)
            copy_tail(job);
        else
            copy_head(job, &job->out, head);
    }
    feed_abandon(&job->feed);
}

static struct lookup bind(void *context, struct columns columns)
{
    return aggregation_bind(context, columns);
}

static bool extract(const void *context, struct parser *parser, const struct fields *fields,
                    void *samples)
{
    return aggregation_extract(context, parser, fields, samples);
}

static void prepare_aggregates(struct job *job)
{
    struct layout *layout = &job->table.layout;

    layout->extract = extract;
    layout->context = &aggregation;
    layout->extra_size = aggregation_samples_size(&aggregation);
    aggregator_start(&job->aggregator, &aggregation, &job->table, job->table.settings->memory / 2);
    job->group = allocate(1, group_size(&aggregation));
    table_begin_output(&job->table, &job->out);
    if (!job->table.settings->no_header) {
        add_key_names(&job->out.pending, &job->table);
        aggregation_print_names(&aggregation, &job->table.header, &job->out.pending);
        sink_end_record(&job->out);
    }
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);
    int actions =
        (aggregation.lists.count > 0) + (head != NO_LIMIT) + (tail != NO_LIMIT) + (command != NULL);
    static struct job job;

    if (settings->keys.count == 0)
        die("name the columns to group by with -k");
    if (actions > 1 || (actions == 0 && spans.size == 0))
        die("give one of --agg, --head, --tail and --exec, or --groups, which also goes with "
            "those");
    job = (struct job){
        .table = {settings, &settings->keys, bind, &aggregation},
        .feed = {.stream = {&job.table, &settings->inputs}, .ordered = true, .flushed = &job.out},
        .out = sink_on_output(settings->output),
        .recent = {{&job.spill}, {&job.spill}},
        .spill = spill_with(settings->tmpdir, settings->memory / 2)};
    if (feed_open(&job.feed)) {
        job.table.layout.drop_unfilled = true;
        if (aggregation.lists.count)
            prepare_aggregates(&job);
        else if (!command)
            table_write_header(&job.table, &job.out);
        work_through_groups(&job);
    }
    rejects_close();
    sink_close(&job.out);
    statistic("%" PRIu64 " rows", job.feed.rows);
    finish(STATUS_DONE);
}
