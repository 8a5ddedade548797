#include "csvcalc/read.h"

#include "csvcalc/functions.h"
#include "sys/tuned.h"
#include "value/scalar.h"

#include <stdlib.h>

/* The reading of one value. */
struct reading {
    const struct value_rules *rules;
    wide epoch;
    struct arena *arena;
    unsigned clues;
};

/* How many decimal places of a second the unit of an epoch has, or -1 if that is not clear. */
static int epoch_places(wide epoch, const struct decimal *number)
{
    wide whole = number->digits;

    if (number->scale && !decimal_at_scale(number, 0, &whole))
        whole = 0;
    for (int places = 0; places <= 9; places += 3) {
        wide least = powers_of_ten[9 + places]; /* the years 2001 to 2033 are taken on trust */
        if (epoch ? epoch == powers_of_ten[TICK_SCALE + places]
                  : whole >= least && whole < 2 * least)
            return places;
    }
    return -1;
}

static enum fault read_epoch_time(struct reading *reading, struct value *value)
{
    struct decimal number = value_decimal(*value);
    int places = epoch_places(reading->epoch, &number);

    if (places < 0)
        return FAULT_NO_TIME;
    if (!reading->epoch)
        reading->clues |= (unsigned)CLUE_EPOCH_SECONDS << places / 3;
    number.scale += places;
    return time_from_seconds(value, number, EPOCH_STYLE + (unsigned)places) ? FAULT_NONE
                                                                            : FAULT_OUT_OF_RANGE;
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

static enum fault read_number(struct reading *reading, struct value *value)
{
    struct decimal number;
    enum fault fault = decimal_parse(&number, &reading->clues, reading->rules, value_text(*value));

    if (!fault)
        *value = number_value(reading->arena, number);
    return fault;
}

static enum fault read_scalar(struct reading *reading, struct value *value,
                              enum conversion conversion)
{
    struct scalar scalar;
    enum fault fault = scalar_parse(&scalar, reading->rules, value_text(*value),
                                    conversion == READ_LOOSELY ? SCALAR_POSSIBLE : SCALAR_EXPECTED);

    if (fault && conversion == READ_LOOSELY) {
        value->kind = fault == FAULT_NOT_TIME ? VALUE_TEXT : VALUE_IN_DOUBT;
        return FAULT_NONE;
    }
    if (fault)
        return fault;
    reading->clues =
        scalar_clues(&scalar, conversion == READ_TIME ? SCALAR_EXPECTED : SCALAR_POSSIBLE);
    *value = scalar.kind == SCALAR_NUMBER
                 ? number_value(reading->arena, decimal_of_number(&scalar.number))
                 : value_of_moment(&scalar.moment);
    return FAULT_NONE;
}

static enum fault read_text(struct reading *reading, struct value *value,
                            enum conversion conversion)
{
    struct text text = value_text(*value);

    if (value_is_missing(reading->rules, text)) {
        *value = empty_value();
        return FAULT_NONE;
    }
    if (read_quickly(reading->rules, text, conversion == READ_TIME ? READ_EITHER : conversion,
                     value, &reading->clues)) {
        if (conversion == READ_TIME)
            reading->clues |= is_number(*value) ? CLUE_NUMERIC_TIME : CLUE_DATED_TIME;
        return FAULT_NONE;
    }
    return conversion == READ_NUMBER ? read_number(reading, value)
                                     : read_scalar(reading, value, conversion);
}

/* The general path, for a value of any kind. */
static enum fault read_any(struct reading *reading, struct value *value, enum conversion conversion)
{
    bool is_text = value->kind == VALUE_TEXT || value->kind == VALUE_IN_DOUBT;
    enum fault fault = is_text ? read_text(reading, value, conversion) : FAULT_NONE;

    if (fault || value->kind == VALUE_EMPTY || conversion == READ_LOOSELY)
        return fault;
    if (conversion == READ_NUMBER)
        return is_number(*value) ? FAULT_NONE : FAULT_NOT_NUMBER;
    if (is_number(*value))
        return conversion == READ_TIME ? read_epoch_time(reading, value) : FAULT_NONE;
    return value->kind == VALUE_TIME ? FAULT_NONE : FAULT_NOT_TIME;
}

enum fault constant_read(struct program *program, struct value *value, bool as_field,
                         enum conversion conversion)
{
    struct value_rules rules = *rules_of(program, NO_COLUMN);

