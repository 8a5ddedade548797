#include "table/diagnose.h"

#include "io/rejects.h"
#include "sys/threads.h"

#include <assert.h>
#include <strings.h>

/* Over the rejects and every table's clues. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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
                  complaint_about(finding->fault).what);
    return complaint_about(finding->fault).remedy;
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
            die("%s: %s, and nothing else in the column settles it; %s%s", WHERE(place), what.data,
                remedy, advice_for_side(table->settings, remedy));
        if (!table->layout.keep_going) {
            const char *advice = format_string(
                "%s%s%s", remedy, ragged_helps ? ", or let such rows through with --ragged" : "",
                further_remedy(table, finding, record_of(batch, finding), place));
            die("%s: %s; %s%s (--rejects FILE sets such records aside)", WHERE(place), what.data,
                advice, advice_for_side(table->settings, advice));
        }
        set_aside(table, place, buffer_text(&what), record_of(batch, finding));
    }
    if (table->settings->rejects)
        rejects_flush(table->settings->rejects_file);
    pthread_mutex_unlock(&lock);
    buffer_free(&what);
    batch->findings.size = 0;
}
