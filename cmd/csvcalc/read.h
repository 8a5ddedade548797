/* The one place where fields and constants are read as numbers and times. */
#ifndef CSVCALC_READ_H
#define CSVCALC_READ_H

#include "csvcalc/machine.h"
#include "table/compose.h"
#include "table/diagnose.h"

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

/*
 * A pipe cannot be looked through again, so this tells table/settle.h the clues in the chunk's rows
 * that no expression has read. A later value in doubt is then settled as it would be in a file.
 */
void tell_unread_clues(struct machine *machine, size_t rows);

#endif
