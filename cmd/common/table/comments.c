#include "table/comments.h"

#include "key/spec.h"
#include "table/header_line.h"
#include "table/piece.h"

/* So many bytes of # lines that all have one width are a table's rows, such as #ff0000,red. */
#define LONGEST_RUN (4 * MIB)

/* A quote in a # line that is not closed within so many more lines is mere text. */
enum { MOST_QUOTED_LINES = 16 };

/* One physical line of the bytes read ahead, or several that make one record. */
struct line {
    size_t start, end; /* without its line end */
    size_t next;       /* 0 if there is no such line */
};

/* The # lines, and what follows them. */
struct top {
    bool as_records;   /* a quoted field may run on into further lines, as a comment never does */
    size_t joined_end; /* where the last # line that did so ends; 0 if none did */
    size_t end;        /* where the first other line starts */
    size_t run;        /* where the last stretch of # lines that have one width starts */
    size_t last, width;
    struct header below; /* that other line; no columns if there is none */
};

static bool has_byte(struct reader *reader, size_t at)
{
    while (at >= reader_ahead(reader).size)
        if (!reader_look_further(reader))
            return false;
    return true;
}

static bool is_line_end(const struct reader *reader, size_t at)
{
    return reader_ahead(reader).data[at] == '\n' || reader_ahead(reader).data[at] == '\r';
}

static struct text text_of_line(const struct reader *reader, struct line line)
{
    return (struct text){reader_ahead(reader).data + line.start, line.end - line.start};
}

/* The first line from an offset on that is not blank. */
static struct line line_from(struct reader *reader, size_t start)
{
    for (struct line line = {start, start}; has_byte(reader, line.start);) {
        while (line.end - line.start <= MAX_RECORD_SIZE && has_byte(reader, line.end) &&
               !is_line_end(reader, line.end))
            line.end++;
        line.next = line.end + has_byte(reader, line.end);
        if (text_trim(text_of_line(reader, line)).size)
            return line;
        line = (struct line){line.next, line.next};
    }
    return (struct line){start, start, 0};
}

