#include "csvsplit/by_period.h"

#include "calc/grid.h"
#include "csvsplit/scatter.h"
#include "key/extract.h"

/* A piece's key is the start of its bucket, or this. */
#define EMPTY_PIECE MOST_TICKS

static bool extract_time(const void *column, struct parser *parser, const struct fields *fields,
                         void *stamp)
{
    return timestamp_extract(stamp, parser, fields, *(const size_t *)column);
}

/* Whole days go by their dates, and numbers by the times they stand for. */
static void name_by_start(void *context, struct text key, struct buffer *out)
{
    const struct timeline *timeline = &((const struct grid *)context)->timeline;
    struct timestamp start = {0, TIMESTAMP_UTC};

    memcpy(&start.ticks, key.data, sizeof start.ticks);
    if (start.ticks == EMPTY_PIECE) {
        buffer_format(out, "empty");
        return;
    }
    start.ticks /= timeline->second / UNIT_TICKS;
    if (timeline->kind == TIMESTAMP_CLOCK)
        start.kind = TIMESTAMP_CLOCK;
    else if (timeline->duration->ticks % (DAY_SECONDS * UNIT_TICKS) == 0)
        start.kind = TIMESTAMP_DATE;
    else if (!timeline->zone &&
             (timeline->kind == TIMESTAMP_DATE || timeline->kind == TIMESTAMP_LOCAL))
        start.kind = TIMESTAMP_LOCAL;
    timestamp_print(out, start, timeline->zone);
}

static wide bucket_start(struct grid *grid, const struct cursor *cursor)
{
    const struct timestamp *stamp = cursor_extra(cursor);
    bool first = !grid->timeline.kind;

    if (stamp->kind == TIMESTAMP_EMPTY)
        return EMPTY_PIECE;
    timeline_admit(&grid->timeline, stamp, cursor);
    if (first)
        grid_settle(grid);
    grid_admit(grid, stamp, cursor);
    return grid_bucket(grid, stamp->ticks).start;
}

void split_by_period(struct split *split, const struct duration *width)
{
    struct layout *layout = &split->table.layout;
    size_t column = layout->keys.parts->column;
    struct grid grid = {{width, split->table.settings->epoch, &split->table, column}};
    struct scatter scatter = {split, name_by_start, &grid};
    wide padded_key[1 + PADDING / sizeof(wide)] = {0};

    layout->keys.count = 0; /* the time is all that is needed */
    layout->extract = extract_time;
    layout->context = &column;
    layout->extra_size = sizeof(struct timestamp);
    scatter_start(&scatter, false);
    while (cursor_next(&split->feed.cursor)) {
        *padded_key = bucket_start(&grid, &split->feed.cursor);
        scatter_record(&scatter, (struct text){(const char *)padded_key, sizeof *padded_key});
    }
    scatter_finish(&scatter);
}
