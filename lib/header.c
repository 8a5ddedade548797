#include "lib/header.h"

/* The byte at offset at of the bytes read ahead, or -1 past the end. Reads no more than it must. */
static int peek(struct reader *reader, size_t at)
{
    while (at >= reader->ahead.size - reader->taken)
        if (!reader_look_further(reader))
            return -1;
    return (unsigned char)reader->ahead.data[reader->taken + at];
}

static bool begins_with(struct reader *reader, size_t at, const char *prefix)
{
    for (; *prefix; prefix++)
        if (peek(reader, at++) != (unsigned char)*prefix)
            return false;
    return true;
}

static bool ends_line(int c)
{
    return c == '\n' || c == '\r' || c < 0;
}

/* CR CR LF is what a CRLF becomes when it is written in text mode on Windows. */
static struct text line_end_at(struct reader *reader, size_t at, size_t *size)
{
    static const char *const ends[] = {"\r\n", "\r\r\n", "\r", "\n"};

    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        *size = strlen(ends[i]);
        if (begins_with(reader, at, ends[i]))
            return text_of(i == 1 ? "\r\n" : ends[i]);
    }
    *size = 0;
    return text_of("\n");
}

static void skip_line(struct reader *reader)
{
    size_t size;

    for (; !ends_line(peek(reader, 0)); reader->offset++)
        reader->taken++;
    line_end_at(reader, 0, &size);
    reader->taken += size;
    reader->offset += size;
    reader->line++;
}

/* The delimiter that a first line of sep=; or "sep=;" declares, as spreadsheets write, or 0. */
static char declared_separator(struct reader *reader)
{
    size_t quoted = peek(reader, 0) == '"';

    if (!begins_with(reader, quoted, "sep=") && !begins_with(reader, quoted, "SEP="))
        return 0;
    int separator = peek(reader, quoted + 4);
    if (ends_line(separator) || separator == '"' || (quoted && peek(reader, 6) != '"'))
        return 0;
    return ends_line(peek(reader, 5 + 2 * quoted)) ? (char)separator : 0;
}

struct preamble header_skip_preamble(struct reader *reader, uint64_t lines)
{
    struct preamble preamble = {.bom = begins_with(reader, 0, UTF8_BOM)};

    if (preamble.bom)
        reader_skip(reader, strlen(UTF8_BOM));
    preamble.separator = declared_separator(reader);
    if (preamble.separator && lines == 0)
        lines = 1;
    for (; lines && peek(reader, 0) >= 0; lines--)
        skip_line(reader);
    return preamble;
}

static size_t skip_blank_lines(struct reader *reader, char delimiter, size_t start)
{
    for (size_t at = start; at < MAX_RECORD_SIZE; at++) {
        int c = peek(reader, at);
        if (c < 0)
            return at;
        if (ends_line(c))
            start = at + 1;
        else if (c != ' ' && (c != '\t' || !delimiter || delimiter == '\t'))
            break;
    }
    return start;
}

#define LONGEST_GUESSED_NAME (64 * KIB)

/*
 * Whether the quote at offset at, which follows a possible delimiter, looks like the start of a
 * field. One that stays open past its line must close soon, where that delimiter would end a field.
 * Otherwise it is part of a name, as in a,b;"c,d.
 */
static bool opens_field(struct reader *reader, size_t at, int delimiter)
{
    bool past_line = false;
    int c;

    for (size_t limit = at + LONGEST_GUESSED_NAME; (c = peek(reader, ++at)) > 0 && at < limit;) {
        past_line |= ends_line(c);
        if (c != '"' || peek(reader, ++at) == '"')
            continue;
        while ((c = peek(reader, at)) != delimiter && is_blank((char)c))
            at++;
        return !past_line || c == delimiter || ends_line(c);
    }
    return false;
}

/*
 * Reads ahead to the end of the record at start, which the scanner cannot find before the delimiter
 * is known, and counts the candidates for it outside quotes. Returns where the record ends.
 */
static size_t count_delimiters(struct reader *reader, bool quotes, size_t start,
                               const char *candidates, size_t counts[])
{
    bool inside = false, may_open = true;
    int doubtful = 0; /* while guessing: the candidate just passed, which may be mere text */
    size_t at = start;

    for (int c; (c = peek(reader, at)) > 0 && at - start <= MAX_RECORD_SIZE; at++) {
        const char *candidate = inside ? NULL : strchr(candidates, c);
        if (c == '"' && quotes && may_open) {
            may_open = !doubtful || opens_field(reader, at, doubtful);
            inside = may_open && !inside;
            doubtful = 0;
        } else if (!inside && ends_line(c)) {
            break;
        } else if (candidate) {
            counts[candidate - candidates]++;
            doubtful = candidates[1] ? c : 0;
        }
        may_open = inside || candidate || (may_open && (c == '"' || is_blank((char)c)));
    }
    return at;
}

