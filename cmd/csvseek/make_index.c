/* --index: one pass checks the order, and notes where some of the records begin. */
#include "csvseek/format.h"
#include "csvseek/seek.h"
#include "io/output.h"
#include "key/record.h"
#include "key/walk.h"
#include "table/feed.h"

#include <stdlib.h>
#include <unistd.h>

/* A look-up reads about this much before its range. Longer rows of the index lie further apart. */
#define LEAST_SPACING (64 * KIB)
enum { FILE_BYTES_PER_INDEX_BYTE = 1100 };

struct index_writer {
    struct sink out;
    uint64_t offset; /* of the next row */
    struct buffer name, value, row;
    struct splitter splitter;
    unsigned *kinds; /* for each part of the key */
};

/* Builds one line of the index in writer->row: the kind, the name, the value and a checksum. */
static void compose_row(struct index_writer *writer, const char *kind)
{
    struct buffer *row = &writer->row;

    buffer_set(row, text_of(kind));
    buffer_add_byte(row, ',');
    buffer_add(row, buffer_text(&writer->name));
    buffer_add_byte(row, ',');
    field_encode(row, &INDEX_DIALECT, buffer_text(&writer->value));
    buffer_add_byte(row, ',');
    add_check(row, buffer_text(row), writer->offset);
    buffer_add_byte(row, '\n');
}

static void write_row(struct index_writer *writer, const char *kind)
{
    compose_row(writer, kind);
    sink_write(&writer->out, buffer_text(&writer->row));
    writer->offset += writer->row.size;
    writer->name.size = writer->value.size = 0;
}

static void write_pair(struct index_writer *writer, const char *kind, const char *name,
                       const char *value)
{
    buffer_set(&writer->name, text_of(name));
    buffer_set(&writer->value, text_of(value));
    write_row(writer, kind);
}

static void write_head(struct index_writer *writer, const struct command_line *line,
                       const struct facts *facts)
{
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    sink_write(&writer->out, text_of(INDEX_HEADER));
    writer->offset = strlen(INDEX_HEADER);
    write_pair(writer, "format", "index", INDEX_FORMAT);
    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (given[i].spec->group & OPTIONS_INDEXED)
            write_pair(writer, "option", given[i].spec->name, given[i].argument);
    write_pair(writer, "format", "order", KEY_ORDER);
    for (size_t i = 0; i < FACT_COUNT; i++)
        write_pair(writer, "file", fact_names[i], facts->values[i]);
}

/* A key that would make the row long, or more than a line, is left for a look-up to read. */
static void write_record(struct index_writer *writer, const struct key_spec *keys,
                         const struct cursor *cursor)
{
    struct fields fields = cursor_fields(cursor, &writer->splitter);
    struct buffer *list = &writer->value;

    buffer_format(&writer->name, "%" PRIu64, cursor_offset(cursor));
    for (size_t i = 0; i < keys->count; i++) {
        if (i)
            buffer_add_byte(list, ',');
        field_encode(list, &INDEX_DIALECT, field_value(&fields, keys->parts[i].column));
    }
    compose_row(writer, "record");
    if (writer->row.size > LONGEST_RECORD_ROW || text_has_between(buffer_text(list), 0, '\r'))
        list->size = 0;
    write_row(writer, "record");
}

/* Returns where the key's last part begins. */
static size_t note_kinds(unsigned *kinds, const struct key_spec *keys, struct text key)
{
    size_t start = 0;

    for (size_t i = 0; i < keys->count; i++) {
        kinds[i] |= kind_of_head(key.data[start]);
        if (i + 1 < keys->count)
            start = key_span_at(&keys->parts[i], key, start).end;
    }
    return start;
}

static void write_records(struct index_writer *writer, struct feed *feed)
{
    struct cursor *cursor = &feed->cursor;
    const struct key_spec *keys = &feed->stream.table->layout.keys;
    uint64_t due = 2 * LEAST_SPACING; /* the first record needs no row */
    size_t last_part = SIZE_MAX;

    writer->kinds = allocate(keys->count, sizeof *writer->kinds);
    while (cursor_next(cursor)) {
        /* A part's first byte gives its kind, so a key that shares them all has nothing new. */
        if (cursor->row->shared <= last_part)
            last_part = note_kinds(writer->kinds, keys, cursor_key(cursor));
        if (cursor_offset(cursor) < due)
            continue;
        write_record(writer, keys, cursor);
        due = cursor_offset(cursor) +
              max_size(LEAST_SPACING, writer->row.size * FILE_BYTES_PER_INDEX_BYTE);
    }
}

/* All that the pass has learnt of the key columns, so that a look-up need not look through them. */
static void write_tail(struct index_writer *writer, const struct table *table)
{
    const uint64_t end_of_records = writer->offset;

    for (size_t i = 0; i < table->layout.keys.count; i++) {
        size_t column = table->layout.keys.parts[i].column;
        unsigned clues = layout_rules(&table->layout, column)->settled | writer->kinds[i];
        if (column < BUFFER_COUNT(&table->clues, unsigned))
            clues |= BUFFER_ITEMS(&table->clues, unsigned)[column];
        if (!clues)
            continue;
        buffer_format(&writer->name, "%zu", column + 1);
        add_clue_words(&writer->value, clues);
        write_row(writer, "column");
    }
    buffer_format(&writer->value, "%" PRIu64, end_of_records);
    write_row(writer, "end");
}

/* The index holds some of the file's values, so it is for the file's readers alone. */
static void restrict_like(const struct sink *index, const struct stat *file)
{
    mode_t mode = file->st_mode & 0644;

    if (fchown(index->fd, (uid_t)-1, file->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG;
    if (fchmod(index->fd, mode | S_IWUSR) != 0)
        statistic("%s: the file system keeps no permissions", index->name);
}

void make_index(struct seek *seek)
{
    const struct facts facts = facts_of(seek->path);
    struct feed feed = {.stream = {&seek->table, &seek->settings->inputs}, .ordered = true};
    struct index_writer writer = {output_open(&(struct settings){.output = seek->index_path})};

    if (writer.out.replacement.destination)
        restrict_like(&writer.out, &facts.status);
    write_head(&writer, &seek->settings->line, &facts);
    if (feed_open(&feed)) {
        if (source_plain_file(feed.stream.input.source) < 0)
            die("%s: an index needs a plain file, neither compressed nor converted by --encoding, "
                "--comment or --backslash; save it as plain CSV first, with csvxsort -o",
                seek->path);
        write_records(&writer, &feed);
    }
    write_tail(&writer, &seek->table);
    check_unchanged(seek->path, &facts);
    output_finish(seek->settings, &writer.out);
    statistic("%" PRIu64 " rows, and an index of %" PRIu64 " bytes", feed.rows, writer.offset);
    feed_close(&feed);
    free(writer.kinds);
    buffer_free(&writer.name);
    buffer_free(&writer.value);
    buffer_free(&writer.row);
    splitter_free(&writer.splitter);
}
