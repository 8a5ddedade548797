#include "table/union.h"

#include "key/keymap.h"
#include "table/header_line.h"
#include "table/header_search.h"
#include "table/namesakes.h"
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

static bool have_same_name(const struct header *one, size_t column, const struct header *other,
                           size_t partner)
{
    return text_equal(header_name(one, column), header_name(other, partner));
}

/* Of time and Time, neither has the better claim to TIME. */
static void refuse_rival_names(const struct header *one, const struct header *other,
                               const size_t *partners, const char *file)
{
    struct keymap loosely_paired = {.value_size = sizeof(size_t)};
    struct buffer scratch = {0};

    for (size_t column = 0; column < one->columns; column++) {
        if (partners[column] == NO_PARTNER || have_same_name(one, column, other, partners[column]))
            continue;
        size_t name = keymap_add(&loosely_paired, loose_name(&scratch, header_name(one, column)));
        *(size_t *)keymap_value(&loosely_paired, name) = column;
    }
    for (size_t rival = 0; rival < one->columns; rival++) {
        size_t name = keymap_find(&loosely_paired, loose_name(&scratch, header_name(one, rival)));
        if (partners[rival] != NO_PARTNER || name == NO_SUCH_KEY)
            continue;
        size_t column = *(size_t *)keymap_value(&loosely_paired, name);
        if (!have_same_name(one, column, one, rival))
            die("%s: --union cannot tell whether the column %s goes with %s or with %s; spell "
                "the names alike, as with csvcalc --rename",
                file, QUOTED(header_name(other, partners[column])),
                QUOTED(header_name(one, column)), QUOTED(header_name(one, rival)));
    }
    keymap_free(&loosely_paired);
    buffer_free(&scratch);
}

/* For each column of one, its column in the other or NO_PARTNER. */
static size_t *match_columns(const struct header *one, const struct header *other, const char *file)
{
    size_t *partners = allocate(one->columns, sizeof *partners);

    for (size_t column = 0; column < one->columns; column++)
        partners[column] = NO_PARTNER;
    pair_namesakes(one, other, partners);
    refuse_rival_names(one, other, partners, file);
    return partners;
}

static void add_new_columns(struct header *whole, const struct header *part, const char *file)
{
    size_t *places = match_columns(part, whole, file);
    struct splitter splitter = {0};
    struct fields names = fields_split(&splitter, &part->dialect, buffer_text(&part->record));
    struct buffer record = {0};

    buffer_add(&record, buffer_text(&whole->record));
    for (size_t column = 0; column < part->columns; column++) {
        if (places[column] == NO_PARTNER) {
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
        add_new_columns(&whole->header, &part->header, part->first_name);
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
    size_t *sources = match_columns(&whole->header, &part->header, part->first_name);
    size_t matched = 0, in_place = 0;

    for (size_t column = 0; column < whole->header.columns; column++) {
        matched += sources[column] != NO_PARTNER;
        in_place += sources[column] == column &&
                    have_same_name(&whole->header, column, &part->header, column);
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
