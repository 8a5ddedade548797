/* The first pass over the file: it checks the records, hashes the content and cuts the pieces. */
#include "cli/budget.h"
#include "csvload/load.h"
#include "csvload/refusals.h"
#include "table/diagnose.h"
#include "table/feed.h"

#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

/* Sees all the bytes that follow the header. */
struct tap {
    XXH3_state_t *hash;
    struct sink copy; /* if the file cannot be read by ranges as it is */
    uint64_t offset;
};

static void pass_through(void *context, struct text text)
{
    struct tap *tap = context;

    XXH3_128bits_update(tap->hash, text.data, text.size);
    if (tap->copy.name)
        sink_write(&tap->copy, text);
    tap->offset += text.size;
}

static void start_tap(struct tap *tap, struct load *load, struct input *input)
{
    struct reader *reader = &input->reader;
    char preface[32];

    load->fd = is_stdin(load->path) ? -1 : source_plain_file(input->source);
    load->fd = load->fd < 0 ? -1 : dup(load->fd);
    *tap = (struct tap){XXH3_createState(), .offset = reader->offset};
    if (!tap->hash)
        out_of_memory();
    if (load->fd < 0) {
        load->fd = temp_spill_file(load->settings->tmpdir);
        tap->copy = sink_on_fd(load->fd, load->settings->tmpdir);
        tap->copy.temporary = true;
        lseek(load->fd, (off_t)reader->offset, SEEK_SET);
    }
    fstat(load->fd, &load->status);
    XXH3_128bits_reset(tap->hash);
    XXH3_128bits_update(tap->hash, preface,
                        (size_t)snprintf(preface, sizeof preface, "%" PRIu64 "\n", reader->offset));
    if (!load->settings->no_header)
        XXH3_128bits_update(tap->hash, load->table.header.record.data,
                            load->table.header.record.size);
    pass_through(tap, reader_ahead(reader));
    input->source->tap = pass_through;
    input->source->tap_context = tap;
}

static void cut_pieces(struct load *load, struct cursor *cursor)
{
    struct piece *last = NULL;

    while (cursor_next(cursor)) {
        uint64_t offset = cursor_offset(cursor);
        if (last && offset - last->start < load->piece_size)
            continue;
        if (last)
            last->end = offset;
        last = BUFFER_PUSH(&load->pieces, struct piece);
        *last = (struct piece){offset, 0, place_in(cursor->batch, cursor->row->start).line, 0};
    }
}

/* Every run meets the rows of a wrong width again, so they go the way that writes each only once.
 */
struct wide_rows {
    const struct settings *settings;
    struct refusals waiting;
};

static void write_wide_rows(struct wide_rows *rows)
{
    refusals_write(&rows->waiting, rows->settings);
    refusals_free(&rows->waiting);
}

static void set_aside(void *context, struct place place, struct text reason, struct text record)
{
    struct wide_rows *rows = context;

    refusals_add_malformed(&rows->waiting, place, reason, record);
    if (rows->waiting.items.size + rows->waiting.texts.size >
        budget_share(rows->settings->memory, SHARE_LOAD_WIDE_ROWS))
        write_wide_rows(rows);
}

bool survey_file(struct load *load)
{
    struct feed feed = {.stream = {&load->table, &(struct words){&load->path, 1, {0}}}};
    struct wide_rows wide_rows = {load->settings};
    struct tap tap;

    load->table = (struct table){load->settings, .never_wide = true};
    if (!feed_open(&feed))
        return false;
    /* With -H or --ragged too, since a further field has no column. */
    load->table.layout.width = load->table.header.columns;
    start_tap(&tap, load, &feed.stream.input);
    load->table.set_aside = set_aside;
    load->table.context = &wide_rows;
    cut_pieces(load, &feed.cursor);
    feed_close(&feed);
    load->table.set_aside = NULL;
    write_wide_rows(&wide_rows);
    if (PIECE_COUNT(load))
        PIECES(load)[PIECE_COUNT(load) - 1].end = tap.offset;
    if (tap.copy.name) {
        sink_flush(&tap.copy);
        buffer_free(&tap.copy.pending);
        fstat(load->fd, &load->status);
    }
    XXH128_hash_t hash = XXH3_128bits_digest(tap.hash);
    snprintf(load->digest, sizeof load->digest, "%016" PRIx64 "%016" PRIx64, hash.high64,
             hash.low64);
    XXH3_freeState(tap.hash);
    check_unchanged(load);
    return true;
}

void open_piece(struct feed *feed, struct load *load, const struct piece *piece, size_t block_size)
{
    *feed = (struct feed){.stream.table = &load->table};
    feed_open_again(feed, (struct file_range){load->fd, piece->start, piece->end}, piece->line,
                    block_size);
}

void check_unchanged(const struct load *load)
{
    struct stat now;

    if (fstat(load->fd, &now) != 0 || now.st_size != load->status.st_size ||
        now.st_mtim.tv_sec != load->status.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != load->status.st_mtim.tv_nsec)
        die("%s: the file changed while it was being loaded; load it when it is complete",
            load->path);
}
