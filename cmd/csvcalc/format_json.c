/* JSON Lines: an object for each record, with the columns' names as its keys. */
#include "csvcalc/characters.h"
#include "csvcalc/format.h"
#include "csvcalc/functions.h"
#include "csvcalc/read.h"
#include "sys/tuned.h"

#include <stdio.h>
#include <stdlib.h>

/* What any reader that makes a double of a number can hold. */
enum { MOST_DIGITS = 15, MOST_EXPONENT = 290 };

/* The most bytes that one byte of a value becomes (\u0001), and that a value adds (null). */
enum { MOST_GROWTH = 6, MOST_EXTRA = 8 };

struct member {
    struct text opening; /* {"name": or ,"name": */
    size_t input;
    const struct node *node;
};

struct json {
    struct member *members;
    struct arena openings;
};

static size_t skip_digits(struct text text, size_t at)
{
    while (at < text.size && is_digit(text.data[at]))
        at++;
    return at;
}

/* Whether the text from at on is nothing, or an exponent. */
static bool ends_number(struct text text, size_t at)
{
    size_t exponent = 0;

    if (at == text.size || (text.data[at] | 0x20) != 'e')
        return at == text.size;
    at++;
    at += at < text.size && (text.data[at] == '+' || text.data[at] == '-');
    if (at == text.size || skip_digits(text, at) != text.size)
        return false;
    for (; at < text.size && exponent <= MOST_EXPONENT; at++)
        exponent = exponent * 10 + (size_t)(text.data[at] - '0');
    return exponent <= MOST_EXPONENT;
}

/* The general path of is_json_number, for text with no sign. Leading zeros are not counted. */
static bool is_unsigned_number(struct text text)
{
    size_t whole = skip_digits(text, 0), end = whole, first = 0;

    if (whole == 0 || (whole > 1 && text.data[0] == '0'))
        return false;
    if (whole < text.size && text.data[whole] == '.' &&
        (end = skip_digits(text, whole + 1)) == whole + 1)
        return false;
    while (first < end && (text.data[first] == '0' || text.data[first] == '.'))
        first++;
    return end - first - (first < whole && end > whole) <= MOST_DIGITS && ends_number(text, end);
}

INLINE bool is_json_number(struct text text)
{
    text = text_from(text, text.data[0] == '-');
    if (!text.size || !is_digit(text.data[0]))
        return false;
    unsigned others = ~bytes_between(text.data, '0', '9');
    size_t whole = min_size(lowest_bit(others), text.size);
    if (whole < text.size && text.data[whole] != '.' && (text.data[whole] | 0x20) != 'e')
        return false;
    if (text.size > MOST_DIGITS)
        return is_unsigned_number(text);
    others &= (unsigned)low_bits(text.size);
    if (others && ((others & (others - 1)) || text.data[whole] != '.'))
        return text_has_between(text, 'E', 'e') && is_unsigned_number(text);
    return (whole + 1 != text.size) & ((text.data[0] != '0') | (whole == 1));
}

/* Puts the first character of a text, and takes it off. Returns NULL if it is not UTF-8. */
static char *put_special(char *to, struct text *text)
{
    static const char plain[] = "\"\\\b\f\n\r\t", escaped[] = "\"\\bfnrt";
    struct character character = first_character(*text);
    const char *known = character.code > 0 ? strchr(plain, text->data[0]) : NULL;

    if (character.code < 0)
        return NULL;
    if (known) {
        *to++ = '\\';
        *to++ = escaped[known - plain];
    } else if (character.code < ' ') {
        to += snprintf(to, MOST_GROWTH + 1, "\\u%04x", (unsigned)character.code);
    } else {
        memcpy(to, text->data, 4);
        to += character.size;
    }
    *text = text_from(*text, character.size);
    return to;
}

/* These take padded text, and return the end, or NULL if it is not UTF-8. */
INLINE char *put_string(char *to, struct text text)
{
    *to++ = '"';
    for (;;) {
        lanes bytes = *(const lanes *)text.data;
        unsigned special = lane_bits(
            (lanes)(((lanes)(bytes - ' ') >= 0x80 - ' ') | (bytes == '"') | (bytes == '\\')));
        size_t plain = lowest_bit(special | 1U << sizeof(lanes));
        *(lanes *)to = bytes;
        if (plain >= text.size)
            break;
        to += plain;
        text = text_from(text, plain);
        if (UNLIKELY(special)) {
            struct text rest = text; /* so that text can stay in registers */
            if (!(to = put_special(to, &rest)))
                return NULL;
            text = rest;
        }
    }
    to[text.size] = '"';
    return to + text.size + 1;
}

INLINE char *put_value(char *to, struct text text)
{
    if (text.size == 0) {
        memcpy(to, "null", sizeof "null");
        return to + strlen("null");
    }
    return is_json_number(text) ? copy_padded(to, text) : put_string(to, text);
}

INLINE char *open_member(struct buffer *out, struct text opening, size_t value_size)
{
    return copy_padded(buffer_room(out, opening.size + MOST_GROWTH * value_size + MOST_EXTRA),
                       opening);
}

