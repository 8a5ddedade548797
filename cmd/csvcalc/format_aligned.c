/* A table for a terminal. The first rows are held back, to find how wide each column must be. */
#include "csvcalc/characters.h"
#include "csvcalc/format.h"
#include "csvcalc/read.h"

enum { ROWS_MEASURED = 1000, WIDEST_COLUMN = 200, GAP = 2 };
#define MOST_HELD (8 * MIB)

struct measure {
    size_t width;
    bool has_number, has_other; /* a column of numbers is aligned on the right */
};

struct aligned {
    struct buffer held;     /* each cell ends in a tab, and each row then in a line feed */
    struct buffer measures; /* of struct measure, for each column */
    size_t rows;
    bool measured;
};

/* Control characters, and the marks that change the direction of the text after them. */
static bool upsets_terminal(int32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void add_escaped(struct buffer *out, struct text text)
{
    while (text.size) {
        struct character character = first_character(text);
        char byte = text.data[0];
        if (!upsets_terminal(character.code))
            buffer_add(out, (struct text){text.data, character.size});
        else if (byte == '\n' || byte == '\r' || byte == '\t')
            buffer_format(out, "\\%c", byte == '\n' ? 'n' : byte == '\r' ? 'r' : 't');
        else if (character.size == 1)
            buffer_format(out, "\\x%02x", (unsigned char)byte);
        else
            buffer_format(out, "\\u%04x", (unsigned)character.code);
        text = text_from(text, character.size);
    }
}

static struct measure *measure_of(struct aligned *table, size_t column)
{
    while (BUFFER_COUNT(&table->measures, struct measure) <= column)
        *BUFFER_PUSH(&table->measures, struct measure) = (struct measure){0};
    return BUFFER_ITEMS(&table->measures, struct measure) + column;
}

/* rules is NULL for a name. */
static void add_cell(struct aligned *table, size_t column, struct text text,
                     const struct value_rules *rules)
{
    struct measure *measure = measure_of(table, column);
    size_t start = table->held.size;
    struct number number;

    add_escaped(&table->held, text);
    if (!table->measured) {
        size_t width = display_width(text_from(buffer_text(&table->held), start));
        measure->width = clamp_size(width, measure->width, WIDEST_COLUMN);
    }
    if (!table->measured && rules && !value_is_missing(rules, text)) {
        bool is_other = number_parse(&number, rules, text, NUMBER_POSSIBLE) == FAULT_NOT_NUMBER;
        measure->has_other |= is_other;
        measure->has_number |= !is_other;
    }
    buffer_add_byte(&table->held, '\t');
}

/* Writes the first row of the text, and returns the rest. No line ends in spaces of ours. */
static struct text write_row(struct aligned *table, struct text text, struct sink *out)
{
    size_t owed = 0;

    for (size_t column = 0; text.data[0] != '\n'; column++) {
        const struct measure *measure = measure_of(table, column);
        const char *tab = memchr(text.data, '\t', text.size);
        struct text cell = {text.data, (size_t)(tab - text.data)};
        size_t spare = measure->width - min_size(display_width(cell), measure->width);
        size_t before = measure->has_number && !measure->has_other ? spare : 0;
        owed += before;
        if (cell.size) {
            memset(buffer_extend(&out->pending, owed), ' ', owed);
            buffer_add(&out->pending, cell);
            owed = 0;
        }
        owed += spare - before + GAP;
        text = text_from(text, cell.size + 1);
    }
    sink_end_record(out);
    return text_from(text, 1);
}

void aligned_end(const struct target *target, struct sink *out)
{
    struct aligned *table = target->prepared;

    table->measured = true;
    for (struct text text = buffer_text(&table->held); text.size;)
        text = write_row(table, text, out);
    table->held.size = 0;
}

static void add_row(const struct target *target, struct machine *machine, row_index row)
{
    struct aligned *table = target->prepared;
    const struct plan *plan = target->plan;
    const struct value_rules *rules = rules_of(machine->program, NO_COLUMN);
    struct fields fields = batch_fields(machine->batch, machine->first + row, &machine->splitter);
    size_t cell = 0;

    for (; cell < plan_width(plan); cell++) {
        const struct output_column *column = plan_columns(plan) + cell;
        if (column->node)
            print_result(&machine->scratch, machine, column->node,
                         values_of(machine, column->node)[row]);
        add_cell(table, cell,
                 column->node ? buffer_text(&machine->scratch)
                              : field_value(&fields, column->input),
                 rules);
        machine->scratch.size = 0;
    }
    for (size_t i = plan->input_width; i < end_of_extra_fields(target, &fields); i++)
        add_cell(table, cell++, field_value(&fields, i), rules);
    buffer_add_byte(&table->held, '\n');
}

void aligned_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                        struct sink *out)
{
    struct aligned *table = target->prepared;

    for (size_t i = 0; i < rows.count; i++) {
        add_row(target, machine, rows.at[i]);
        if (++table->rows >= ROWS_MEASURED || table->held.size > MOST_HELD || table->measured)
            aligned_end(target, out);
    }
}

void aligned_begin(struct target *target, struct sink *out)
{
    struct aligned *table = target->prepared = allocate(1, sizeof *table);

    (void)out;
    if (target->table->settings->no_header)
        return;
    for (size_t i = 0; i < plan_width(target->plan); i++)
        add_cell(table, i, plan_columns(target->plan)[i].name, NULL);
    buffer_add_byte(&table->held, '\n');
}
