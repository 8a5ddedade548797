#include "key/fold.h"

#include <utf8proc.h>

/* Folds the character that text begins with, and moves past it. */
static char *fold_character(char *out, struct text *text)
{
    utf8proc_int32_t point, folded[4];
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text->data,
                                             (utf8proc_ssize_t)min_size(text->size, 4), &point);

    if (size < 1) {
        *out++ = text->data[0];
        *text = text_from(*text, 1);
        return out;
    }
    utf8proc_ssize_t count = utf8proc_decompose_char(point, folded, 4, UTF8PROC_CASEFOLD, NULL);
    for (utf8proc_ssize_t i = 0; i < count; i++)
        out += utf8proc_encode_char(folded[i], (utf8proc_uint8_t *)out);
    *text = text_from(*text, (size_t)size);
    return out;
}

struct text fold_case(struct buffer *scratch, struct text text)
{
    scratch->size = 0;
    char *out = buffer_room(scratch, FOLD_GROWTH * text.size);

    while (text.size) {
        char sixteen[16] = {0};
        memcpy(sixteen, text.data, sizeof sixteen);
        size_t ascii = min_size(lowest_bit(~bytes_between(sixteen, 0, 0x7f)), text.size);
        for (size_t i = 0; i < sizeof sixteen; i++)
            sixteen[i] = (char)(sixteen[i] | ((unsigned char)(sixteen[i] - 'A') < 26 ? 0x20 : 0));
        memcpy(out, sixteen, sizeof sixteen);
        out += ascii;
        text = text_from(text, ascii);
        if (ascii < sizeof sixteen && text.size)
            out = fold_character(out, &text);
    }
    buffer_end_at(scratch, out);
    return buffer_text(scratch);
}