static bool has_prefix(struct text text, const char *prefix)
{
    return prefix && text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static bool is_dropped(const struct comment_search *search, struct line line)
{
    struct text text = text_of_line(search->reader, line);

    return has_prefix(text, search->dropped) && !has_prefix(text, PIECE_LINE_START);
}

static bool may_be_comment(const struct comment_search *search, struct line line)
{
    struct text text = text_of_line(search->reader, line);

    return !search->headless && has_prefix(text, "#") && !has_prefix(text, PIECE_LINE_START);
}

/* A line that is no CSV gets no columns. */
static void parse_line(const struct comment_search *search, struct line line, struct header *header)
{
    if (header_from_text(header, text_of_line(search->reader, line), search->asked))
        header->columns = 0;
}

static size_t count_quotes(struct text text)
{
    size_t count = 0;

    for (size_t at = 0; at < text.size; at++)
        count += text.data[at] == '"';
    return count;
}

static bool ends_comments(const struct comment_search *search, struct line line)
{
    return text_equal(text_of_line(search->reader, line), text_of(END_OF_COMMENTS));
}

static bool is_one_record(const struct comment_search *search, struct line line)
{
    struct header record = {0};

    parse_line(search, line, &record);
    bool whole = record.columns && record.record.size == line.end - line.start;
    header_free(&record);
    return whole;
}

/* A # line together with those that its open quote runs on into, if they make a record. */
static struct line with_quoted_lines(const struct comment_search *search, const struct top *top,
                                     struct line line)
{
    size_t quotes = count_quotes(text_of_line(search->reader, line));
    struct line more = line;

    if (!top->as_records || !search->asked.quotes || quotes == 0 ||
        (quotes % 2 == 0 && is_one_record(search, line)))
        return line;
    for (size_t added = 0; added < MOST_QUOTED_LINES; added++) {
        more = line_from(search->reader, more.next);
        if (!more.next || ends_comments(search, more))
            break;
        struct line joined = {line.start, more.end, more.next};
        if (count_quotes(text_of_line(search->reader, more)) && is_one_record(search, joined))
            return joined;
    }
    return line;
}

/* Returns false if there is nothing to decide: all that stands before top->end is comments. */
static bool survey(const struct comment_search *search, struct top *top)
{
    bool any = false;
    struct line line;

    for (; (line = line_from(search->reader, top->end)).next; top->end = line.next) {
        if (is_dropped(search, line))
            continue;
        if (!may_be_comment(search, line))
            break;
        if (ends_comments(search, line)) {
            top->end = line.next;
            return false;
        }
        size_t first_end = line.end;
        line = with_quoted_lines(search, top, line);
        if (line.end > first_end)
            top->joined_end = line.end;
        parse_line(search, line, &top->below);
        if (!any || top->below.columns != top->width)
            top->run = line.start;
        top->width = top->below.columns;
        top->last = line.start;
        any = true;
        if (line.start - top->run > (top->width > 1 ? LONGEST_RUN : MAX_RECORD_SIZE))
            break;
    }
    if (any && (!line.next || may_be_comment(search, line) ||
                header_peek(&top->below, search->reader, search->asked, line.start)))
        top->below.columns = 0;
    return any;
}

static bool has_value(const struct comment_search *search, const struct header *line)
{
    for (size_t column = 0; column < line->columns; column++)
        if (is_number_or_time(search->rules, header_name(line, column)))
            return true;
    return false;
}

/* As in "exported in May, by hand". */
static bool has_blank_after_delimiter(const struct header *line)
{
    for (size_t column = 1; column < line->columns; column++)
        if (has_prefix(header_name(line, column), " "))
            return true;
    return false;
}

/* Whether the line has words only, one of which stands over a number or a time. */
static bool heads_values(const struct comment_search *search, const struct header *line)
{
    struct header next = {0};
    bool heads = false;

    if (!header_peek(&next, search->reader, line->dialect, line->end))
        for (size_t column = 0; column < min_size(line->columns, next.columns); column++)
            heads |= is_number_or_time(search->rules, header_name(&next, column)) &&
                     !value_is_missing(search->rules, text_trim(header_name(line, column)));
    header_free(&next);
    return heads;
}

/* With no names to go by: whether a # line is more like a header than the line below them all. */
static bool looks_like_header(const struct comment_search *search, const struct top *top,
                              const struct header *line, bool last)
{
    const struct header *below = &top->below;
    struct text record = buffer_text(&line->record);
    bool joined = !has_prefix(record, "# ") && !has_prefix(record, "##"); /* as in #CHROM */

    if (below->columns == 0)
        return true;
    if (header_least_fields(line) > below->columns || line->columns < header_least_fields(below) ||
        line->dialect.delimiter != below->dialect.delimiter || has_value(search, line) ||
        (has_blank_after_delimiter(line) && !has_blank_after_delimiter(below)))
        return false;
    bool several = header_least_fields(line) > 1;
    if (has_value(search, below))
        return (joined && (several || last)) || (several && last);
    return joined && several && !heads_values(search, below);
}

/* Where the header starts, and whether the names of columns show that. */
struct choice {
    size_t start;
    bool by_names;
};

static struct choice choose_header(const struct comment_search *search, const struct top *top)
{
    enum fitness below = top->below.columns ? search->judge(search->context, &top->below) : UNFIT;
    struct header candidate = {0};
    size_t named = top->end, likely = top->end;

    if (below == FITS_BY_NAMES)
        return (struct choice){top->end, true};
    for (struct line line = {.next = top->run}; named == top->end && line.next <= top->last;) {
        line = line_from(search->reader, line.next);
        if (is_dropped(search, line))
            continue;
        line = with_quoted_lines(search, top, line);
        parse_line(search, line, &candidate);
        if (candidate.columns == 0)
            continue;
        if (search->judge(search->context, &candidate) == FITS_BY_NAMES)
            named = line.start;
        else if (likely == top->end &&
                 looks_like_header(search, top, &candidate, line.start == top->last))
            likely = line.start;
    }
    header_free(&candidate);
    return (struct choice){named < top->end ? named : likely, named < top->end};
}

static struct choice choose(const struct comment_search *search, struct top *top)
{
    return survey(search, top) ? choose_header(search, top) : (struct choice){top->end};
}

/*
 * Lines that a quote joins are a record if the table begins with them or above them, unless a
 * better header turns up when that quote is taken for the text of a comment.
 */
static size_t end_of_comments(const struct comment_search *search)
{
    struct top records = {.as_records = true}, lines = {0};
    struct choice choice = choose(search, &records);
    bool in_table = choice.start < records.joined_end;

    if (records.joined_end && !(in_table && choice.by_names)) {
        struct choice other = choose(search, &lines);
        bool is_plain_row = lines.end < records.joined_end && lines.below.columns > 1 &&
                            lines.below.columns == records.width &&
                            count_quotes(buffer_text(&lines.below.record)) == 0;
        if (!in_table || other.by_names || is_plain_row)
            choice = other;
    }
    header_free(&records.below);
    header_free(&lines.below);
    return choice.start;
}

void pass_comments(const struct comment_search *search, struct buffer *comments)
{
    struct reader *reader = search->reader;

    if (search->headless && !search->dropped)
        return;
    size_t end = end_of_comments(search);
    for (struct line line = {0};
         line.next < end && (line = line_from(reader, line.next)).start < end;) {
        struct text text = text_of_line(reader, line);
        if (!is_dropped(search, line) && !ends_comments(search, line)) {
            buffer_add(comments, text);
            buffer_add_byte(comments, '\n');
        }
    }
    if (end && reader_ahead(reader).data[end - 1] == '\r' && has_byte(reader, end) &&
        reader_ahead(reader).data[end] == '\n')
        end++;
    reader->dialect.bare_cr = end && reader_ahead(reader).data[end - 1] == '\r';
    reader_skip(reader, end);
}
