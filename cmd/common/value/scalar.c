#include "value/scalar.h"

/* Like 2024-01-31, 31/01/2024 or 31-Jan-24: not worth trying as a number. */
INLINE bool has_date_separator(struct text text)
{
    unsigned others = ~bytes_between(text.data, '0', '9');
    size_t at = lowest_bit(others);

    return at && at + 1 < text.size && (text.data[at] == '-' || text.data[at] == '/') &&
           (is_digit(text.data[at + 1]) || is_letter(text.data[at + 1]));
}

enum fault scalar_parse(struct scalar *scalar, const struct value_rules *rules, struct text text,
                        enum scalar_context context)
{
    bool expected = context == SCALAR_EXPECTED;

    scalar->kind = SCALAR_TIME;
    if (rules->time_format && moment_parse_format(&scalar->moment, rules, text))
        return FAULT_NONE;
    if (!has_date_separator(text)) {
        enum fault fault = number_parse(&scalar->number, rules, text,
                                        expected ? NUMBER_EXPECTED : NUMBER_POSSIBLE);
        if (fault != FAULT_NOT_NUMBER) {
            scalar->kind = SCALAR_NUMBER;
            return fault;
        }
    }
    return moment_parse(&scalar->moment, rules, text, expected ? MOMENT_EXPECTED : MOMENT_POSSIBLE);
}
