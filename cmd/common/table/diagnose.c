#include "table/diagnose.h"

#include "io/rejects.h"
#include "key/packed.h"
#include "sys/threads.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

/* Over the rejects and every table's clues. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct whereabouts whereabouts_of(struct place place)
{
    struct whereabouts where;

    if (place.tracer)
        place = place.tracer->trace(place.tracer, place);
    snprintf(where.string, sizeof where.string, place.line ? "%s:%" PRIu64 : "%s: byte %" PRIu64,
             place.name, place.line ? place.line : place.offset);
    return where;
}

static struct place place_before_sort(const char *record)
{
    struct packed_head head = packed_head_of(record);

    return head.line == IS_SUMMARY ? (struct place){head.summary->name, head.summary->line}
                                   : (struct place){head.name, head.line};
}

static struct place place_after(struct place place, const struct batch *batch, size_t from,
                                size_t to)
{
    if (batch->packed)
        return place_before_sort(batch->data.data + to);
    if (place.line)
        place.line +=
            count_lines(&batch->block.dialect, (struct text){batch->data.data + from, to - from});
    place.offset += to - from;
    place.tracer = batch->tracer;
    place.rest = (struct text){batch->data.data + to, batch->block.end - to};
    return place;
}

struct place place_in(const struct batch *batch, size_t start)
{
    const struct block *block = &batch->block;
    return place_after((struct place){block->name, block->line, block->offset}, batch, block->start,
                       start);
}

void complain_of_framing(struct place place, enum fault fault)
{
    static const char *const complaints[] = {
        [FAULT_TEXT_AFTER_QUOTE] = "text follows the closing quote of the field that begins here; "
                                   "double the quotes inside it, or give --backslash if they are "
                                   "written \\\", or else --no-quotes",
        [FAULT_OPEN_QUOTE] = "the quote that opens here is never closed; close it, or give "
                             "--no-quotes (or --backslash, if a quote is written \\\")",
        [FAULT_ENDLESS_QUOTE] = "the quote that opens here is not closed within 64 MiB, the limit "
                                "for a record; close it, or give --no-quotes",
        [FAULT_LONG_RECORD] = "this record is longer than the limit of 64 MiB; check its quotes "
                              "(--no-quotes) and its line ends",
        [FAULT_MANY_COLUMNS] = "this record has more than the limit of 100,000 columns; check its "
                               "delimiter and its line ends",
        [FAULT_NUL_IN_HEADER] =
            "the first line has a NUL byte; if the file is UTF-16, give --encoding UTF-16",
    };
    die("%s: %s", WHERE(place), complaints[fault]);
}

struct excerpt excerpt_of_field(const struct batch *batch, struct text record, size_t column)
{
    struct splitter splitter = {0};
    struct fields fields = fields_split(&splitter, &batch->block.dialect, record);
    struct excerpt excerpt = excerpt_of(field_value(&fields, column));

    splitter_free(&splitter);
    return excerpt;
}

static struct text record_of(const struct batch *batch, const struct finding *finding)
{
    return (struct text){batch->data.data + finding->start, finding->size};
}

static const struct complaint record_complaints[] = {
    [FAULT_NOT_NUMBER] = {"is not a number", "if it stands for no value, list it in --na"},
    [FAULT_NOT_SIZE] = {"is not a size such as 900, 1.5M or 2 GiB",
                        "if it stands for no value, list it in --na"},
    [FAULT_UNKNOWN_ZONE] = {"has a zone name that does not say which zone it is",
                            "give a --tz that goes by that name, such as America/Chicago for CST, "
                            "or --tz and a --time-format that spells the name out"},
    [FAULT_NOT_TIME] = {"is not a time", "give its --time-format, or list it in --na"},
    [FAULT_NOT_DAY] = {"is not a date alone", "with a time in it, give --time that column only"},
    [FAULT_NOT_CLOCK] = {"is not a time of day",
                         "give --time the dates first, then times like 9:30"},
    [FAULT_NO_TIME] = {"is an empty time", "fill it in"},
    [FAULT_TWO_WAY_NUMBER] = {"reads two ways",
                              "say which is the decimal mark with --decimal . or --decimal ,"},
    [FAULT_TWO_WAY_DATE] = {"reads two ways",
                            "give --dates dmy, mdy or ymd, or the key flag s if it is text"},
    [FAULT_OTHER_DECIMAL] = {"does not fit --decimal",
                             "give the other mark, or the key flag s if it is text"},
    [FAULT_OTHER_DATE_ORDER] = {"does not fit --dates",
                                "give another order, or the key flag s if it is text"},
    [FAULT_OUT_OF_RANGE] = {"is too large to compute with", "correct it"},
};

struct complaint complaint_about(enum fault fault)
{
    return record_complaints[fault];
}

/* Puts what is wrong in what, and returns the remedy. */
static const char *describe(struct buffer *what, const struct table *table,
                            const struct batch *batch, const struct finding *finding)
{
    what->size = 0;
    if (finding->wording) {
        const char *reason = batch->wordings.data + finding->wording - 1;
        buffer_format(what, "%s", reason);
        return reason + what->size + 1;
    }
    if (finding->fault == FAULT_BROKEN_QUOTE) {
        buffer_format(what, "a quoted field is not closed, or text follows its closing quote");
        return "close it, and double the quotes inside it";
    }
    if (finding->fault == FAULT_WIDE_ROW || finding->fault == FAULT_SHORT_ROW) {
        bool too_wide = finding->fault == FAULT_WIDE_ROW;
        buffer_format(what, "%" PRIu32 " field%s, but the header has %zu", finding->column,
                      finding->column == 1 ? "" : "s",
                      too_wide ? table->layout.width : table->header.columns);
        return !too_wide
                   ? "the file may be cut off, or a line break lack its quotes; if it is sound, "
                     "let such rows through with --ragged, or drop last lines with --footer N"
               : table->header.columns == 1 ? "check -d and --skip"
                                            : "quote the field that holds a delimiter";
    }
    buffer_format(what, "%s in column %s %s",
                  excerpt_of_field(batch, record_of(batch, finding), finding->column).string,
                  table_column_label(table, finding->column).string,
                  record_complaints[finding->fault].what);
    return record_complaints[finding->fault].remedy;
}

