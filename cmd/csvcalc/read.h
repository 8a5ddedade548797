/* The one place where fields and constants are read as numbers and times. */
#ifndef CSVCALC_READ_H
#define CSVCALC_READ_H

#include "csvcalc/machine.h"
#include "table/compose.h"
#include "table/diagnose.h"
#include "value/timestamp.h"

/* How a column's values are read. column may be NO_COLUMN, for text that an expression made. */
INLINE const struct value_rules *rules_of(const struct program *program, size_t column)
{
    return column == NO_COLUMN ? &program->layout->rules : layout_rules(program->layout, column);
}

/* Appends one of a node's values as text. */
INLINE void print_result(struct buffer *out, const struct machine *machine, const struct node *node,
                         struct value value)
{
    size_t start = out->size;

    value_print(out, value, node->mark, machine->program->layout->rules.zone);
    if (is_number(value))
        keep_one_reading(out, start, machine->table, node->mark);
}

INLINE struct value value_of_moment(const struct moment *moment)
{
    return time_value(moment->seconds, moment->nanos, timestamp_of_moment(moment).kind);
}

/* The fast paths, for padded text. They decline whatever needs thought. */
INLINE bool read_quickly(const struct value_rules *rules, struct text text,
                         enum conversion conversion, struct value *value, unsigned *clues)
{
    struct decimal number;
    struct moment moment;

    if (rules->numbers_may_be_missing || (conversion != READ_NUMBER && rules->time_format))
        return false;
    if (conversion != READ_NUMBER && text.data[4] == '-' && iso_parse(&moment, rules, text)) {
        *value = value_of_moment(&moment);
        *clues = moment.clues | (conversion == READ_TIME ? CLUE_DATED_TIME : 0);
        return true;
    }
    if (conversion == READ_TIME || !decimal_parse_short(&number, clues, rules, text))
        return false;
    *value = short_value((int64_t)number.digits, number.scale);
    return true;
}

/* Reads a constant in place: one from --let as a field, and one in quotes with a decimal point. */
enum fault constant_read(struct program *program, struct value *value, bool as_field,
                         enum conversion conversion);
bool constant_is_time(struct program *program, struct text text);

struct complaint complaint_about_reading(enum fault fault, enum conversion conversion);

/* Reads any value, and refuses the row if it is not what is wanted. */
struct value value_read(struct machine *machine, row_index row, struct value value,
                        enum conversion conversion);

/* The input column that a value's text is from, or NO_COLUMN. */
INLINE size_t column_of(struct value value)
{
    bool is_text = value.kind == VALUE_TEXT || value.kind == VALUE_IN_DOUBT;
    return is_text && value.detail ? (size_t)value.detail - 1 : NO_COLUMN;
}

#endif
