#include "key/natural.h"

#include "key/format.h"
#include "key/walk.h"

/* A run's length is one byte. If that is LONG_RUN, the true length follows in four more. */
enum { LONG_RUN = 255 };

/* A run of digits sorts where a digit would, by its length and then its digits. */
static char *put_digit_run(char *out, struct text digits, uint64_t flip)
{
    *out++ = (char)('0' ^ flip);
    out = key_put_unsigned(out, min_size(digits.size, LONG_RUN), 1, flip);
    if (digits.size >= LONG_RUN)
        out = key_put_unsigned(out, digits.size, 4, flip);
    for (size_t at = 0; at < digits.size; at += 8)
        store_word(out + at, load_word(digits.data + at) ^ flip);
    return out + digits.size;
}

/* Leading zeros only break ties, so text that has some is spelled out after its value. */
char *key_encode_natural(struct key_encoder *encoder, char *out, struct text text, uint64_t flip)
{
    bool leading_zero = false;

    (void)encoder;
    *out++ = (char)HEAD_TEXT;
    for (size_t at = 0; at < text.size;) {
        if (!is_digit(text.data[at])) {
            out = key_put_escaped_byte(out, text.data[at++], flip);
            continue;
        }
        size_t start = at;
        while (at < text.size && is_digit(text.data[at]))
            at++;
        for (; text.data[start] == '0' && start + 1 < at; start++)
            leading_zero = true;
        out = put_digit_run(out, (struct text){text.data + start, at - start}, flip);
    }
    *out++ = (char)flip;
    return key_put_spelling(out, leading_zero ? SPELLED_OUT : 0, text, flip);
}

const unsigned char *key_skip_natural(const unsigned char *key, unsigned char flip,
                                      const unsigned char **spelling)
{
    const unsigned char *at = key + 1;

    while (*at != flip) {
        if ((*at++ ^ flip) != '0')
            continue;
        size_t size = *at++ ^ flip;
        if (size == LONG_RUN) {
            size = (big_endian(load_word((const char *)at)) ^ flip * EVERY_BYTE) >> 32;
            at += 4;
        }
        at += size;
    }
    *spelling = at + 1;
    return key_skip_spelling(*spelling, flip);
}
