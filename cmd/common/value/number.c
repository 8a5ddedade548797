#include "value/number.h"

#include <strings.h>

#define UNICODE_MINUS "\xe2\x88\x92"

enum { EURO_SIGN = 0x20ac };

/* How separators divide a run of digits. */
struct groups {
    size_t separators;
    size_t digits;
    size_t first, last; /* digits before the first separator, and after the last */
    size_t before_last; /* digits between the last two separators */
    char separator;     /* the first one; any kind of space is ' ' */
    char final;
    bool regular;     /* all but the last separator are alike, with thousands or lakhs between */
    bool like_octets; /* every group could be part of an IPv4 address */
};

INLINE bool take(struct text *text, const char *prefix)
{
    size_t size = strlen(prefix);

    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = text_from(*text, size);
    return true;
}

/* Spreadsheets write no-break and thin spaces; the lone byte is Latin-1's. */
INLINE bool take_space(struct text *text)
{
    if (text->size == 0 || (signed char)text->data[0] > ' ')
        return false;
    return take(text, " ") || take(text, "\xc2\xa0") || take(text, "\xe2\x80\xaf") ||
           take(text, "\xe2\x80\x89") || take(text, "\xa0");
}

static void skip_spaces(struct text *text)
{
    while (take_space(text))
        continue;
}

/* $, the signs of Latin-1 and Windows-1252, and Unicode's Currency Symbols. */
static bool take_currency(struct text *text, struct number *number)
{
    const unsigned char *c = (const unsigned char *)text->data;
    size_t size = 1;

    if (text->size >= 1 && (c[0] == '$' || (c[0] >= 0xa2 && c[0] <= 0xa5)))
        number->symbol = c[0];
    else if (text->size >= 1 && c[0] == 0x80)
        number->symbol = EURO_SIGN;
    else if (text->size >= 2 && c[0] == 0xc2 && c[1] >= 0xa2 && c[1] <= 0xa5)
        number->symbol = c[1], size = 2;
    else if (text->size >= 3 && c[0] == 0xe2 && c[1] == 0x82 && c[2] >= 0xa0)
        number->symbol = (uint16_t)(0x2080 + (c[2] & 0x3f)), size = 3;
    else
        return false;
    *text = text_from(*text, size);
    return true;
}

static bool take_sign(struct text *text, struct number *number)
{
    if (take(text, "-") || take(text, UNICODE_MINUS)) {
        number->negative = true;
        return true;
    }
    return take(text, "+");
}

static size_t take_digits(struct text *text)
{
    size_t count = 0;

    while (count < text->size && is_digit(text->data[count]))
        count++;
    *text = text_from(*text, count);
    return count;
}

/* Only a decimal mark may lack a digit on one side, and nothing follows it but digits. */
static char take_separator(struct text *text, const struct groups *groups)
{
    struct text rest = *text;

    if (groups->separators && (groups->last == 0 || groups->final != groups->separator))
        return 0;
    if (take(text, ".") || take(text, ","))
        return rest.data[0];
    char separator = take_space(&rest)                                 ? ' '
                     : take(&rest, "'") || take(&rest, "\xe2\x80\x99") ? '\''
                                                                       : 0;
    if (!separator || groups->last == 0 || rest.size == 0 || !is_digit(rest.data[0]))
        return 0;
    *text = rest;
    return separator;
}

static bool is_octet(const char *digits, size_t count)
{
    return count == 1 || (digits[0] != '0' && (count == 2 || memcmp(digits, "256", 3) < 0));
}

static struct groups take_groups(struct text *text)
{
    struct groups groups = {.regular = true, .like_octets = true};

    for (;;) {
        const char *start = text->data;
        groups.before_last = groups.last;
        groups.last = take_digits(text);
        groups.digits += groups.last;
        groups.like_octets &= groups.last - 1 < 3 && is_octet(start, groups.last);
        char separator = take_separator(text, &groups);
        if (groups.separators == 0) {
            groups.first = groups.last;
            groups.separator = separator;
        }
        if (!separator)
            return groups;
        if (groups.separators++)
            groups.regular &= groups.last == 3 || (groups.last == 2 && groups.separator == ',');
        groups.final = separator;
    }
}

static void take_exponent(struct text *text, struct number *number, size_t most_digits)
{
    struct text rest = *text;

    if (!take(&rest, "e") && !take(&rest, "E"))
        return;
    bool negative = take(&rest, "-");
    if (!negative)
        take(&rest, "+");
    const char *digit = rest.data;
    if (take_digits(&rest) - 1 >= most_digits)
        return;
    for (; digit < rest.data; digit++)
        number->exponent = number->exponent * 10 + (*digit - '0');
    number->exponent *= negative ? -1 : 1;
    *text = rest;
}

static bool is_unit(struct text text)
{
    return text.size && (is_letter(text.data[0]) || (unsigned char)text.data[0] >= 0x80) &&
           !memchr(text.data, ' ', text.size);
}

static bool take_suffix(struct text text, struct number *number, enum number_context context)
{
    if (text.size == 0)
        return true;
    bool spaced = take_space(&text);
    skip_spaces(&text);
    if (spaced && context == NUMBER_POSSIBLE && is_unit(text))
        return true;
    if (!number->symbol && take(&text, "%"))
        number->symbol = '%';
    else if (!number->symbol)
        take_currency(&text, number);
    return text.size == 0;
}

