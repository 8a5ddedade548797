#include "table/find_header.h"

#include "io/standardize.h"
#include "sys/utf8.h"
#include "table/comments.h"
#include "table/diagnose.h"
#include "table/no_header.h"

static enum fitness judge_line(void *context, const struct header *line)
{
    const struct search *search = context;

    if (try_header(search, line).status)
        return UNFIT;
    if (search->table->first_name ||
        bind_columns(search->table, (struct columns){NULL, line->columns}).status)
        return FITS_BY_NAMES;
    return FITS_BY_WIDTH;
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
        if (!try_header(search, line).status)
            return true;
        others += !is_title(line);
    }
    return false;
}

/* The first line will not do: moves on to the header below its titles, or dies. */
static void pass_titles(struct search *search, struct lookup lookup)
{
    bool missing = lookup.status == LOOKUP_NO_SUCH_NAME || lookup.status == LOOKUP_NO_SUCH_NUMBER;
    struct header later = {0};

    if (!missing || !find_later_header(search, &later) ||
        (lookup.status == LOOKUP_NO_SUCH_NUMBER && later.columns <= search->header.columns)) {
        header_free(&later);
        if (search->table->may_lack_columns)
            return;
        if (search->table->first_name)
            refuse_other_header(search);
        if (!lookup.shown && !is_utf8(buffer_text(&search->header.record)))
            lookup.shown = advice_for_side(search->settings, "--encoding");
        refuse_column(WHERE(place_of(search)),
                      (struct columns){&search->header, search->header.columns}, lookup);
    }
    uint64_t above = lines_above(search, &later);
    const char *side = search->settings->side ? search->settings->side : "";
    /* In a file of one column, every record looks like a title. */
    if (lookup.status == LOOKUP_NO_SUCH_NUMBER || is_title(&later) ||
        !only_titles_above(search, &later))
        die("%s: this line (%s) lacks the columns, but line %" PRIu64
            " has them; if that is the header, give --%sskip %" PRIu64,
            WHERE(place_of(search)), QUOTED(buffer_text(&search->header.record)), above + 1, side,
            above);
    if (search->replaced)
        die("%s: -o would replace this file without the title above line %" PRIu64
            "; give --%sskip %" PRIu64 " if it may go, or write another file",
            search->reader->name, above + 1, side, above);
    if (!search->settings->quiet)
        notice("%s: took line %" PRIu64 " for the header, and dropped the title above it",
               search->reader->name, above + 1);
    header_free(&search->header);
    search->header = later;
}

/* A blank line below the header is itself the row to drop, unless --comment left it there. */
static void drop_units_row(const struct search *search)
{
    struct reader *reader = search->reader;
    struct header row = {0};
    enum fault fault = header_peek(&row, reader, reader->dialect, 0);

    if (fault)
        complain_of_framing((struct place){reader->name, lines_above(search, &row) + 1, 0}, fault);
    if (row.start == 0 || search->settings->comment)
        reader_skip(reader, row.end);
    header_free(&row);
}

static bool read_header(struct search *search)
{
    peek_first(search, search->asked);
    if (search->header.columns == 0)
        return false;
    struct lookup lookup = try_header(search, &search->header);
    if (lookup.status)
        pass_titles(search, lookup);
    search->reader->dialect = search->header.dialect;
    reader_skip(search->reader, search->header.end);
    return true;
}

/* The layer for --comment and --backslash starts from the dialect that the next line suggests. */
static void start_standardizing(const struct search *search, struct input *input)
{
    struct dialect asked = search->asked;
    struct header line = {0};

    if (search->settings->no_header && !asked.delimiter)
        asked.delimiter = ',';
    header_peek(&line, search->reader, asked, 0); /* the layer may mend what is wrong with it */
    line.dialect.keep_blank &= search->settings->no_header;
    input_add_layer(input, standardize_layer(input->source, line.dialect, search->settings->comment,
                                             search->settings->backslash));
    header_free(&line);
}

static bool read_top(struct search *search, struct input *input, bool scratch)
{
    const struct settings *settings = search->settings;
    bool standardizes = settings->comment || settings->backslash;

    if (standardizes)
        start_standardizing(search, input);
    bool found = settings->no_header ? read_first_record(search, scratch)
                 : settings->names   ? supply_header(search)
                                     : read_header(search);
    if (found && settings->units_row)
        drop_units_row(search);
    if (standardizes)
        standardize_settle(input->source, search->reader->dialect);
    return found;
}

static void refuse_dropping_all(const struct settings *settings, const struct input *input)
{
    if (settings->skip && input->reader.offset)
        die("%s: no header is left after --skip %" PRIu64 "; skip fewer lines%s",
            input->reader.name, settings->skip, advice_for_side(settings, "--skip"));
    if (settings->footer && source_has_given_bytes(input->source))
        die("%s: no header is left after --footer %" PRIu64 "; drop fewer lines%s",
            input->reader.name, settings->footer, advice_for_side(settings, "--footer"));
}

bool find_header(struct table *table, struct input *input, const char *path)
{
    bool scratch = is_scratch(table->settings, path);
    const struct settings settings =
        scratch ? settings_for_copy(table->settings) : *table->settings;
    struct reader *reader = &input->reader;
    struct preamble preamble = header_skip_preamble(reader, settings.skip);
    struct search search = {table, reader, &settings,
                            .asked = {settings.delimiter, !settings.no_quotes},
                            .replaced = input_is_file(path, settings.output)};
    struct buffer comments = {0};

    if (!search.asked.delimiter)
        search.asked.delimiter = preamble.separator;
    pass_comments(
        &(struct comment_search){reader, search.asked, &settings.rules, settings.comment,
                                 settings.no_header || settings.names || table->no_comments,
                                 judge_line, &search},
        &comments);
    bool found = read_top(&search, input, scratch);
    if (!found && !settings.no_header)
        refuse_dropping_all(&settings, input);
    if (found && !table->first_name) {
        table->first_name = reader->name;
        table->preamble = preamble;
        table->comments = comments;
        table->header = search.header;
    } else {
        buffer_free(&comments);
        header_free(&search.header);
    }
    return found;
}
