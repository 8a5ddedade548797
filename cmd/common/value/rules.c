#include "value/rules.h"

#include "value/decimal.h"
#include "value/list.h"

#include <strings.h>

void value_rules_set_missing(struct value_rules *rules, struct buffer *storage, const char *list)
{
    struct buffer value = {0};

    storage->size = 0;
    for (struct text rest = text_of(list); rest.size;) {
        rest = text_from(rest, min_size(list_first(rest, &value).size + 1, rest.size));
        struct text word = text_trim(buffer_text(&value));
        buffer_add(storage, word);
        if (word.size)
            buffer_add_byte(storage, '\0');
    }
    buffer_free(&value);
    rules->missing = buffer_string(storage);
    rules->numbers_may_be_missing = strpbrk(list, "0123456789") != NULL;
}

/* Takes the next digit other than 0, or returns 0 at the end of the digits. */
static char take_significant(struct text *text)
{
    for (; text->size && (text->data[0] | 0x20) != 'e'; *text = text_from(*text, 1)) {
        char c = text->data[0];
        if (c >= '1' && c <= '9') {
            *text = text_from(*text, 1);
            return c;
        }
    }
    return 0;
}

/* A cheap test that nearly all unequal numbers fail. */
static bool have_same_digits(struct text a, struct text b)
{
    for (char digit; (digit = take_significant(&a));)
        if (digit != take_significant(&b))
            return false;
    return !take_significant(&b);
}

static bool is_same_number(const struct value_rules *rules, struct text word, struct text text)
{
    struct decimal listed, value;
    unsigned clues;

    return have_same_digits(word, text) && decimal_from_string(&listed, word) &&
           !decimal_parse_any(&value, &clues, rules, text) && !listed.rounded && !value.rounded &&
           decimal_compare(&listed, &value) == 0;
}

bool value_is_missing_word(const struct value_rules *rules, struct text text)
{
    text = text_trim(text);
    if (text.size == 0)
        return true;
    for (const char *word = rules->missing; *word;) {
        size_t size = strlen(word);
        if (size == text.size && strncasecmp(word, text.data, size) == 0)
            return true;
        if (rules->numbers_may_be_missing && is_same_number(rules, (struct text){word, size}, text))
            return true;
        word += size + 1;
    }
    return false;
}

struct text value_narrowed(char copy[NARROWED_SIZE], struct text text)
{
    const unsigned char *c = (const unsigned char *)text.data, *end = c + text.size;
    size_t size = 0;
    bool has_digit = false;

    if (!memchr(text.data, 0xef, text.size))
        return (struct text){copy, 0};
    for (; c < end && size < NARROWED_SIZE; c++) {
        /* U+FF0B to U+FF1A are + , - . / 0 to 9 and :, as in ASCII. */
        bool is_wide = end - c >= 3 && c[0] == 0xef && c[1] == 0xbc && c[2] >= 0x8b && c[2] <= 0x9a;
        c += is_wide ? 2 : 0;
        copy[size] = (char)(is_wide ? *c - 0x60 : *c);
        has_digit |= is_wide && is_digit(copy[size]);
        size++;
    }
    return (struct text){copy, has_digit && c == end ? size : 0};
}
