#include "table/totals_row.h"

#include "table/header_line.h"
#include "table/whereabouts.h"
#include "value/decimal.h"

#include <strings.h>

#define LONGEST_LINE (64 * KIB)

/* In rising order of certainty. */
enum likeness { A_RECORD, MAYBE_TOTALS, SURELY_TOTALS };

static enum likeness likeness_of_label(struct text label)
{
    static const char *const labels[][16] = {
        [MAYBE_TOTALS] = {"total", "totals", "subtotal", "sub total", "sub-total", "sum", "summe",
                          "zwischensumme", "gesamt", "totaal", "totale", "totalt", "summa", "suma",
                          "Итого", "合計"},
        [SURELY_TOTALS] = {"grand total", "grand totals", "gesamtsumme", "gesamtergebnis",
                           "total général", "total general", "total geral", "totale complessivo",
                           "eindtotaal"},
    };

    label.size -= label.size && label.data[label.size - 1] == ':';
    label = text_trim(label);
    for (enum likeness likeness = MAYBE_TOTALS; likeness <= SURELY_TOTALS; likeness++)
        for (size_t i = 0; i < COUNT_OF(labels[0]) && labels[likeness][i]; i++)
            if (label.size == strlen(labels[likeness][i]) &&
                strncasecmp(label.data, labels[likeness][i], label.size) == 0)
                return likeness;
    return A_RECORD;
}

/* Empty if it holds no value. */
static struct text cell(const struct value_rules *rules, const struct header *row, size_t column)
{
    return column < row->columns && !value_is_missing(rules, header_name(row, column))
               ? text_trim(header_name(row, column))
               : text_of("");
}

static bool reads_as_number(const struct value_rules *rules, struct text text)
{
    struct number number;

    return text.size && number_parse(&number, rules, text, NUMBER_EXPECTED) != FAULT_NOT_NUMBER;
}

/*
 * Totals are one label and some numbers. It is sure if the label stands where the first record has
 * a number or a time, or if that record has text or a time where this row has nothing.
 */
static enum likeness likeness_of_row(const struct value_rules *rules, const struct header *row,
                                     const struct header *first)
{
    enum likeness label = A_RECORD;
    bool has_number = false, unlike_first = false;

    for (size_t column = 0; column < row->columns; column++) {
        struct text value = cell(rules, row, column), above = cell(rules, first, column);
        if (value.size == 0) {
            unlike_first |= above.size && !reads_as_number(rules, above);
        } else if (reads_as_number(rules, value)) {
            has_number = true;
        } else {
            if (label || !likeness_of_label(value) || text_equal(value, above))
                return A_RECORD;
            label = likeness_of_label(value);
            unlike_first |= is_number_or_time(rules, above);
        }
    }
    return !label || !has_number ? A_RECORD : unlike_first ? SURELY_TOTALS : label;
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_filled(const struct table *table, struct text line, char delimiter)
{
    if (table->layout.comment && text_equal(line, text_of(table->layout.comment)))
        return false;
    for (size_t at = 0; at < line.size; at++)
        if (line.data[at] != delimiter && line.data[at] != '"' && !is_blank(line.data[at]))
            return true;
    return false;
}

/* It has size 0 if there is none, and is cut short once it is longer than LONGEST_LINE. */
static struct text last_filled_line(const struct table *table, struct text text, char delimiter)
{
    for (size_t end = text.size, start; end; end = start - (start > 0)) {
        for (start = end; start && end - start <= LONGEST_LINE; start--)
            if (is_line_end(text.data[start - 1]))
                break;
        struct text line = {text.data + start, end - start};
        if (is_filled(table, line, delimiter))
            return line;
    }
    return (struct text){text.data, 0};
}

void totals_watch_block(struct totals_watch *watch, const struct table *table,
                        const struct reader *reader, struct text block)
{
    const struct text line = last_filled_line(table, block, reader->dialect.delimiter);

    if (line.size == 0)
        return;
    if (!watch->line) {
        struct text top = {block.data, min_size(block.size, LONGEST_LINE)};
        if (header_from_text(&watch->first, top, reader->dialect))
            watch->first.columns = 0;
    }
    buffer_set(&watch->last, line.size <= LONGEST_LINE ? line : text_of(""));
    watch->line = reader->line -
                  count_lines(&reader->dialect, text_from(block, (size_t)(line.data - block.data)));
}

void totals_watch_end(struct totals_watch *watch, const struct table *table,
                      const struct reader *reader)
{
    const struct text last = buffer_text(&watch->last);
    struct header row = {0};
    enum likeness likeness = !last.size || header_from_text(&row, last, reader->dialect)
                                 ? A_RECORD
                                 : likeness_of_row(&table->layout.rules, &row, &watch->first);

    /* Under --rejects a bad value may have set the row aside already, and the tool must go on. */
    if (likeness)
        (likeness == SURELY_TOTALS && !table->layout.keep_going ? die : warn)(
            "%s: %s looks like a row of totals, which would be counted with the records; drop it "
            "with --footer %" PRIu64 ", or give --footer 0 if it is a record",
            WHERE(((struct place){reader->name, watch->line})), QUOTED(last),
            reader->line - watch->line);
    header_free(&row);
    header_free(&watch->first);
    buffer_free(&watch->last);
    watch->line = 0;
}
