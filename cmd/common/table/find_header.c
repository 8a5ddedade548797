#include "table/find_header.h"

#include "table/diagnose.h"
#include "table/piece.h"

enum { LINES_SEARCHED = 100, NAMES_LISTED = 60 };

struct search {
    struct table *table;
    struct reader *reader;
    struct dialect asked; /* its delimiter is 0 if that is to be guessed */
    struct header header; /* the line that is being tried */
    bool replaced;        /* the input is the file of -o */
};

/* The lines of the file above the header. */
static uint64_t lines_above(const struct search *search, const struct header *header)
{
    struct text above = {reader_ahead(search->reader).data, header->start};
    return search->reader->line - 1 + count_lines(&(struct dialect){.bare_cr = true}, above);
}

static struct place place_of(const struct search *search)
{
    return (struct place){search->reader->name, lines_above(search, &search->header) + 1, 0};
}

static void peek_first(struct search *search, struct dialect dialect)
{
    enum fault fault = header_peek(&search->header, search->reader, dialect, 0);

    if (fault)
        complain_of_framing(place_of(search), fault);
}

static struct lookup bind_columns(struct table *table, struct columns columns)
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

/* Whether the line would do as the header. */
static struct lookup try_header(struct table *table, const struct header *header)
{
    if (!table->first_name)
        return bind_columns(table, (struct columns){header, header->columns});
    bool same = first_difference(&table->header, header) == SIZE_MAX &&
                table->header.dialect.delimiter == header->dialect.delimiter;
    return (struct lookup){same ? LOOKUP_OK : LOOKUP_NO_SUCH_NAME, {0}};
}

/* A title, such as "Sales in March,,", has nothing beyond its first field. */
static bool is_title(const struct header *line)
{
    for (size_t column = 1; column < line->columns; column++)
        if (text_trim(header_name(line, column)).size)
            return false;
    return true;
}

/* Whether only titles stand above the header, when they are read with its delimiter. */
static bool only_titles_above(const struct search *search, const struct header *header)
{
    struct header line = {0};
    bool titles = true;

    while (titles && !header_peek(&line, search->reader, header->dialect, line.end) &&
           line.start < header->start)
        titles = is_title(&line);
    header_free(&line);
    return titles && line.start == header->start;
}

/*
 * Looks further down for a line that would do as the header. Once it has passed two lines that are
 * no titles, it gives up rather than wait for a pipe.
 */
static bool find_later_header(const struct search *search, struct header *line)
{
    struct reader *reader = search->reader;
    size_t from = search->header.end, others = !is_title(&search->header);

    for (size_t tried = 0; tried < LINES_SEARCHED; tried++, from = line->end) {
        if (others > 1 && from == reader_ahead(reader).size && reader->stalled(reader->context))
            return false;
        if (header_peek(line, reader, search->asked, from) || line->columns == 0)
            return false;
        if (!try_header(search->table, line).status)
            return true;
        others += !is_title(line);
    }
    return false;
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
    if (!columns.header)
        die("%s: no column %s; with -H, columns are numbers from 1 to %zu%s", file,
            QUOTED(lookup.word), columns.count, shown);
    for (size_t column = 0; column < min_size(columns.count, NAMES_LISTED); column++)
        buffer_format(&names, "%s%s", column ? ", " : "",
                      QUOTED(header_name(columns.header, column)));
    die("%s: no column %s; the columns are %s%s%s", file, QUOTED(lookup.word), names.data,
        columns.count > NAMES_LISTED ? ", ..." : "", shown);
}

static noreturn void refuse_other_header(const struct search *search)
{
    const struct header *first = &search->table->header, *other = &search->header;
    const char *first_name = search->table->first_name;
    size_t column = first_difference(first, other);

    if (first->dialect.delimiter != other->dialect.delimiter)
        die("%s: the delimiter is %s, but in %s it is %s; the inputs must have the same one",
            WHERE(place_of(search)), QUOTED(((struct text){&other->dialect.delimiter, 1})),
            first_name, QUOTED(((struct text){&first->dialect.delimiter, 1})));
    die("%s: column %zu is %s, but in %s it is %s; the inputs must have the same columns in the "
        "same order",
        WHERE(place_of(search)), column + 1,
        column < other->columns ? QUOTED(header_name(other, column)) : "missing", first_name,
        column < first->columns ? QUOTED(header_name(first, column)) : "missing");
}