struct complaint complaint_about_conflict(unsigned group)
{
    switch (group) {
    case CLUES_OF_MARK:
        return (struct complaint){"has both decimal marks",
                                  "make it use one and name that with --decimal, "
                                  "or give the key flag s if it is text"};
    case CLUES_OF_ORDER:
        return (struct complaint){
            "has dates that no one order of day, month and year fits",
            "make it use one order and name that with --dates, or give the key flag s"};
    case CLUES_OF_OFFSET:
        return (struct complaint){"mixes times that have an offset with times that have none",
                                  "say which zone the latter are in with --tz, such as --tz UTC"};
    case CLUES_OF_EPOCH:
        return (struct complaint){"mixes epochs of different lengths, such as seconds with "
                                  "milliseconds",
                                  "make them one unit, or give --epoch if they are"};
    case CLUES_OF_CLOCK:
        return (struct complaint){"mixes hours and minutes, as in 1:24, with minutes and seconds, "
                                  "as in 1:23.5",
                                  "write them alike, or give the key flag v"};
    default:
        return (struct complaint){
            "mixes plain numbers with dates or times of day, or those with each other",
            "make it use one kind, or read the numbers with --time-format"};
    }
}

static unsigned *clues_of_column(struct table *table, size_t column)
{
    assert(is_locked(&lock));
    while (BUFFER_COUNT(&table->clues, unsigned) <= column)
        *BUFFER_PUSH(&table->clues, unsigned) = 0;
    return &BUFFER_ITEMS(&table->clues, unsigned)[column];
}

/* The times of a key must agree with those of the key that it is compared with. */
static void check_against_partner(struct table *table, size_t column, struct place place)
{
    struct table *partner = table->partner;
    bool units_given = partner && table->settings->epoch && partner->settings->epoch;

    for (size_t i = 0; partner && i < table->partnered_keys; i++) {
        if (table->layout.keys.parts[i].column != column)
            continue;
        size_t other = partner->layout.keys.parts[i].column;
        unsigned clues = *clues_of_column(table, column) | *clues_of_column(partner, other);
        unsigned conflict =
            clues_in_conflict(clues & (CLUES_OF_OFFSET | (units_given ? 0 : CLUES_OF_EPOCH)));
        if (conflict)
            die("%s: comparing column %s with column %s of %s %s; %s", WHERE(place),
                table_column_label(table, column).string, table_column_label(partner, other).string,
                partner->first_name, complaint_about_conflict(conflict).what,
                conflict == CLUES_OF_EPOCH
                    ? "for --asof give --left-epoch and --right-epoch, or else make them one unit"
                    : complaint_about_conflict(conflict).remedy);
    }
}

static void settle_clues(struct table *table, const struct batch *batch,
                         const struct finding *finding, struct place place)
{
    unsigned clues = *clues_of_column(table, finding->column) |= finding->clues;
    unsigned conflict =
        clues_in_conflict(table->settings->epoch ? clues & ~(unsigned)CLUES_OF_EPOCH : clues);

    if (conflict)
        die("%s: with %s, column %s %s; %s", WHERE(place),
            excerpt_of_field(batch, record_of(batch, finding), finding->column).string,
            table_column_label(table, finding->column).string,
            complaint_about_conflict(conflict).what, complaint_about_conflict(conflict).remedy);
    check_against_partner(table, finding->column, place);
}

static bool begins_with_word(struct text record, const char *word)
{
    record = text_from(record, record.size && record.data[0] == '"');
    return record.size >= strlen(word) && strncasecmp(record.data, word, strlen(word)) == 0;
}

