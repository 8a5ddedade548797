#include "csvmerge/sequence.h"

#include "io/output.h"
#include "io/pipes.h"
#include "table/diagnose.h"
#include "table/feed.h"
#include "table/piece.h"

void check_order(struct table *table)
{
    const struct words *inputs = &table->settings->inputs;

    pipes_open_all(inputs, table->settings->tmpdir);
    for (size_t i = 0; i < inputs->count; i++) {
        struct words path = {(const char *[]){words_at(inputs, i)}, 1};
        struct feed feed = {.stream = {table, &path}, .ordered = true, .disorder_is_no = true};
        feed_open(&feed);
        while (cursor_next(&feed.cursor))
            if (table->settings->unique && feed.cursor.row->shared == cursor_key(&feed.cursor).size)
                die_with(STATUS_NO, "%s: this record repeats the key of the one before",
                         CURSOR_WHERE(&feed.cursor));
        feed_close(&feed);
    }
    output_finish(table->settings, NULL);
}

void copy_in_order(struct table *table)
{
    const struct settings *settings = table->settings;
    struct feed feed = {.stream = {table, &settings->inputs}, .ordered = true};
    struct sink out = output_open(settings);
    uint64_t written = 0;

    feed_open(&feed);
    (settings->piece ? table_write_piece_header : table_write_header)(table, &out);
    for (bool repeats; (repeats = cursor_next_in_group(&feed.cursor)) || feed.cursor.row;)
        if (!(repeats && settings->unique) && written++ < settings->limit)
            sink_record(&out, cursor_record(&feed.cursor));
    output_finish(settings, &out);
    feed_close(&feed);
}
