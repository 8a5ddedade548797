#include "key/encode.h"

#include "key/fold.h"

/* Text ends in a 0, so the bytes 0 and 1 become 1 1 and 1 2. */
static char *put_escaped_byte(char *out, char c, uint64_t flip)
{
    if ((unsigned char)c <= 1) {
        *out++ = (char)(1 ^ flip);
        c++;
    }
    *out++ = (char)(c ^ (char)flip);
    return out;
}

char *key_put_escaped(char *out, struct text text, uint64_t flip)
{
    if (!text_has_between(text, 0, 1))
        return key_put_text(out, text, flip);
    for (size_t at = 0; at < text.size; at++)
        out = put_escaped_byte(out, text.data[at], flip);
    *out = (char)flip;
    return out + 1;
}

/* A run of digits sorts where a digit would, by its length and then its digits. */
static char *put_digit_run(char *out, struct text digits, uint64_t flip)
{
    *out++ = (char)('0' ^ flip);
    out = key_put_unsigned(out, min_size(digits.size, 255), 1, flip);
    if (digits.size >= 255)
        out = key_put_unsigned(out, digits.size, 4, flip);
    for (size_t at = 0; at < digits.size; at += 8)
        store_word(out + at, load_word(digits.data + at) ^ flip);
    return out + digits.size;
}

static char *put_natural(char *out, struct text text, uint64_t flip)
{
    bool padded = false;

    for (size_t at = 0; at < text.size;) {
        if (!is_digit(text.data[at])) {
            out = put_escaped_byte(out, text.data[at++], flip);
            continue;
        }
        size_t start = at;
        while (at < text.size && is_digit(text.data[at]))
            at++;
        for (; text.data[start] == '0' && start + 1 < at; start++)
            padded = true;
        out = put_digit_run(out, (struct text){text.data + start, at - start}, flip);
    }
    *out++ = (char)flip;
    return key_put_spelling(out, padded ? SPELLED_OUT : 0, text, flip);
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
        out = key_put_unsigned(out, (uint64_t)(power - INT32_MIN), 4, sign);
    }
    return put_digits(out, number->digits, leading, significant, sign);
}

static char *put_number(char *out, const struct number *number, struct text value, bool spelled,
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

static char *put_text(struct key_encoder *encoder, char *out, const struct key_part *part,
                      struct text value, uint64_t flip)
{
    if (part->folded)
        value = fold_case(&encoder->folded, value);
    *out++ = (char)HEAD_TEXT;
    return part->type == KEY_NATURAL ? put_natural(out, value, flip)
                                     : key_put_text(out, value, flip);
}

/* Like 2024-01-31, 31/01/2024 or 31-Jan-24: not worth trying as a number. */
INLINE bool has_date_separator(struct text value)
{
    unsigned others = ~bytes_between(value.data, '0', '9');
    size_t at = lowest_bit(others);

    return at && at + 1 < value.size && (value.data[at] == '-' || value.data[at] == '/') &&
           (is_digit(value.data[at + 1]) || is_letter(value.data[at + 1]));
}

/* Returns NULL with FAULT_NOT_NUMBER or FAULT_NOT_TIME if the value is neither that part allows. */
static char *put_value(struct key_encoder *encoder, char *out, enum key_type type,
                       struct text value, uint64_t flip)
{
    const struct value_rules *rules = encoder->rules;
    bool spelled = type == KEY_AUTO;
    struct number number;
    struct moment moment;

    if (type == KEY_NUMBER || !rules->time_format || !moment_parse_format(&moment, rules, value)) {
        encoder->fault =
            has_date_separator(value)
                ? FAULT_NOT_NUMBER
                : number_parse(&number, rules, value, spelled ? NUMBER_POSSIBLE : NUMBER_EXPECTED);
        if (!encoder->fault && !(type == KEY_TIME && number.infinite)) {
            encoder->clues |= number.clues | (type == KEY_TIME ? CLUE_NUMERIC_TIME : 0);
            return put_number(out, &number, value, spelled, flip);
        }
        if (type == KEY_NUMBER || encoder->fault > FAULT_NOT_NUMBER)
            return NULL;
        encoder->fault =
            moment_parse(&moment, rules, value, spelled ? MOMENT_POSSIBLE : MOMENT_EXPECTED);
        if (encoder->fault)
            return NULL;
    }
    encoder->clues |= moment.clues | (type == KEY_TIME ? CLUE_DATED_TIME : 0);
    return key_put_moment(out, &moment, value, spelled, flip);
}

char *key_encode_any(struct key_encoder *encoder, char *out, const struct key_part *part,
                     struct text value)
{
    uint64_t flip = -(uint64_t)part->descending;
    bool typed = part->type >= KEY_NUMBER;

    if (value.size == 0 || (typed && value_is_missing(encoder->rules, value))) {
        *out = (char)HEAD_EMPTY;
        return out + 1;
    }
    if (typed || part->type == KEY_AUTO) {
        char *end = put_value(encoder, out, part->type, value, flip);
        if (end || typed || encoder->fault != FAULT_NOT_TIME)
            return end;
    }
    return put_text(encoder, out, part, value, flip);
}

/* A long value is encoded aside, or its buffer would get several times the room it needs. */
bool key_append(struct key_encoder *encoder, struct buffer *key, const struct key_part *part,
                struct text value)
{
    struct buffer *to = value.size > KIB ? &encoder->aside : key;
    char *end =
        key_encode(encoder, buffer_room(to, KEY_GROWTH * value.size + KEY_OVERHEAD), part, value);

    if (!end)
        return false;
    buffer_end_at(to, end);
    if (to != key) {
        buffer_add(key, buffer_text(to));
        buffer_reset(to, MIB);
    }
    return true;
}

void key_encoder_free(struct key_encoder *encoder)
{
    buffer_free(&encoder->folded);
    buffer_free(&encoder->aside);
}
