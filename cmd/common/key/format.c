#include "key/format.h"

char *key_put_escaped(char *out, struct text text, uint64_t flip)
{
    if (!text_has_between(text, 0, 1))
        return key_put_text(out, text, flip);
    for (size_t at = 0; at < text.size; at++)
        out = key_put_escaped_byte(out, text.data[at], flip);
    *out = (char)flip;
    return out + 1;
}

/* Counts the zeros before the first other digit and after the last. All zeros count as leading. */
static void count_zeros(struct text digits, size_t *leading, size_t *trailing)
{
    size_t first = 0, end = digits.size;

    for (*leading = 0; first < end && (unsigned char)(digits.data[first] - '1') > 8; first++)
        *leading += digits.data[first] == '0';
    for (*trailing = 0; end > first && (unsigned char)(digits.data[end - 1] - '1') > 8; end--)
        *trailing += digits.data[end - 1] == '0';
}

/* Writes count digits after the first skip, as four bits of digit + 1 each, then four of 0. */
static char *put_digits(char *out, struct text digits, size_t skip, size_t count, uint64_t flip)
{
    const char *at = digits.data, *end = at + digits.size;
    unsigned pair = 0;

    for (; skip; at++)
        skip -= is_digit(*at);
    for (size_t i = 0; i < count; i++) {
        while (at < end && !is_digit(*at))
            at++;
        pair = pair << 4 | (at < end ? (unsigned)(*at++ - '0') + 1 : 1);
        out[i / 2] = (char)(pair ^ flip);
    }
    out[count / 2] = (char)((count % 2 ? pair << 4 : 0) ^ flip);
    return out + count / 2 + 1;
}

/* sign is all ones if larger magnitudes are to come first, or else 0. */
static char *put_magnitude(char *out, const struct number *number, size_t leading,
                           size_t significant, uint64_t sign)
{
    int64_t power = (int64_t)number->whole - (int64_t)leading + number->exponent;
    int64_t head = HEAD_UNDER_ONE + power;

    if (head > HEAD_TINY && head < HEAD_HUGE) {
        *out++ = key_number_head((unsigned)head, sign);
        /* Whole numbers of one length get keys of one length, which keeps later columns aligned. */
        significant = max_size(significant, power > 0 ? (size_t)power : 0);
    } else {
        *out++ = key_number_head(power < 0 ? HEAD_TINY : HEAD_HUGE, sign);
        out = key_put_unsigned(out, (uint64_t)(power - INT32_MIN), POWER_BYTES, sign);
    }
    return put_digits(out, number->digits, leading, significant, sign);
}

char *key_put_number(char *out, const struct number *number, struct text value, bool spelled,
                     uint64_t flip)
{
    uint64_t sign = flip ^ -(uint64_t)number->negative;
    size_t leading, trailing;

    count_zeros(number->digits, &leading, &trailing);
    size_t significant = number->whole + number->fraction - leading - trailing;
    if (significant)
        out = put_magnitude(out, number, leading, significant, sign);
    else
        *out++ = key_number_head(number->infinite ? HEAD_INFINITE : HEAD_ZERO, sign);
    if (!spelled)
        return out;

    unsigned spelling = SPELLED_OUT;
    if (number->bare && (significant || !number->negative))
        spelling = key_number_spelling(number->mark, min_size(leading, number->whole - 1),
                                       significant ? min_size(trailing, number->fraction)
                                                   : number->fraction);
    return key_put_spelling(out, spelling, value, flip);
}