static char guess_delimiter(struct reader *reader, bool quotes, size_t start)
{
    size_t counts[sizeof GUESSED_DELIMITERS] = {0}, most = 0;
    char delimiter = ',';

    count_delimiters(reader, quotes, start, GUESSED_DELIMITERS, counts);
    for (size_t i = 0; GUESSED_DELIMITERS[i]; i++) {
        if (counts[i] > most) {
            most = counts[i];
            delimiter = GUESSED_DELIMITERS[i];
        }
    }
    return delimiter;
}

/* Settles the delimiter, and returns where the record at start ends when it is read with that. */
static size_t find_record_end(struct reader *reader, struct dialect *dialect, size_t start)
{
    if (!dialect->delimiter)
        dialect->delimiter = guess_delimiter(reader, dialect->quotes, start);
    return count_delimiters(reader, dialect->quotes, start,
                            (const char[]){dialect->delimiter, '\0'}, &(size_t){0});
}

/*
 * Adds the name that begins text, and gives its size as written. libcsv reads quoted names only:
 * it would trim the blanks from a bare one, and in strict mode refuse a quote inside it, as in 9".
 */
static enum fault take_name(struct header *header, struct text text, size_t *size)
{
    const char delimiter = header->dialect.delimiter;
    size_t blanks = 0;

    while (blanks < text.size && is_blank(text.data[blanks]) && text.data[blanks] != delimiter)
        blanks++;
    if (header->dialect.quotes && blanks < text.size && text.data[blanks] == '"') {
        enum fault fault =
            field_read_quoted(&header->splitter, text_from(text, blanks), delimiter, size);
        if (fault)
            return fault;
        *size += blanks;
        buffer_add(&header->names, buffer_text(&header->splitter.value));
    } else {
        const char *end = memchr(text.data, delimiter, text.size);
        *size = end ? (size_t)(end - text.data) : text.size;
        buffer_add(&header->names, (struct text){text.data, *size});
    }
    *BUFFER_PUSH(&header->name_ends, size_t) = header->names.size;
    return FAULT_NONE;
}

static enum fault take_names(struct header *header, struct text line)
{
    buffer_set(&header->record, line);
    for (size_t at = 0, size; at <= line.size; at += size + 1) {
        enum fault fault = take_name(header, text_from(line, at), &size);
        if (fault)
            return fault;
        if (BUFFER_COUNT(&header->name_ends, size_t) > MAX_COLUMNS)
            return FAULT_MANY_COLUMNS;
    }
    header->columns = BUFFER_COUNT(&header->name_ends, size_t);
    return FAULT_NONE;
}

enum fault header_peek(struct header *header, struct reader *reader, struct dialect dialect,
                       size_t from)
{
    size_t start = skip_blank_lines(reader, dialect.delimiter, from), ending;
    size_t end = find_record_end(reader, &dialect, start);

    header_free(header);
    *header = (struct header){dialect, text_of("\n"), start, end, .columns = 0};
    if (peek(reader, end) == 0)
        return FAULT_NUL_IN_HEADER;
    if (end - start > MAX_RECORD_SIZE)
        return FAULT_LONG_RECORD;
    if (end == start)
        return FAULT_NONE;

    enum fault fault =
        take_names(header, (struct text){reader_ahead(reader).data + start, end - start});
    splitter_free(&header->splitter);
    header->line_end = line_end_at(reader, start + header->record.size, &ending);
    header->end = start + header->record.size + ending;
    header->dialect.bare_cr = text_equal(header->line_end, text_of("\r"));
    header->dialect.keep_blank = header->columns == 1;
    return fault;
}

struct text header_name(const struct header *header, size_t column)
{
    assert(column < BUFFER_COUNT(&header->name_ends, size_t));
    const size_t *ends = BUFFER_ITEMS(&header->name_ends, size_t);
    size_t start = column ? ends[column - 1] : 0;

    return (struct text){header->names.data + start, ends[column] - start};
}

void header_free(struct header *header)
{
    buffer_free(&header->record);
    buffer_free(&header->names);
    buffer_free(&header->name_ends);
    splitter_free(&header->splitter);
}
