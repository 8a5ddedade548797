#include "table/feed.h"

#include "table/pipeline.h"

#include <stdlib.h>

/* The cursor's first step starts a pipeline whose only stretch is the whole input. */
static bool start_pipeline(struct cursor *cursor)
{
    struct feed *feed = cursor->context;

    feed->own_pipeline = allocate(1, sizeof *feed->own_pipeline);
    feed->own_pipeline->feeds[0] = feed;
    pipeline_pull(feed->own_pipeline, cursor);
    return cursor->supply(cursor);
}

static void prepare(struct feed *feed)
{
    feed->cursor = (struct cursor){.supply = start_pipeline, .context = feed};
    feed->framing = (struct turns)TURNS_INITIALIZER;
    feed->stream.live = true;
}

bool feed_open(struct feed *feed)
{
    prepare(feed);
    return stream_start(&feed->stream);
}

void feed_open_again(struct feed *feed, struct file_range range, uint64_t line, size_t block_limit)
{
    prepare(feed);
    feed->block_limit_again = block_limit;
    feed->stream.size = range.end - range.start;
    input_open_range(&feed->stream.input, feed->stream.table, range, line);
}

void feed_open_packed(struct feed *feed, const struct packed_source *source)
{
    prepare(feed);
    feed->packed = source;
}

void feed_close(struct feed *feed)
{
    if (feed->own_pipeline)
        pipeline_finish(feed->own_pipeline);
    free(feed->own_pipeline);
    feed->own_pipeline = NULL;
    stream_close(&feed->stream);
}
