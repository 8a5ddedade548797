#include "csvseek/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void index_refuse(const struct index *index, const char *complaint)
{
    const struct seek *seek = index->seek;
    struct words command = {0};

    words_add(&command, "csvseek");
    words_add(&command, "--index");
    if (seek->settings->keys.count == 0) {
        words_add(&command, "-k");
        words_add(&command, "KEYS");
    }
    options_forward(&seek->settings->line, OPTIONS_INDEXED, &command);
    if (seek->path[0] == '-')
        words_add(&command, "--");
    words_add(&command, seek->path);
    die("%s: the index %s; to make one, run: %s", seek->index_path, complaint,
        shell_line(&command));
}

static void expect(const struct index *index, bool soundness)
{
    if (!soundness)
        index_refuse(index, "is damaged");
}

static struct text read_bytes(struct index *index, uint64_t offset, size_t most)
{
    expect(index, offset < index->size);
    size_t size = min_size(most, index->size - offset);
    index->bytes.size = 0;
    read_exactly(index->fd, index->seek->index_path, buffer_extend(&index->bytes, size), size,
                 offset);
    return buffer_text(&index->bytes);
}

static void read_row(struct index *index, uint64_t offset)
{
    struct scan *scan = &index->splitter.scan;

    for (size_t size = LONGEST_RECORD_ROW;; size *= 4) {
        scan_records(scan, &INDEX_DIALECT, read_bytes(index, offset, size), SCAN_WINDOW);
        if (scan->records)
            break;
        expect(index, index->bytes.size == size && size < MIB);
    }
    struct fields fields = fields_at(scan, &index->splitter, index->bytes.data, 0);
    struct text row = fields_record(&fields);
    struct buffer *check = &index->fields[INDEX_CHECK];

    expect(index, fields.count == INDEX_COLUMNS && row.size > CHECK_SIZE);
    check->size = 0;
    add_check(check, (struct text){row.data, row.size - CHECK_SIZE}, offset);
    expect(index, text_equal(buffer_text(check), field_raw(&fields, INDEX_CHECK)));
    for (size_t column = 0; column < INDEX_CHECK; column++) {
        buffer_set(&index->fields[column], field_value(&fields, column));
        buffer_string(&index->fields[column]);
    }
    index->next = offset + row.size + 1;
}

static bool field_is(const struct index *index, enum index_column column, const char *text)
{
    return strcmp(index->fields[column].data, text) == 0;
}

static uint64_t number_in(const struct index *index, enum index_column column)
{
    uint64_t number;

    expect(index, !read_natural(&number, index->fields[column].data));
    return number;
}

/* Whether the row in hand, which must be of this kind and name, has this value. */
static bool row_has(const struct index *index, const char *kind, const char *name,
                    const char *value)
{
    expect(index, field_is(index, INDEX_KIND, kind) && field_is(index, INDEX_NAME, name));
    return field_is(index, INDEX_VALUE, value);
}

static struct given_option option_in_row(const struct index *index)
{
    const struct buffer *specs = &index->seek->settings->line.specs;

    for (size_t i = 0; i < BUFFER_COUNT(specs, const struct option_spec *); i++) {
        const struct option_spec *spec = BUFFER_ITEMS(specs, const struct option_spec *)[i];
        if (spec->group & OPTIONS_INDEXED && field_is(index, INDEX_NAME, spec->name))
            return (struct given_option){spec,
                                         format_string("%s", index->fields[INDEX_VALUE].data)};
    }
    index_refuse(index, "has an option that this release does not know");
}

static bool is_among(const struct buffer *options, const struct given_option *option)
{
    const struct given_option *each = BUFFER_ITEMS(options, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(options, struct given_option); i++)
        if (each[i].spec == option->spec && strcmp(each[i].argument, option->argument) == 0)
            return true;
    return false;
}

