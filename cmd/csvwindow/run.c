/* The walk along each series. Threads take whole series, and share the parsing of a long one. */
#include "csvwindow/window.h"

#include "cli/budget.h"
#include "table/compose.h"
#include "table/pipeline.h"

#include <stdlib.h>

/* The input's first record decides the unit of the times, for all threads alike. */
static struct timeline timeline_for(const struct request *request, const struct duration *duration)
{
    struct timeline timeline = {duration, request->table.settings->epoch, &request->table,
                                request->time_columns.columns[0]};

    if (request->time && request->first.row)
        timeline_admit(&timeline, &((const struct point *)cursor_extra(&request->first))->stamp,
                       &request->first);
    return timeline;
}

static size_t offset_of_source(const struct request *request, const struct added_column *addition)
{
    if (addition->function->reading == READS_BYTES)
        return sizeof(struct point) + aggregation_samples_size(&request->aggregation) +
               addition->source * sizeof(struct span);
    return sizeof(struct point) + addition->source * sizeof(struct sample);
}

static struct track track_for(struct walk *walk, const struct added_column *addition)
{
    const struct function *function = addition->function;
    size_t tally_size =
        function->uses_tally ? addition->result.function->tally->size : sizeof(uint64_t);

    return (struct track){addition,
                          function->step,
                          offset_of_source(walk->request, addition),
                          timeline_for(walk->request, &addition->duration),
                          .times = queue_in(&walk->store),
                          .values = queue_in(&walk->store),
                          .texts = queue_in(&walk->store),
                          .tallies = queue_in(&walk->store),
                          .tally = allocate(1, tally_size),
                          .scratch = allocate(1, tally_size)};
}

static void *begin(void *context, struct stretch *stretch)
{
    static const struct duration no_duration;
    const struct request *request = context;
    const struct settings *settings = request->table.settings;
    enum budget_item share = request->any_order ? SHARE_SORTED_GROUP : SHARE_GROUP;
    struct walk *walk = allocate(1, sizeof *walk);

    *walk = (struct walk){
        request,
        &request->table,
        stretch->cursors,
        stretch->out,
        .store = {settings->tmpdir, budget_share(settings->memory, share) / stretch->threads},
        .timeline = timeline_for(request, &no_duration),
        .passes = {&walk->timeline}};
    walk->lines = queue_in(&walk->store);
    aggregator_start(&walk->aggregator, &request->aggregation, walk->table, 0);
    walk->tracks = walk->tracks_end = allocate(ADDITION_COUNT(request), sizeof *walk->tracks);
    for (size_t i = 0; i < ADDITION_COUNT(request); i++) {
        const struct added_column *addition = &ADDITIONS(request)[i];
        *walk->tracks_end++ = track_for(walk, addition);
        if (addition->function->looks_ahead && addition->records > walk->farthest_lead)
            walk->farthest_lead = addition->records;
    }
    return walk;
}

static void end(void *state)
{
    struct walk *walk = state;

    for (struct track *track = walk->tracks; track < walk->tracks_end; track++) {
        queue_free(&track->times);
        queue_free(&track->values);
        queue_free(&track->texts);
        queue_free(&track->tallies);
        free(track->tally);
        free(track->scratch);
        buffer_free(&track->text);
    }
    queue_free(&walk->lines);
    queue_store_free(&walk->store);
    aggregator_free(&walk->aggregator);
    buffer_free(&walk->passes.entry);
    buffer_free(&walk->line);
    free(walk->tracks);
    free(walk);
}

/* Writes the record that has waited longest, with the values of lead that have come for it. */
static void write_waiting(struct walk *walk)
{
    struct buffer *out = &walk->out->pending;

    for (struct track *track = walk->tracks; track < walk->tracks_end; track++) {
        if (!track->addition->function->looks_ahead)
            continue;
        queue_take_text(&walk->lines, out);
        if (!queue_is_empty(&track->texts))
            queue_take_text(&track->texts, out);
    }
    queue_take_text(&walk->lines, out);
    sink_end_record(walk->out);
    walk->waiting--;
}

