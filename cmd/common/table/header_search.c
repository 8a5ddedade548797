#include "table/header_search.h"

#include "cli/habits.h"
#include "sys/utf8.h"
#include "table/diagnose.h"

enum { NAMES_LISTED = 60 };

uint64_t lines_above(const struct search *search, const struct header *header)
{
    struct text above = {reader_ahead(search->reader).data, header->start};
    return search->reader->line - 1 + count_lines(&(struct dialect){.bare_cr = true}, above);
}

struct place place_of(const struct search *search)
{
    return (struct place){search->reader->name, lines_above(search, &search->header) + 1, 0};
}

void peek_first(struct search *search, struct dialect dialect)
{
    enum fault fault = header_peek(&search->header, search->reader, dialect, 0);

    if (fault)
        complain_of_framing(place_of(search), fault);
}

struct lookup bind_columns(struct table *table, struct columns columns)
{
    struct lookup lookup = {LOOKUP_OK, {0}};

    key_spec_free(&table->layout.keys);
    for (size_t i = 0; table->keys && i < table->keys->count && !lookup.status; i++)
        lookup = key_spec_add(&table->layout.keys, columns, table->keys->items[i]);
    return lookup.status || !table->bind ? lookup : table->bind(table->context, columns);
}

/* The first column in which two headers differ, or SIZE_MAX. */
static size_t first_difference(const struct header *a, const struct header *b)
{
    size_t common = min_size(a->columns, b->columns);

    for (size_t column = 0; column < common; column++)
        if (!text_equal(header_name(a, column), header_name(b, column)))
            return column;
    return a->columns == b->columns ? SIZE_MAX : common;
}

static struct columns columns_of(const struct settings *settings, const struct header *header)
{
    bool certain = settings->has_header || settings->names;

    return (struct columns){header, header->columns, certain ? NULL : &settings->rules};
}

struct lookup try_header(const struct search *search, const struct header *header)
{
    struct table *table = search->table;

    if (!table->first_name)
        return bind_columns(table, columns_of(search->settings, header));
    bool same = first_difference(&table->header, header) == SIZE_MAX &&
                table->header.dialect.delimiter == header->dialect.delimiter;
    return (struct lookup){same ? LOOKUP_OK : LOOKUP_NO_SUCH_NAME, {0}};
}

/* The end of a message about a word that names no column. */
static const char *hint_for(struct columns columns, struct lookup lookup)
{
    const char *advice = advice_for_key(lookup.word), *encoding = "";
    struct nearest nearest = {lookup.word};

    if (advice)
        return advice;
    for (size_t column = 0; columns.header && column < columns.count; column++) {
        struct text name = header_name(columns.header, column);
        if (is_utf8(name))
            nearest_consider(&nearest, name);
        else
            encoding = "; the header is not UTF-8, so name its encoding, as in --encoding cp1252";
    }
    return lookup.status == LOOKUP_NO_SUCH_NAME
               ? format_string("%s%s", nearest_hint(&nearest), encoding)
               : "";
}

void refuse_column(const char *file, struct columns columns, struct lookup lookup)
{
    struct buffer names = {0};
    const char *shown = lookup.shown ? lookup.shown : "";

    if (lookup.status == LOOKUP_BAD_FLAGS)
        die("bad flags in %s; use one of %s, and r to reverse", QUOTED(lookup.word),
            key_flags_list());
    if (lookup.status == LOOKUP_AMBIGUOUS)
        die("%s: several columns are called %s; give the number of the one you mean%s", file,
            QUOTED(lookup.word), shown);
    if (lookup.status == LOOKUP_NAME_IS_VALUE)
        die("%s: the column's name would be %s, so this line looks like a record; give -H or "
            "--names if the file has no header, or --header if this is it",
            file, QUOTED(lookup.word));
    if (!columns.header)
        die("%s: no column %s; with -H, columns are numbers from 1 to %zu%s%s", file,
            QUOTED(lookup.word), columns.count, hint_for(columns, lookup), shown);
    for (size_t column = 0; column < min_size(columns.count, NAMES_LISTED); column++)
        buffer_format(&names, "%s%s", column ? ", " : "",
                      QUOTED(header_name(columns.header, column)));
    die("%s: no column %s; the columns are %s%s%s%s", file, QUOTED(lookup.word), names.data,
        columns.count > NAMES_LISTED ? ", ..." : "", hint_for(columns, lookup), shown);
}

void bind_header(struct table *table)
{
    struct columns columns = columns_of(table->settings, &table->header);
    struct lookup lookup = bind_columns(table, columns);

    if (lookup.status)
        refuse_column(table->first_name, columns, lookup);
}

void check_same_delimiter(const struct table *table, const struct header *other, const char *where)
{
    const char *first = &table->header.dialect.delimiter;

    if (*first != other->dialect.delimiter)
        die("%s: the delimiter is %s, but in %s it is %s; the inputs must have the same one, so %s",
            where, QUOTED(((struct text){&other->dialect.delimiter, 1})), table->first_name,
            QUOTED(((struct text){first, 1})),
            table->header.columns == 1 || other->columns == 1
                ? "give it with -d, since a header of one column does not show it"
                : "convert those that are not comma-separated first, as in <(csvcalc --to csv "
                  "FILE)");
}

noreturn void refuse_other_header(const struct search *search)
{
    const struct header *first = &search->table->header, *other = &search->header;
    const char *first_name = search->table->first_name;
    size_t column = first_difference(first, other);

    check_same_delimiter(search->table, other, WHERE(place_of(search)));
    die("%s: column %zu is %s, but in %s it is %s; the inputs must have the same columns in the "
        "same order, unless --union matches them by name",
        WHERE(place_of(search)), column + 1,
        column < other->columns ? QUOTED(header_name(other, column)) : "missing", first_name,
        column < first->columns ? QUOTED(header_name(first, column)) : "missing");
}
