#include "csvcalc/read_column.h"

#include "csvcalc/functions.h"
#include "csvcalc/read.h"
#include "sys/tuned.h"
#include "value/tiny_numbers.h"

enum { TINY_PAUSE = 15 }; /* after most of its rows were not tiny numbers */

/* The batch is a copy, whose members the compiler can keep in registers. */
INLINE struct value field_of(struct machine *machine, const struct batch *batch, size_t index,
                             size_t column)
{
    struct fields fields = batch_fields(batch, index, &machine->splitter);
    struct text text = field_raw(&fields, column);

    if (fields.quoted && UNLIKELY(!field_unquote(&text)))
        text = arena_copy(&machine->arena, field_decode_irregular(fields.splitter, text));
    struct value value = text_value(text);
    value.detail = (column + 1) & DETAIL_MASK;
    return value;
}

void run_column(struct machine *machine, const struct node *node, struct rows rows,
                struct value *out)
{
    const struct batch batch = *machine->batch;
    const size_t first = machine->first, column = node->column;

    for (size_t i = 0; i < rows.count; i++)
        out[rows.at[i]] = field_of(machine, &batch, first + rows.at[i], column);
}

INLINE bool read_fields(struct machine *machine, size_t column, struct rows rows, struct value *out,
                        enum conversion conversion)
{
    const struct batch batch = *machine->batch;
    const struct value_rules rules = *rules_of(machine->program, column);
    const unsigned news = ~machine->columns[column].clues;
    const size_t first = machine->first;

    for (size_t i = 0; i < rows.count; i++) {
        row_index row = rows.at[i];
        struct value field = field_of(machine, &batch, first + row, column);
        unsigned clues = 0;
        if (UNLIKELY(!read_quickly(&rules, value_text(field), conversion, out + row, &clues) ||
                     clues & news))
            out[row] = value_read(machine, row, field, conversion);
    }
    return true;
}

/* Reads the tiny numbers among the rows, and selects the others. */
INLINE void read_tiny(struct machine *machine, size_t column, struct rows rows, struct value *out,
                      struct selection *others)
{
    const struct batch batch = *machine->batch;
    const struct number_style style =
        number_style_of(rules_of(machine->program, column), machine->columns[column].clues);
    const size_t first = machine->first;
    struct tiny_numbers numbers;
    size_t declined = 0;

    for (size_t count; (count = min_size(rows.count, TINY_NUMBERS));
         rows.at += count, rows.count -= count) {
        for (size_t i = 0; i < count; i++) {
            struct fields fields = batch_fields(&batch, first + rows.at[i], &machine->splitter);
            tiny_numbers_set(&numbers, i, field_raw(&fields, column));
        }
        tiny_numbers_read(&numbers, count, style);
        for (size_t i = 0; i < count; i++) {
            out[rows.at[i]] = short_value(numbers.digits[i], (int32_t)numbers.scales[i]);
            others->at[declined] = rows.at[i];
            declined += numbers.scales[i] == DECLINED;
        }
    }
    others->count = declined;
}

INLINE bool read_numbers(struct machine *machine, size_t column, struct rows rows,
                         struct value *out)
{
    struct column_state *state = &machine->columns[column];
    struct selection others;

    if (state->tiny_pause || rules_of(machine->program, column)->numbers_may_be_missing) {
        state->tiny_pause -= state->tiny_pause > 0;
    } else {
        read_tiny(machine, column, rows, out, &others);
        state->tiny_pause = others.count > rows.count / 2 ? TINY_PAUSE : 0;
        rows = rows_of(&others);
    }
    return read_fields(machine, column, rows, out, READ_NUMBER);
}

DEFINE_TUNED(bool, read_column,
             (struct machine * machine, size_t column, struct rows rows, struct value *out,
              enum conversion conversion),
             (machine, column, rows, out, conversion),
             conversion == READ_NUMBER ? read_numbers(machine, column, rows, out)
                                       : read_fields(machine, column, rows, out, conversion))

static struct value as_text(struct machine *machine, const struct node *node, struct value value)
{
    if (value.kind == VALUE_TEXT)
        return value;
    print_result(&machine->scratch, machine, node, value);
    return scratch_value(machine);
}

void run_conversion(struct machine *machine, const struct node *node, struct rows rows,
                    struct value *out)
{
    const struct node *source = node->arguments[0];

    if (source->function == &column_function) {
        read_column(machine, source->column, rows, out, node->conversion);
        machine->columns[source->column].most_read =
            max_size(machine->columns[source->column].most_read, rows.count);
        return;
    }
    const struct value *values = evaluate(machine, source, rows);
    for (size_t i = 0; i < rows.count; i++) {
        row_index row = rows.at[i];
        out[row] = node->conversion == TO_TEXT
                       ? as_text(machine, source, values[row])
                       : value_read(machine, row, values[row], node->conversion);
    }
}

static unsigned clues_in_column(struct machine *machine, size_t column, size_t rows, bool has_times)
{
    const struct value_rules *rules = &machine->program->layout->rules;
    unsigned found = 0;

    for (size_t row = 0; row < rows; row++) {
        struct value field = field_of(machine, machine->batch, machine->first + row, column), value;
        unsigned clues = 0;
        if (!read_quickly(rules, value_text(field), READ_EITHER, &value, &clues))
            clues = value_clues(rules, value_text(field), FAULT_TWO_WAY_NUMBER) |
                    (has_times ? value_clues(rules, value_text(field), FAULT_TWO_WAY_DATE) : 0);
        found |= clues;
    }
    return found;
}

void tell_unread_clues(struct machine *machine, size_t rows)
{
    const struct buffer *readers = &machine->program->readers;

    for (size_t i = 0; i < BUFFER_COUNT(readers, struct reader_of_column); i++) {
        struct reader_of_column reader = BUFFER_ITEMS(readers, struct reader_of_column)[i];
        struct column_state *state = machine->columns + reader.column;
        unsigned known = state->clues | state->told;
        if (state->most_read < rows && !(known & CLUES_OF_MARK) &&
            !clues_settle(known, FAULT_TWO_WAY_DATE)) {
            state->told |= clues_in_column(machine, reader.column, rows, reader.may_be_time);
            layout_note_clues(machine->program->layout, reader.column, state->told);
        }
        state->most_read = 0;
    }
}