static void start_afresh(struct walk *walk)
{
    while (walk->waiting)
        write_waiting(walk);
    for (struct track *track = walk->tracks; track < walk->tracks_end; track++) {
        queue_clear(&track->times);
        queue_clear(&track->values);
        queue_clear(&track->texts);
        queue_clear(&track->tallies);
        *(uint64_t *)track->tally = 0;
        track->first_row = 1;
        track->symbol = 0;
        track->has_value = false;
        track->text.size = 0;
    }
    passes_leave_hour(&walk->passes);
    walk->row = 0;
    walk->now = -MOST_TICKS;
}

/* Copies the record, filled up and with its fields replaced. Returns the first track left. */
static struct track *compose_replacing(struct walk *walk, struct buffer *line)
{
    const struct request *request = walk->request;
    const struct span *spans =
        (const void *)(walk->point->samples + MEASURE_COUNT(&request->aggregation));
    const struct header *header = &walk->table->header;
    size_t copied = 0, fields = header->columns - walk->point->lacking;
    struct track *track = walk->tracks;

    for (; track < walk->tracks + request->replacements; track++) {
        struct span old = spans[track->addition->old_span];
        buffer_add_padded(line, (struct text){walk->record + copied, old.start - copied});
        copied = old.start + old.size;
        for (; fields <= track->addition->place; fields++)
            buffer_add_byte(line, header->dialect.delimiter);
        track->step(walk, track, line);
    }
    buffer_add_padded(line, (struct text){walk->record + copied, walk->point->size - copied});
    for (; fields < header->columns; fields++)
        buffer_add_byte(line, header->dialect.delimiter);
    return track;
}

INLINE void compose_line(struct walk *walk, struct buffer *line)
{
    char delimiter = walk->table->header.dialect.delimiter;
    struct track *track = walk->tracks;

    if (UNLIKELY(walk->request->replacements || walk->point->lacking))
        track = compose_replacing(walk, line);
    else
        buffer_add_padded(line, (struct text){walk->record, walk->point->size});
    for (; track < walk->tracks_end; track++) {
        buffer_add_byte(line, delimiter);
        track->step(walk, track, line);
    }
}

static void hold_record(struct walk *walk)
{
    compose_line(walk, &walk->line);
    queue_push_text(&walk->lines, buffer_text(&walk->line));
    walk->line.size = 0;
    if (++walk->waiting > walk->farthest_lead)
        write_waiting(walk);
}

static void work(void *state)
{
    struct walk *walk = state;
    struct cursor *cursor = walk->cursor;
    const bool has_ids = walk->request->by.count, has_times = walk->request->time;

    start_afresh(walk);
    while (cursor_next(cursor)) {
        if (has_ids && cursor->row->shared < cursor_key(cursor).size)
            start_afresh(walk);
        walk->point = cursor_extra(cursor);
        walk->record = cursor_record(cursor).data;
        walk->row++;
        if (has_times)
            walk->now = passes_advance(&walk->passes, cursor, &walk->point->stamp, walk->now);
        if (walk->farthest_lead) {
            hold_record(walk);
        } else {
            compose_line(walk, &walk->out->pending);
            sink_end_record(walk->out);
        }
    }
    start_afresh(walk);
}

void window_run(struct request *request)
{
    struct pipeline pipeline = {{&request->feed}, &request->out, {begin, work, end}, request};

    if (request->by.count)
        pipeline.tool.compare_units = compare_keys;
    if (request->any_order) {
        request->sort =
            (struct feed_sort){&request->feed, request->time != NULL,
                               aggregation_sample_layout(&request->aggregation,
                                                         offsetof(struct point, samples), false)};
        feed_sort(&request->sort);
    }
    pipeline_peek(&pipeline, &request->first);
    pipeline_run(&pipeline);
}
