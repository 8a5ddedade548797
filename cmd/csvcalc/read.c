#include "csvcalc/read.h"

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

    if (!epoch)
        return !number->scale || decimal_at_scale(number, 0, &whole) ? epoch_places_of(whole) : -1;
    for (int places = 0; places <= 9; places += 3)
        if (epoch == powers_of_ten[TICK_SCALE + places])
            return places;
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

struct value value_read(struct machine *machine, row_index row, struct value value,
                        enum conversion conversion)
{
    const struct program *program = machine->program;
    size_t column = column_of(value);
    struct reading reading = {rules_of(program, column), program->epoch, &machine->arena};
    struct value result = value;
    enum fault fault = read_any(&reading, &result, conversion);

    if (UNLIKELY(fault) && column != NO_COLUMN && layout_settle(program->layout, column, fault)) {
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
        layout_note_clues(machine->program->layout, column, reading.clues);
    }
    return result;
}