/* An option of reading on the command line may only repeat the index's, which take its place. */
static void adopt_options(struct index *index, const struct buffer *stored)
{
    struct settings *settings = index->seek->settings;
    struct buffer *typed = &settings->line.given;
    const struct given_option *option = BUFFER_ITEMS(typed, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(typed, struct given_option); i++)
        if (option[i].spec->group & OPTIONS_INDEXED && !is_among(stored, &option[i]))
            index_refuse(index,
                         format_string("was not made with this %s; drop it", option[i].spelling));
    for (size_t i = 0; i < BUFFER_COUNT(typed, struct given_option); i++)
        free(option[i].spelling);
    typed->size = 0;
    buffer_free(&settings->keys.storage);
    settings->keys = (struct words){0};
    option = BUFFER_ITEMS(stored, struct given_option);
    for (size_t i = 0; i < BUFFER_COUNT(stored, struct given_option); i++)
        options_apply(&settings->line, option[i].spec, option[i].spec->target, option[i].spec->name,
                      option[i].argument);
    expect(index, settings->keys.count > 0);
}

static void read_head(struct index *index)
{
    const struct text header = text_of(INDEX_HEADER);
    struct buffer options = {0};

    expect(index, text_equal(read_bytes(index, 0, header.size), header));
    read_row(index, header.size);
    if (!row_has(index, "format", "index", INDEX_FORMAT))
        index_refuse(index, "is of a later release");
    for (read_row(index, index->next); field_is(index, INDEX_KIND, "option");
         read_row(index, index->next))
        *BUFFER_PUSH(&options, struct given_option) = option_in_row(index);
    adopt_options(index, &options);
    buffer_free(&options);
    if (!row_has(index, "format", "order", KEY_ORDER))
        index_refuse(index, "is for another order of keys than this release has");
    for (size_t i = 0; i < FACT_COUNT; i++) {
        read_row(index, index->next);
        if (!row_has(index, "file", fact_names[i], index->facts.values[i]))
            index_refuse(index, "is out of date, since the file has changed");
    }
    index->records_start = index->next;
}

static void read_tail(struct index *index)
{
    uint64_t from = index->size - min_size(index->size, LONGEST_RECORD_ROW);
    struct text last = read_bytes(index, from, LONGEST_RECORD_ROW);

    for (last.size--; last.size && last.data[last.size - 1] != '\n';)
        last.size--;
    read_row(index, from + last.size);
    expect(index, field_is(index, INDEX_KIND, "end"));
    index->records_end = number_in(index, INDEX_VALUE);
    for (read_row(index, index->records_end); field_is(index, INDEX_KIND, "column");
         read_row(index, index->next)) {
        struct column_clues *each = BUFFER_PUSH(&index->clues, struct column_clues);
        each->column = number_in(index, INDEX_NAME) - 1;
        expect(index, read_clue_words(&each->clues, buffer_text(&index->fields[INDEX_VALUE])));
    }
}

void index_open(struct index *index, struct seek *seek)
{
    struct stat status;

    *index = (struct index){seek, .facts = facts_of(seek->path)};
    index->fd = open(seek->index_path, O_RDONLY | O_CLOEXEC);
    if (index->fd < 0 && errno == ENOENT)
        index_refuse(index, "is missing");
    if (index->fd < 0 || fstat(index->fd, &status) != 0)
        die_errno("%s", seek->index_path);
    index->size = (uint64_t)status.st_size;
    read_head(index);
    read_tail(index);
}

void index_close(struct index *index)
{
    close(index->fd);
    for (size_t column = 0; column < INDEX_COLUMNS; column++)
        buffer_free(&index->fields[column]);
    buffer_free(&index->bytes);
    buffer_free(&index->clues);
    splitter_free(&index->splitter);
}

bool index_landmark_from(struct index *index, uint64_t offset, struct landmark *landmark)
{
    struct text bytes = read_bytes(index, offset - 1, LONGEST_RECORD_ROW);
    const char *line_end = memchr(bytes.data, '\n', bytes.size);

    expect(index, line_end != NULL);
    offset += (uint64_t)(line_end - bytes.data);
    if (offset >= index->records_end)
        return false;
    read_row(index, offset);
    expect(index, field_is(index, INDEX_KIND, "record"));
    *landmark = (struct landmark){number_in(index, INDEX_NAME),
                                  buffer_text(&index->fields[INDEX_VALUE]), offset, index->next};
    return true;
}

unsigned index_clues(const struct index *index, size_t column)
{
    const struct column_clues *each = BUFFER_ITEMS(&index->clues, struct column_clues);
    unsigned clues = 0;

    for (size_t i = 0; i < BUFFER_COUNT(&index->clues, struct column_clues); i++)
        if (each[i].column == column)
            clues |= each[i].clues;
    return clues;
}
