#include "table/union.h"

#include "key/keymap.h"
#include "table/header_line.h"
#include "table/header_search.h"
#include "table/rearrange.h"

#include <stdlib.h>

/* One input, open at its first record, with the header that it has itself. */
struct member {
    const char *path;
    struct settings settings;
    struct table table;
    struct input input;
    bool has_header;
};

#define WAITING(table) BUFFER_ITEMS(&(table)->waiting_members, struct member *)
#define WAITING_COUNT(table) BUFFER_COUNT(&(table)->waiting_members, struct member *)

static struct member *member_open(const struct table *whole, const char *path, bool quietly)
{
    struct member *member = allocate(1, sizeof *member);

    *member = (struct member){path, *whole->settings};
    member->settings.unite = false;
    member->settings.quiet = quietly;
    member->settings.has_header = true;
    member->table = (struct table){&member->settings, whole->keys, .may_lack_columns = true};
    member->has_header = input_open_again(&member->input, &member->table, path);
    return member;
}

static void member_free(struct member *member)
{
    input_close(&member->input);
    table_free(&member->table);
    free(member);
}

/* For each column of the whole, the part's column or NO_SOURCE. Namesakes pair off in order. */
static size_t *match_columns(const struct header *whole, const struct header *part)
{
    size_t *sources = allocate(whole->columns, sizeof *sources);
    size_t *next = allocate(part->columns, sizeof *next);
    struct keymap firsts = {.value_size = sizeof(size_t)}; /* these and next are columns plus 1 */

    for (size_t column = part->columns; column--;) {
        size_t *first = keymap_value(&firsts, keymap_add(&firsts, header_name(part, column)));
        next[column] = *first;
        *first = column + 1;
    }
    for (size_t column = 0; column < whole->columns; column++) {
        size_t name = keymap_find(&firsts, header_name(whole, column));
        size_t *first = name == NO_SUCH_KEY ? NULL : keymap_value(&firsts, name);
        sources[column] = first && *first ? *first - 1 : NO_SOURCE;
        if (sources[column] != NO_SOURCE)
            *first = next[sources[column]];
    }
    keymap_free(&firsts);
    free(next);
    return sources;
}

static void add_new_columns(struct header *whole, const struct header *part)
{
    size_t *places = match_columns(part, whole);
    struct splitter splitter = {0};
    struct fields names = fields_split(&splitter, &part->dialect, buffer_text(&part->record));
    struct buffer record = {0};

    buffer_add(&record, buffer_text(&whole->record));
    for (size_t column = 0; column < part->columns; column++) {
        if (places[column] == NO_SOURCE) {
            buffer_add_byte(&record, whole->dialect.delimiter);
            buffer_add(&record, field_raw(&names, column));
        }
    }
    if (record.size > whole->record.size)
        header_replace(whole, buffer_text(&record), "--union");
    buffer_free(&record);
    splitter_free(&splitter);
    free(places);
}

static void take_header(struct table *whole, const struct table *part)
{
    if (whole->first_name) {
        check_same_delimiter(whole, &part->header, part->first_name);
        add_new_columns(&whole->header, &part->header);
        return;
    }
    whole->first_name = part->first_name;
    whole->preamble = part->preamble;
    buffer_set(&whole->comments, buffer_text(&part->comments));
    whole->header.dialect = part->header.dialect;
    whole->header.line_end = part->header.line_end;
    header_replace(&whole->header, buffer_text(&part->header.record), "--union");
}

/* A file is opened again in its turn. A pipe cannot be, so it waits, open, until then. */
static void survey_inputs(struct table *table)
{
    const struct words *paths = &table->settings->inputs;

    for (size_t i = 0; i < paths->count; i++) {
        const char *path = words_at(paths, i);
        struct member *member = member_open(table, path, source_is_file(path));
        if (member->has_header)
            take_header(table, &member->table);
        if (source_is_file(path))
            member_free(member);
        else
            *BUFFER_PUSH(&table->waiting_members, struct member *) = member;
    }
    table->surveyed = true;
    if (table->first_name)
        bind_header(table);
}

static struct member *claim_member(struct table *table, const char *path)
{
    for (size_t i = 0; i < WAITING_COUNT(table); i++) {
        struct member *member = WAITING(table)[i];
        if (member->input.source && strcmp(member->path, path) == 0)
            return member;
    }
    return NULL;
}

static void fit_to_whole(struct input *input, const struct table *whole, struct table *part)
{
    size_t *sources = match_columns(&whole->header, &part->header);
    size_t matched = 0, in_place = 0;

    for (size_t column = 0; column < whole->header.columns; column++) {
        matched += sources[column] != NO_SOURCE;
        in_place += sources[column] == column;
    }
    if (matched < part->header.columns)
        die("%s: the header changed while the inputs were being read; run the command again when "
            "nothing writes to the file",
            part->first_name);
    if (in_place == whole->header.columns)
        free(sources);
    else
        rearrange_input(input, whole, &part->header, sources);
}

bool union_open(struct input *input, struct table *table, const char *path)
{
    if (!table->surveyed)
        survey_inputs(table);
    struct member *waiting = claim_member(table, path);
    struct member *member = waiting ? waiting : member_open(table, path, false);
    bool has_header = member->has_header && table->first_name;

    *input = member->input;
    member->input = (struct input){0};
    if (has_header)
        fit_to_whole(input, table, &member->table);
    if (!waiting)
        member_free(member);
    return has_header;
}

void union_free(struct table *table)
{
    for (size_t i = 0; i < WAITING_COUNT(table); i++)
        member_free(WAITING(table)[i]);
    buffer_free(&table->waiting_members);
}