/* The first line will not do: moves on to the header below its titles, or dies. */
static void pass_titles(struct search *search, struct lookup lookup)
{
    bool missing = lookup.status == LOOKUP_NO_SUCH_NAME || lookup.status == LOOKUP_NO_SUCH_NUMBER;
    struct header later = {0};

    if (!missing || !find_later_header(search, &later)) {
        if (search->table->first_name)
            refuse_other_header(search);
        refuse_column(WHERE(place_of(search)),
                      (struct columns){&search->header, search->header.columns}, lookup);
    }
    uint64_t above = lines_above(search, &later);
    /* In a file of one column, every record looks like a title. */
    if (lookup.status == LOOKUP_NO_SUCH_NUMBER || is_title(&later) ||
        !only_titles_above(search, &later))
        die("%s: this line (%s) lacks the columns, but line %" PRIu64
            " has them; if that is the header, give --skip %" PRIu64,
            WHERE(place_of(search)), QUOTED(buffer_text(&search->header.record)), above + 1, above);
    if (search->replaced)
        die("%s: -o would replace this file without the title above line %" PRIu64
            "; give --skip %" PRIu64 " if it may go, or write another file",
            search->reader->name, above + 1, above);
    notice("%s: took line %" PRIu64 " for the header, and dropped the title above it",
           search->reader->name, above + 1);
    header_free(&search->header);
    search->header = later;
}

static bool read_header(struct search *search)
{
    peek_first(search, search->asked);
    if (search->header.columns == 0)
        return false;
    struct lookup lookup = try_header(search->table, &search->header);
    if (lookup.status)
        pass_titles(search, lookup);
    search->reader->dialect = search->header.dialect;
    reader_skip(search->reader, search->header.end);
    return true;
}

/*
 * With -H the delimiter is a comma unless -d is given. Dies if that would make one column of a
 * record such as a;b;c.
 */
static void check_comma(struct search *search)
{
    struct dialect comma = {',', search->asked.quotes, false, false};

    if (header_peek(&search->header, search->reader, search->asked, 0))
        return;
    char other = search->header.dialect.delimiter;
    if (other != ',' &&
        (header_peek(&search->header, search->reader, comma, 0) || search->header.columns == 1))
        die("%s: the first record has no comma, but has %s; give the delimiter with -d",
            WHERE(place_of(search)), QUOTED(((struct text){&other, 1})));
}

/*
 * With -H, looks up the columns by number. The first record may be a short one, so a column beyond
 * it is looked for in the next few.
 */
static void bind_numbers(struct search *search, bool piece)
{
    struct columns columns = {NULL, search->header.columns};
    struct header line = {.end = search->header.end};
    struct lookup lookup;

    for (size_t tried = 0; (lookup = bind_columns(search->table, columns)).status; tried++) {
        if ((piece || search->table->settings->ragged) && tried == 0)
            line.columns = MAX_COLUMNS;
        else if (lookup.status != LOOKUP_NO_SUCH_NUMBER || tried == LINES_SEARCHED ||
                 header_peek(&line, search->reader, search->header.dialect, line.end) ||
                 !line.columns)
            refuse_column(search->reader->name, columns, lookup);
        columns.count = max_size(columns.count, line.columns);
    }
    header_free(&line);
}

static bool read_first_record(struct search *search, bool scratch)
{
    bool piece = piece_read_dialect(&search->header, search->reader, search->asked.quotes);

    if (!piece) {
        if (!search->asked.delimiter)
            check_comma(search);
        if (!search->asked.delimiter)
            search->asked.delimiter = ',';
        peek_first(search, search->asked);
    }
    if (search->header.columns == 0)
        return false;
    if (!search->table->first_name)
        bind_numbers(search, piece);
    else if (search->table->header.dialect.delimiter != search->header.dialect.delimiter)
        refuse_other_header(search);
    search->reader->dialect = search->header.dialect;
    search->reader->dialect.keep_blank |= scratch; /* any blank line in a run was a record */
    return true;
}

bool find_header(struct table *table, struct reader *reader, const char *path)
{
    const struct settings *settings = table->settings;
    bool scratch = is_scratch(settings, path);
    struct preamble preamble = header_skip_preamble(reader, scratch ? 0 : settings->skip);
    struct search search = {table, reader, .asked = {settings->delimiter, !settings->no_quotes},
                            .replaced = input_is_file(path, settings->output)};

    if (!search.asked.delimiter)
        search.asked.delimiter = preamble.separator;
    bool found = settings->no_header ? read_first_record(&search, scratch) : read_header(&search);
    if (!found && settings->skip && !scratch && !settings->no_header && reader->offset)
        die("%s: no header is left after --skip %" PRIu64 "; skip fewer lines", reader->name,
            settings->skip);
    if (found && !table->first_name) {
        table->first_name = reader->name;
        table->preamble = preamble;
        table->header = search.header;
    } else {
        header_free(&search.header);
    }
    return found;
}
