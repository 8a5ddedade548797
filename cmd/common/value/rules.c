#include "value/rules.h"

#include <strings.h>

bool value_is_missing_word(const struct value_rules *rules, struct text text)
{
    text = text_trim(text);
    if (text.size == 0)
        return true;
    for (const char *rest = rules->missing; *rest; rest += *rest == ',') {
        struct text word = {rest, strcspn(rest, ",")};
        rest += word.size;
        word = text_trim(word);
        if (word.size == text.size && strncasecmp(word.data, text.data, text.size) == 0)
            return true;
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
        bool wide = end - c >= 3 && c[0] == 0xef && c[1] == 0xbc && c[2] >= 0x8b && c[2] <= 0x9a;
        c += wide ? 2 : 0;
        copy[size] = (char)(wide ? *c - 0x60 : *c);
        has_digit |= wide && is_digit(copy[size]);
        size++;
    }
    return (struct text){copy, has_digit && c == end ? size : 0};
}