    if (!as_field && !rules.decimal)
        rules.point_may_group = false;
    return read_any(&(struct reading){&rules, program->epoch, &program->arena}, value, conversion);
}

bool constant_is_time(struct program *program, struct text text)
{
    struct scalar scalar;
    enum fault fault = scalar_parse(&scalar, rules_of(program, NO_COLUMN), text, SCALAR_POSSIBLE);

    return scalar.kind != SCALAR_NUMBER && fault != FAULT_NOT_TIME;
}

struct complaint complaint_about_reading(enum fault fault, enum conversion conversion)
{
    struct complaint complaint = complaint_about(fault);

    if (fault == FAULT_NO_TIME)
        return (struct complaint){"is a number in no clear unit of time",
                                  "give --epoch s, ms, us or ns, or --time-format if it is a date"};
    if (fault == FAULT_NOT_TIME && conversion == READ_EITHER)
        complaint.what = "is neither a number nor a time";
    /* The usual remedies for these speak of key flags. */
    if (fault == FAULT_TWO_WAY_DATE)
        complaint.remedy = "give its order with --dates";
    if (fault == FAULT_OTHER_DECIMAL || fault == FAULT_OTHER_DATE_ORDER)
        complaint.remedy = "change that option, or use text(x) if it is text";
    return complaint;
}

static struct value refuse_value(struct machine *machine, row_index row, struct value value,
                                 enum fault fault, enum conversion conversion)
{
    struct complaint complaint = complaint_about_reading(fault, conversion);
    size_t column = column_of(value);
    struct buffer text = {0}, reason = {0};

    value.kind = value.kind == VALUE_IN_DOUBT ? VALUE_TEXT : value.kind;
    value_print(&text, value, '.', NULL);
    buffer_format(&reason, "%s", QUOTED(buffer_text(&text)));
    if (column != NO_COLUMN)
        buffer_format(&reason, " in column %s", table_column_label(machine->table, column).string);
    buffer_format(&reason, " %s", complaint.what);
    value = refuse_row(machine, row, column, fault, buffer_string(&reason), complaint.remedy);
    buffer_free(&text);
    buffer_free(&reason);
    return value;
}

static void tell_settler(const struct machine *machine, size_t column, unsigned clues)
{
    const struct column_settler *settler = &machine->program->layout->settler;

    if (settler->note)
        settler->note(settler->context, column, clues);
}

/* Whether the fault was a doubt, which the column's rules will now read in one way. */
static bool settles(const struct program *program, size_t column, enum fault fault)
{
    const struct column_settler *settler = &program->layout->settler;

    return is_doubt(fault) && column != NO_COLUMN && settler->settle &&
           settler->settle(settler->context, column, fault);
}

struct value value_read(struct machine *machine, row_index row, struct value value,
                        enum conversion conversion)
{
    const struct program *program = machine->program;
    size_t column = column_of(value);
    struct reading reading = {rules_of(program, column), program->epoch, &machine->arena};
    struct value result = value;
    enum fault fault = read_any(&reading, &result, conversion);

    if (UNLIKELY(fault) && settles(program, column, fault)) {
        reading.rules = rules_of(program, column);
        result = value;
        fault = read_any(&reading, &result, conversion);
        /* The value that settled it may never be read, and still be contradicted. */
        reading.clues |= reading.rules->settled;
    }
    if (fault)
        return refuse_value(machine, row, value, fault, conversion);
    if (column != NO_COLUMN && reading.clues & ~machine->columns[column].clues) {
        batch_note_clues(machine->batch, machine->first + row, column, reading.clues);
        tell_settler(machine, column, reading.clues);
    }
    return result;
}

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

DEFINE_TUNED(bool, read_column,
             (struct machine * machine, size_t column, struct rows rows, struct value *out,
              enum conversion conversion),
             (machine, column, rows, out, conversion),
             conversion == READ_NUMBER ? read_fields(machine, column, rows, out, READ_NUMBER)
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
            tell_settler(machine, reader.column, state->told);
        }
        state->most_read = 0;
    }
}
