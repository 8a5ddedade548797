#include "csvgroup/group.h"

#include "cli/budget.h"
#include "io/command.h"
#include "key/split.h"
#include "table/compose.h"
#include "table/diagnose.h"
#include "table/piece.h"
#include "table/pipeline.h"

#include <stdlib.h>

/* One thread's state. Each action takes the cursor from a group's first record to the next group's.
 */
struct grouper {
    struct request *request;
    struct cursor *cursor;
    struct sink *out;
    struct splitter splitter;
    struct buffer marks;
    struct buffer id; /* the group's key values, for when the cursor has moved on */

    struct aggregator aggregator;
    struct group *group;

    struct spill spill;
    struct spool recent[2]; /* for --tail: one fills up while the other holds the records before */
    struct spool_reader reader;
};

static void copy_head(struct cursor *cursor, struct sink *sink, uint64_t count)
{
    do {
        if (count) {
            sink_record(sink, cursor_record(cursor));
            count--;
        }
    } while (cursor_next_in_group(cursor));
}

static void copy_tail(struct grouper *grouper, uint64_t tail)
{
    struct spool *older = &grouper->recent[0], *newer = &grouper->recent[1];
    uint64_t older_count = 0, newer_count = 0;
    struct text record;

    do {
        if (newer_count >= tail) {
            spool_clear(older);
            older = newer;
            newer = &grouper->recent[newer == grouper->recent];
            older_count = newer_count;
            newer_count = 0;
        }
        spool_add_text(newer, cursor_record(grouper->cursor));
        newer_count++;
    } while (cursor_next_in_group(grouper->cursor));

    uint64_t left = older_count + newer_count;
    for (struct spool *spool = older; spool; spool = spool == older ? newer : NULL) {
        for (spool_rewind(&grouper->reader, spool); spool_read_text(&grouper->reader, &record);
             left--)
            if (left <= tail)
                sink_record(grouper->out, record);
        spool_clear(spool);
    }
}

static struct fields note_id(struct grouper *grouper)
{
    struct fields fields =
        fields_split_fast(&grouper->splitter, &grouper->marks,
                          &grouper->cursor->batch->block.dialect, cursor_record(grouper->cursor));

    grouper->id.size = 0;
    add_key_values(&grouper->id, &grouper->request->table, &fields);
    return fields;
}

static void write_results(struct grouper *grouper)
{
    struct buffer *row = &grouper->out->pending;
    size_t start = row->size;

    buffer_add_padded(row, buffer_text(&grouper->id));
    group_print(&grouper->aggregator, grouper->group, row);
    if (row->size == start && grouper->request->table.header.dialect.quotes)
        buffer_add(row, text_of("\"\"")); /* many readers would skip an empty line */
    sink_end_record(grouper->out);
}

static void note_packed_id(struct grouper *grouper)
{
    grouper->id.size = 0;
    if (!add_plain_key(&grouper->id, &grouper->request->table.layout.keys, grouper->cursor))
        note_id(grouper);
}

/* Summaries come out of the sort ahead of their rows, and the earliest record spells the key. */
static void combine(struct grouper *grouper)
{
    struct cursor *cursor = grouper->cursor;
    uint64_t earliest = UINT64_MAX;

    do {
        uint64_t position = origin_of(cursor_record(cursor).data).position;
        if (position < earliest) {
            earliest = position;
            note_packed_id(grouper);
        }
        group_take(&grouper->aggregator, grouper->group, cursor, cursor_extra(cursor));
    } while (cursor_next_in_group(cursor));
    write_results(grouper);
}

static void aggregate(struct grouper *grouper)
{
    struct cursor *cursor = grouper->cursor;

    note_id(grouper);
    do
        group_add(&grouper->aggregator, grouper->group, cursor_record(cursor).data,
                  cursor_extra(cursor));
    while (cursor_next_in_group(cursor));
    write_results(grouper);
}

static struct words key_variables(const struct grouper *grouper, const struct fields *fields)
{
    const struct key_spec *keys = &grouper->request->table.layout.keys;
    struct words variables = {0};

    for (size_t i = 0; i < keys->count; i++) {
        struct text value = field_value(fields, keys->parts[i].column);
        if (memchr(value.data, '\0', value.size))
            die("%s: the key has a NUL byte, which $CSV_KEY%zu cannot hold",
                CURSOR_WHERE(grouper->cursor), i + 1);
        words_add(&variables, format_string("CSV_KEY%zu=%.*s", i + 1, (int)value.size, value.data));
    }
    return variables;
}

static void run_command(struct grouper *grouper, uint64_t number)
{
    struct request *request = grouper->request;
    struct fields fields = note_id(grouper);
    struct words variables = key_variables(grouper, &fields);
    struct command run = {request->command, &variables, grouper->out};

    command_start(&run);
    request->feed.flushed = &run.input;
    table_write_piece_header(&request->table, &run.input);
    copy_head(grouper->cursor, &run.input, NO_LIMIT);
    request->feed.flushed = grouper->out;
    int status = command_finish(&run);
    if (status)
        die("the command failed with status %d on group %" PRIu64 " (%s): %s", status, number,
            QUOTED(((struct text){grouper->id.data, max_size(grouper->id.size, 1) - 1})),
            request->command);
    for (size_t i = 0; i < variables.count; i++)
        free((char *)variables.items[i]);
    buffer_free(&variables.storage);
}