/* An option of reading that may cure the fault, to judge by the record and its place; or "". */
static const char *further_remedy(const struct table *table, const struct finding *finding,
                                  struct text record, struct place place)
{
    bool too_wide = finding->fault == FAULT_WIDE_ROW;
    bool first = place.line == table->first_line && !table->settings->no_header && !place.tracer;
    bool no_value = finding->fault == FAULT_NOT_NUMBER || finding->fault == FAULT_NOT_TIME ||
                    finding->fault == FAULT_NO_TIME;

    if (begins_with_word(record, "#") || begins_with_word(record, "//"))
        return "; if it is a comment, give --comment and its prefix";
    if (too_wide && first && finding->column == table->header.columns + 1)
        return "; if each row begins with a name that has no cell in the header, give --skip 1 "
               "and all the --names";
    if (too_wide && memchr(record.data, '\\', record.size))
        return "; if quotes are written \\\", give --backslash";
    if (no_value && (begins_with_word(record, "total") || begins_with_word(record, "sum")))
        return "; if it is a footer, give --footer N";
    return first && no_value ? "; if this line gives units, give --units-row" : "";
}

static void tell_of_repeat(struct table *table, struct place place)
{
    if (!table->told_of_repeats)
        notice("%s: this line repeats the header, so it is dropped, as are any more like it",
               WHERE(place));
    table->told_of_repeats = true;
}

static void set_aside(const struct table *table, struct place place, struct text reason,
                      struct text record)
{
    assert(is_locked(&lock));
    if (table->set_aside)
        table->set_aside(table->context, place, reason, record);
    else
        rejects_add(table->settings->rejects_file, place, reason, record);
}

void settle_findings(struct table *table, struct batch *batch, size_t end)
{
    const struct finding *finding = BUFFER_ITEMS(&batch->findings, struct finding);
    size_t count = BUFFER_COUNT(&batch->findings, struct finding), at = batch->block.start;
    struct buffer what = {0};

    if (count == 0)
        return;
    pthread_mutex_lock(&lock);
    for (struct place place = place_in(batch, at); count && finding->start < end;
         count--, finding++) {
        place = place_after(place, batch, at, finding->start);
        at = finding->start;
        if (finding->repeats_header) {
            tell_of_repeat(table, place);
            continue;
        }
        if (!finding->fault) {
            settle_clues(table, batch, finding, place);
            continue;
        }
        if (finding->fault < FIRST_RECORD_FAULT)
            complain_of_framing(place, finding->fault);
        const char *remedy = describe(&what, table, batch, finding);
        bool ragged_helps = finding->fault == FAULT_WIDE_ROW && !table->never_wide;
        if (is_doubt(finding->fault))
            die("%s: %s, and nothing else in the column settles it; %s", WHERE(place), what.data,
                remedy);
        if (!table->layout.keep_going)
            die("%s: %s; %s%s%s (--rejects FILE sets such records aside)", WHERE(place), what.data,
                remedy, ragged_helps ? ", or let such rows through with --ragged" : "",
                further_remedy(table, finding, record_of(batch, finding), place));
        set_aside(table, place, buffer_text(&what), record_of(batch, finding));
    }
    if (table->settings->rejects)
        rejects_flush(table->settings->rejects_file);
    pthread_mutex_unlock(&lock);
    buffer_free(&what);
    batch->findings.size = 0;
}

/* Inputs that are read end to end must be sorted together. Those of a merge need not be. */
static void add_inputs_to_sort(struct words *command, const struct table *table, const char *name)
{
    const struct settings *settings = table->settings;
    const struct command_line *line = &settings->line;
    bool together = settings->inputs.count > 1 && !table->merged, dashed = false;
    const struct words *files =
        together ? &line->operands : &(struct words){&name, name != stdin_name, {0}};

    if (together)
        options_forward(line, OPTIONS_LIST, command);
    for (size_t i = 0; i < files->count; i++)
        dashed |= files->items[i][0] == '-';
    if (dashed)
        words_add(command, "--");
    words_add_all(command, files);
}

/* The sort will have done what these options ask, so they must not be given again. */
static void name_original_options(struct buffer *advice, const struct command_line *line)
{
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (given[i].spec->group == OPTIONS_ORIGINAL)
            buffer_format(advice, "%s %s", advice->size ? " and" : ", and read the result without",
                          given[i].spelling);
}

void complain_of_disorder(const struct table *table, const struct batch *batch,
                          const struct row *row, enum status status)
{
    const struct settings *settings = table->settings;
    struct words command = {0};
    struct buffer without = {0};

    name_original_options(&without, &settings->line);
    words_add(&command, "csvxsort");
    words_add_options(&command, "-k", table->sorted_by ? table->sorted_by : table->keys);
    options_forward(&settings->line, OPTIONS_READING | OPTIONS_REJECTS, &command);
    add_inputs_to_sort(&command, table, batch->block.name);
    die_with(status, "%s: %s is out of order; %ssort the input first%s: %s",
             WHERE(place_in(batch, row->start)), QUOTED(row_record(batch, row)),
             table->order_remedy ? table->order_remedy : "",
             buffer_text(&without).size ? without.data : "", shell_line(&command));
}
