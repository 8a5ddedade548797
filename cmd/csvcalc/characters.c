#include "csvcalc/characters.h"

#include <utf8proc.h>

struct character first_character(struct text text)
{
    int32_t code = (unsigned char)text.data[0];

    if (code < 0x80)
        return (struct character){code, 1};
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);
    return size > 0 ? (struct character){code, (size_t)size} : (struct character){-1, 1};
}

size_t count_characters(struct text text)
{
    size_t count = 0;

    if (!text_has_between(text, 0x80, 0xff))
        return text.size;
    for (; text.size; count++)
        text = text_from(text, first_character(text).size);
    return count;
}

struct text skip_characters(struct text text, uint64_t count)
{
    struct text bytes = {text.data, count < text.size ? count : text.size};

    if (!text_has_between(bytes, 0x80, 0xff))
        return text_from(text, bytes.size);
    for (; text.size && count; count--)
        text = text_from(text, first_character(text).size);
    return text;
}

size_t display_width(struct text text)
{
    size_t width = 0;

    while (text.size) {
        struct character character = first_character(text);
        width += character.code < 0x80 ? 1 : (size_t)utf8proc_charwidth(character.code);
        text = text_from(text, character.size);
    }
    return width;
}
