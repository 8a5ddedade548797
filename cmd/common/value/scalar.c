#include "value/scalar.h"

/* What the first byte after the leading digits suggests, which saves trying the others first. */
enum shape { MAYBE_NUMBER, LIKE_DATE, LIKE_CLOCK };

INLINE enum shape shape_of(struct text text)
{
    size_t at = lowest_bit(~bytes_between(text.data, '0', '9'));

    if (at + 1 >= text.size)
        return MAYBE_NUMBER;
    char mark = text.data[at], after = text.data[at + 1];
    if (at == 0)
        return mark == '[' || calendar_name_at(text.data) ? LIKE_DATE : MAYBE_NUMBER;
    if (mark == ':')
        return LIKE_CLOCK;
    return (mark == '-' || mark == '/') && (is_digit(after) || is_letter(after)) ? LIKE_DATE
                                                                                 : MAYBE_NUMBER;
}

/* 9 AM is a time of day, though it looks like a number with a unit. */
INLINE bool ends_like_clock(struct text text)
{
    char last = text.data[text.size - 1];
    return (last | 0x20) == 'm' || last == '.' || last == ' ';
}

enum fault scalar_parse(struct scalar *scalar, const struct value_rules *rules, struct text text,
                        enum scalar_context context)
{
    bool expected = context == SCALAR_EXPECTED;
    enum shape shape = shape_of(text);
    enum fault fault;

    scalar->kind = SCALAR_TIME;
    if (rules->time_format &&
        (fault = moment_parse_format(&scalar->moment, rules, text)) != FAULT_NOT_TIME)
        return fault;
    if (shape == MAYBE_NUMBER) {
        fault = number_parse(&scalar->number, rules, text,
                             expected ? NUMBER_EXPECTED : NUMBER_POSSIBLE);
        if (fault != FAULT_NOT_NUMBER) {
            bool is_clock = ends_like_clock(text) && clock_parse(&scalar->moment, text);
            scalar->kind = is_clock ? SCALAR_CLOCK : SCALAR_NUMBER;
            return fault;
        }
    }
    if (shape != LIKE_CLOCK) {
        fault = moment_parse(&scalar->moment, rules, text,
                             expected ? MOMENT_EXPECTED : MOMENT_POSSIBLE);
        if (fault != FAULT_NOT_TIME || shape == LIKE_DATE)
            return fault;
    }
    scalar->kind = SCALAR_CLOCK;
    return clock_parse(&scalar->moment, text) ? FAULT_NONE : FAULT_NOT_TIME;
}
