/* A look-up reads the file from the last landmark before its target, and skips when that moves. */
#include "csvseek/values.h"
#include "io/output.h"
#include "table/input.h"
#include "table/settle.h"

#define BLOCK_SIZE (32 * KIB)
#define PROBE_SIZE KIB /* for one record's key; a longer record is still read whole */

/* Reads and parses the file's records, from the start of one of them on. */
struct record_reader {
    struct input input;
    struct batch batch;
    struct parser parser;
    struct scan scan;
};

struct search {
    struct table *table;
    struct index index;
    struct file_range records;
    struct ranges ranges;
    struct record_reader main, probe;
    struct sink out;
    uint64_t rows;
};

static void start_at(const struct search *search, struct record_reader *reader, uint64_t offset)
{
    if (offset > search->records.end)
        index_refuse(&search->index, "is damaged");
    input_close(&reader->input);
    input_open_range(&reader->input, search->table,
                     (struct file_range){search->records.fd, offset, search->records.end}, 0);
    reader->parser.layout = &search->table->layout;
}

/* Fills the reader's batch. False at the end. */
static bool read_rows(const struct search *search, struct record_reader *reader, size_t size)
{
    struct batch *batch = &reader->batch;

    do {
        batch_clear(batch);
        buffer_reset(&batch->data, BLOCK_SIZE);
        if (!read_block(&reader->input.reader, &reader->scan, &batch->data, size, &batch->block))
            return false;
        batch_parse(batch, &reader->parser, batch->block.start,
                    (struct batch_limits){SIZE_MAX, SIZE_MAX});
        if (reader->parser.stopped)
            index_refuse(&search->index, "does not fit the file's records");
    } while (batch->count == 0);
    return true;
}

static void record_reader_free(struct record_reader *reader)
{
    input_close(&reader->input);
    batch_free(&reader->batch);
    parser_free(&reader->parser);
    scan_free(&reader->scan);
}

/* The key of the first record from offset on; empty if there is none. */
static struct text read_key(struct search *search, uint64_t offset)
{
    const struct batch *batch = &search->probe.batch;

    start_at(search, &search->probe, offset);
    return read_rows(search, &search->probe, PROBE_SIZE) ? row_key(batch, batch_rows(batch))
                                                         : buffer_text(&(struct buffer){0});
}

static bool is_before_target(struct search *search, const struct landmark *landmark)
{
    if (landmark->key.size == 0)
        return ranges_lie_after(&search->ranges, read_key(search, landmark->offset));
    struct bound bound =
        bound_from_values(&search->index, search->index.seek->index_path, landmark->key);
    bool before = ranges_lie_after(&search->ranges, buffer_text(&bound.key));
    buffer_free(&bound.key);
    return before;
}

/* Moves on to the last landmark before the target, unless the reader is past that. */
static void skip_ahead(struct search *search)
{
    const uint64_t here = search->main.input.reader.offset;
    uint64_t best = here, low = search->index.records_start, high = search->index.records_end;

    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        struct landmark landmark;
        if (index_landmark_from(&search->index, middle, &landmark) && landmark.row < high &&
            (landmark.offset <= here || is_before_target(search, &landmark))) {
            best = max_size(best, landmark.offset);
            low = landmark.row_end;
        } else {
            high = middle;
        }
    }
    if (best > here)
        start_at(search, &search->main, best);
}

static void print_ranges(struct search *search)
{
    const struct batch *batch = &search->main.batch;
    struct ranges *ranges = &search->ranges;

    start_at(search, &search->main, search->records.start);
    for (uint64_t moves = UINT64_MAX; !ranges_are_over(ranges);) {
        if (moves != ranges->moves)
            skip_ahead(search);
        moves = ranges->moves;
        if (!read_rows(search, &search->main, BLOCK_SIZE))
            return;
        for (const struct row *row = batch_rows(batch); row < batch_rows(batch) + batch->count;
             row++) {
            if (ranges_match(ranges, row_key(batch, row))) {
                sink_record(&search->out, row_record(batch, row));
                search->rows++;
            }
        }
    }
}

static struct bound read_bound(struct search *search, const char *option, const char *list)
{
    return list ? bound_from_values(&search->index, option, text_of(list)) : (struct bound){0};
}

static struct bound read_checked_bound(struct search *search, const char *option, const char *list)
{
    struct bound bound = read_bound(search, option, list);

    check_kinds(&search->index, option, &bound);
    return bound;
}

static void read_ranges(struct search *search, const struct seek *seek)
{
    search->ranges.keys = &search->table->layout.keys;
    for (size_t i = 0; i < seek->equal.count; i++) {
        struct bound from = read_checked_bound(search, "--equal", seek->equal.items[i]);
        ranges_add(&search->ranges, from, read_bound(search, "--equal", seek->equal.items[i]));
    }
    if (seek->equal.count)
        return;
    struct bound from = read_checked_bound(search, "--from", seek->from);
    if (!ranges_add(&search->ranges, from, read_checked_bound(search, "--to", seek->to)))
        notice("--from comes after --to in the file's order, so the range is empty");
}

/* The index has all that is known of the key columns, and its pass has reported any bad record. */
static void read_as_indexed(struct search *search)
{
    struct layout *layout = &search->table->layout;

    layout->settler = (struct column_settler){0};
    layout->keep_going = true;
    for (size_t i = 0; i < layout->keys.count; i++) {
        size_t column = layout->keys.parts[i].column;
        unsigned clues = index_clues(&search->index, column) & (CLUES_OF_MARK | CLUES_OF_ORDER);
        if (clues)
            settle_as(search->table, column, clues);
    }
}

void look_up(struct seek *seek)
{
    struct search search = {&seek->table};
    struct input top = {0};

    progress_stop();
    index_open(&search.index, seek);
    search.out = output_open(seek->settings);
    if (input_open_directly(&top, search.table, seek->path)) {
        search.records = (struct file_range){source_plain_file(top.source), top.reader.offset,
                                             seek->settings->footer
                                                 ? top.footer_start
                                                 : (uint64_t)search.index.facts.status.st_size};
        /* The reader supplies the line end that a lone header may lack. */
        search.records.start = min_size(search.records.start, search.records.end);
        read_as_indexed(&search);
        read_ranges(&search, seek);
        table_write_header(search.table, &search.out);
        print_ranges(&search);
    }
    check_unchanged(seek->path, &search.index.facts);
    output_finish(seek->settings, &search.out);
    statistic("%" PRIu64 " rows", search.rows);
    record_reader_free(&search.main);
    record_reader_free(&search.probe);
    ranges_free(&search.ranges);
    index_close(&search.index);
    input_close(&top);
}