/* The first wanted group from number on, or 0. */
static uint64_t next_wanted(const struct buffer *spans, uint64_t number)
{
    uint64_t next = spans->size ? 0 : number;

    for (size_t i = 0; i < BUFFER_COUNT(spans, struct span); i++) {
        struct span span = BUFFER_ITEMS(spans, struct span)[i];
        if (span.last >= number && (!next || span.first < next))
            next = max_size(span.first, number);
    }
    return next;
}

static void work(void *state)
{
    struct grouper *grouper = state;
    const struct request *request = grouper->request;
    uint64_t wanted;

    /* As in SQL, a grand total has its row even if there are no records. */
    if (!cursor_next(grouper->cursor) && !request->keys.count && request->aggregation.lists.count &&
        next_wanted(&request->spans, 1) == 1)
        write_results(grouper);
    for (uint64_t number = 1;
         grouper->cursor->row && (wanted = next_wanted(&request->spans, number)); number++) {
        if (wanted != number)
            copy_head(grouper->cursor, NULL, 0);
        else if (request->command)
            run_command(grouper, number);
        else if (request->aggregation.lists.count)
            (grouper->cursor->batch->packed ? combine : aggregate)(grouper);
        else if (request->tail != NO_LIMIT)
            copy_tail(grouper, request->tail);
        else
            copy_head(grouper->cursor, grouper->out, request->head);
    }
}

static void *begin(void *context, struct stretch *stretch)
{
    struct request *request = context;
    const struct settings *settings = request->table.settings;
    size_t memory =
        budget_share(settings->memory, request->any_order ? SHARE_SORTED_GROUP : SHARE_GROUP) /
        stretch->threads;
    struct grouper *grouper = allocate(1, sizeof *grouper);

    *grouper = (struct grouper){request,
                                stretch->cursors,
                                stretch->out,
                                .group = allocate(1, group_size(&request->aggregation)),
                                .spill = spill_with(settings->tmpdir, memory),
                                .recent = {{&grouper->spill}, {&grouper->spill}}};
    aggregator_start(&grouper->aggregator, &request->aggregation, &request->table, memory);
    grouper->aggregator.cursor = grouper->cursor;
    return grouper;
}

static void end(void *state)
{
    struct grouper *grouper = state;

    group_release(&grouper->aggregator, grouper->group);
    aggregator_free(&grouper->aggregator);
    spool_free(&grouper->recent[0]);
    spool_free(&grouper->recent[1]);
    spill_free(&grouper->spill);
    splitter_free(&grouper->splitter);
    buffer_free(&grouper->marks);
    buffer_free(&grouper->id);
    buffer_free(&grouper->reader.window);
    free(grouper->group);
    free(grouper);
}

static bool extract(const void *aggregation, struct parser *parser, const struct fields *fields,
                    void *samples)
{
    return aggregation_extract(aggregation, parser, fields, samples);
}

static size_t extract_many(const void *aggregation, struct record_range records)
{
    return aggregation_extract_many(aggregation, records);
}

static void prepare_aggregates(struct request *request)
{
    struct layout *layout = &request->table.layout;

    layout->extract = extract;
    layout->extract_many = extract_many;
    layout->context = &request->aggregation;
    layout->extra_size = aggregation_samples_size(&request->aggregation);
    table_begin_output(&request->table, &request->out);
    if (!request->table.settings->no_header) {
        add_key_names(&request->out.pending, &request->table);
        aggregation_print_names(&request->aggregation, &request->table.header,
                                &request->out.pending);
        sink_end_record(&request->out);
    }
}

static void sort_input(struct request *request)
{
    request->sort = (struct feed_sort){&request->feed, false,
                                       aggregation_sample_layout(&request->aggregation, 0, true),
                                       .anonymous = !request->command};
    request->summaries = (struct summaries){&request->aggregation};
    if (request->aggregation.lists.count)
        request->sort.reducer = summaries_reducer(&request->summaries);
    feed_sort(&request->sort);
}

void work_through_groups(struct request *request)
{
    /* Groups can be counted, and commands run in turn, only on one thread. One group needs one. */
    bool in_turn = request->spans.size || request->command || !request->keys.count;

    request->table.layout.drop_unfilled = true;
    if (request->aggregation.lists.count)
        prepare_aggregates(request);
    else if (!request->command)
        table_write_header(&request->table, &request->out);
    if (request->any_order)
        sort_input(request);
    request->pipeline = (struct pipeline){{&request->feed},
                                          &request->out,
                                          {begin, work, end, in_turn ? NULL : compare_keys},
                                          request};
    pipeline_run(&request->pipeline);
}