/* Decides which separator, if any, is the decimal mark. */
static enum fault read_marks(struct number *number, const struct value_rules *rules,
                             const struct groups *groups, bool has_exponent)
{
    bool leads_groups = groups->first - 1 < 3 && number->digits.data[0] != '0';
    bool is_mark = clue_of_mark(groups->final) != 0, grouped = groups->separators > 1;

    if (groups->separators == 1 && is_mark) {
        grouped = leads_groups && groups->last == 3 && !has_exponent &&
                  mark_may_group(rules, groups->final);
        if (grouped && !rules->decimal) {
            if (!clues_settle(rules->settled, FAULT_TWO_WAY_NUMBER))
                return FAULT_TWO_WAY_NUMBER;
            grouped = !(rules->settled & clue_of_mark(groups->final));
        }
        is_mark = !grouped;
    } else if (groups->separators) {
        grouped = true;
        if (groups->final != groups->separator && !is_mark)
            return FAULT_NOT_NUMBER;
        is_mark = groups->final != groups->separator;
    }
    if (grouped &&
        (!leads_groups || !groups->regular || (is_mark ? groups->before_last : groups->last) != 3))
        return FAULT_NOT_NUMBER;

    number->mark = is_mark ? groups->final : 0;
    number->fraction = is_mark ? groups->last : 0;
    number->whole = groups->digits - number->fraction;
    number->clues = clue_of_mark(number->mark);
    if (grouped && clue_of_mark(groups->separator))
        number->clues = clue_of_mark(groups->separator) ^ CLUES_OF_MARK;
    number->bare &= !grouped && number->whole && (number->fraction || !is_mark);
    if (rules->decimal && (number->clues & ~clue_of_mark(rules->decimal)))
        return FAULT_OTHER_DECIMAL;
    return FAULT_NONE;
}

static bool is_infinity(struct text text)
{
    return (text.size == 3 || text.size == 8) && strncasecmp(text.data, "infinity", text.size) == 0;
}

/* Takes the sign and the currency sign, in either order. True if a space followed the sign. */
static bool take_prefix(struct text *text, struct number *number)
{
    if (text->size == 0 || is_digit(text->data[0]))
        return false;
    bool has_sign = true, apart = false;
    if (take_currency(text, number))
        skip_spaces(text);
    if (text->size > 2 && text->data[text->size - 1] == ')' && take(text, "(")) {
        text->size--; /* an accountant's negative */
        number->negative = true;
    } else if ((has_sign = take_sign(text, number)) && (apart = take_space(text))) {
        skip_spaces(text);
    }
    if (!number->symbol && has_sign && take_currency(text, number))
        skip_spaces(text);
    return apart;
}

static enum fault read_number(struct number *number, const struct value_rules *rules,
                              struct text text, enum number_context context)
{
    struct text rest = text_trim(text);

    memset(number, 0, offsetof(struct number, narrowed));
    bool sign_apart = take_prefix(&rest, number);
    if (context == NUMBER_EXPECTED && is_infinity(rest)) {
        number->infinite = true;
        return FAULT_NONE;
    }
    number->digits.data = rest.data;
    struct groups groups = take_groups(&rest);
    number->digits.size = (size_t)(rest.data - number->digits.data);
    size_t before_exponent = rest.size;
    take_exponent(&rest, number, context == NUMBER_EXPECTED ? 9 : 3);
    bool has_exponent = rest.size != before_exponent;
    /* Ledgers write 12.50- and - 12.50, with no word: "1- Preface" and "- 2 eggs" are text. */
    bool minus_last = !number->negative && take(&rest, "-");
    number->negative |= minus_last;
    if (groups.digits == 0 || (minus_last && memchr(text.data, '+', text.size)) ||
        !take_suffix(rest, number, minus_last || sign_apart ? NUMBER_EXPECTED : context))
        return FAULT_NOT_NUMBER;

    number->bare = number->digits.size + (text.data[0] == '-') == text.size;
    if (context == NUMBER_POSSIBLE && groups.separators == 3 && groups.separator == '.' &&
        groups.final == '.' && groups.like_octets && number->bare)
        return FAULT_NOT_NUMBER;
    return read_marks(number, rules, &groups, has_exponent);
}

enum fault number_parse(struct number *number, const struct value_rules *rules, struct text text,
                        enum number_context context)
{
    enum fault fault = read_number(number, rules, text, context);

    if (fault != FAULT_NOT_NUMBER || !(text = value_narrowed(number->narrowed, text)).size)
        return fault;
    fault = read_number(number, rules, text, context);
    number->bare = false;
    return fault;
}

struct symbol_name symbol_name(uint16_t symbol)
{
    char last = (char)(0x80 | (symbol & 0x3f));

    if (symbol < 0x80)
        return (struct symbol_name){{(char)symbol}};
    return symbol < 0x100 ? (struct symbol_name){{'\xc2', last}}
                          : (struct symbol_name){{'\xe2', '\x82', last}};
}