static char *put_computed(struct buffer *out, const struct member *member, struct machine *machine,
                          row_index row)
{
    struct value value = values_of(machine, member->node)[row];
    struct buffer *printed = &machine->scratch;

    value_print(printed, value, '.', machine->program->layout->rules.zone);
    struct text text = buffer_text(printed);
    char *to = open_member(out, member->opening, text.size);
    printed->size = 0;
    if (value.kind == VALUE_TRUTH)
        return copy_padded(to, text);
    return member->node->function->apply == apply_text ? put_string(to, text) : put_value(to, text);
}

static void refuse_encoding(struct machine *machine, row_index row, struct text name)
{
    char *reason = format_string("the value of %s is not UTF-8, which JSON must be", QUOTED(name));

    refuse_row(machine, row, NO_COLUMN, FAULT_OUT_OF_RANGE, reason,
               "give the input's --encoding, such as --encoding WINDOWS-1252");
    free(reason);
}

/* Fields that have no column get their numbers for keys. */
static bool add_extra_fields(struct buffer *out, const struct target *target,
                             struct machine *machine, row_index row)
{
    struct fields fields = batch_fields(machine->batch, machine->first + row, &machine->splitter);

    for (size_t i = target->plan->input_width; i < end_of_extra_fields(target, &fields); i++) {
        struct text text = field_value(&fields, i);
        buffer_format(out, ",\"%zu\":", i + 1);
        char *end = put_value(buffer_room(out, MOST_GROWTH * text.size + MOST_EXTRA), text);
        if (!end) {
            refuse_encoding(machine, row, text_of("a field beyond the last column"));
            return false;
        }
        buffer_end_at(out, end);
    }
    return true;
}

INLINE bool add_object(struct buffer *out, const struct target *target, struct machine *machine,
                       const struct fields *fields, row_index row)
{
    const struct member *members = ((const struct json *)target->prepared)->members;

    for (size_t i = 0, count = plan_width(target->plan); i < count; i++) {
        char *end;
        if (members[i].node) {
            end = put_computed(out, members + i, machine, row);
        } else {
            struct text text = field_value(fields, members[i].input);
            end = put_value(open_member(out, members[i].opening, text.size), text);
        }
        if (UNLIKELY(!end)) {
            struct text opening = members[i].opening;
            refuse_encoding(machine, row, (struct text){opening.data + 2, opening.size - 4});
            return false;
        }
        buffer_end_at(out, end);
    }
    return LIKELY(fields->count <= target->plan->input_width) ||
           add_extra_fields(out, target, machine, row);
}

INLINE bool add_objects(const struct target *target, struct machine *machine, struct rows rows,
                        struct buffer *out)
{
    for (size_t i = 0; i < rows.count; i++) {
        const struct fields fields =
            batch_fields(machine->batch, machine->first + rows.at[i], &machine->splitter);
        size_t start = out->size;
        if (LIKELY(add_object(out, target, machine, &fields, rows.at[i]))) {
            buffer_add(out, text_of("}\n"));
            continue;
        }
        out->size = start;
        if (machine->fatal_row <= rows.at[i])
            break;
    }
    return true;
}

DEFINE_TUNED(bool, write_objects,
             (const struct target *target, struct machine *machine, struct rows rows,
              struct buffer *out),
             (target, machine, rows, out), add_objects(target, machine, rows, out))

void json_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                     struct sink *out)
{
    write_objects(target, machine, rows, &out->pending);
}

/* A column with no name has its number. */
static struct text opening_of(struct json *json, const struct target *target, size_t index)
{
    struct buffer name = {0};

    buffer_add(&name, plan_columns(target->plan)[index].name);
    if (name.size == 0)
        whole_print(&name, index + 1);
    char *start = arena_take(&json->openings, MOST_GROWTH * name.size + MOST_EXTRA);
    char *end = put_string(start + 1, buffer_text(&name));
    if (!end)
        die("%s: the name %s is not UTF-8, which JSON must be; give the input's --encoding, such "
            "as "
            "--encoding WINDOWS-1252",
            target->table->first_name, QUOTED(buffer_text(&name)));
    buffer_free(&name);
    *start = index ? ',' : '{';
    *end++ = ':';
    return (struct text){start, (size_t)(end - start)};
}

static int compare_keys_of(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return value_compare(text_value(text_from(a->opening, 1)),
                         text_value(text_from(b->opening, 1)));
}

/* Readers of JSON keep only one of the values with the same key. */
static void refuse_repeated_keys(const struct target *target, const struct member *members)
{
    size_t count = plan_width(target->plan);
    struct member *sorted =
        memcpy(allocate(count, sizeof *sorted), members, count * sizeof *sorted);

    qsort(sorted, count, sizeof *sorted, compare_keys_of);
    for (size_t i = 1; i < count; i++)
        if (compare_keys_of(sorted + i - 1, sorted + i) == 0)
            die("%s: several columns are called %s, but JSON needs distinct keys; --rename one by "
                "its number",
                target->table->first_name,
                QUOTED(((struct text){sorted[i].opening.data + 2, sorted[i].opening.size - 4})));
    free(sorted);
}

void json_begin(struct target *target, struct sink *out)
{
    struct json *json = target->prepared = allocate(1, sizeof *json);

    (void)out;
    json->members = allocate(plan_width(target->plan), sizeof *json->members);
    for (size_t i = 0; i < plan_width(target->plan); i++) {
        const struct output_column *column = plan_columns(target->plan) + i;
        json->members[i] =
            (struct member){opening_of(json, target, i), column->input, column->node};
    }
    refuse_repeated_keys(target, json->members);
}
