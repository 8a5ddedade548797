#include "sys/utf8.h"

#include <utf8proc.h>

bool is_utf8(struct text text)
{
    for (size_t at = 0; at < text.size;) {
        unsigned high = bytes_between(text.data + at, 0x80, 0xff);
        at += high ? lowest_bit(high) : 16;
        if (!high || at >= text.size)
            continue;
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data + at,
                                                 (utf8proc_ssize_t)(text.size - at), &character);
        if (size < 0)
            return false;
        at += (size_t)size;
    }
    return true;
}
