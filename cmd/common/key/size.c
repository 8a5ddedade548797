#include "key/size.h"

#include "value/decimal.h"

#include <strings.h>

static bool drop_ending(struct text *text, const char *ending)
{
    size_t size = strlen(ending);
    bool found =
        text->size > size && strncasecmp(text->data + text->size - size, ending, size) == 0;

    text->size -= found ? size : 0;
    return found;
}

/* Drops a unit such as K, kB, KiB or bytes, and returns its power of 1024. */
static unsigned drop_unit(struct text *text)
{
    static const char prefixes[] = "kmgtpezy";

    if (!drop_ending(text, "b") && !drop_ending(text, "bytes"))
        drop_ending(text, "byte");
    struct text before = *text;
    drop_ending(&before, "i");
    const char *prefix =
        before.size > 1 ? strchr(prefixes, before.data[before.size - 1] | 0x20) : NULL;
    if (!prefix)
        return 0;
    text->size = before.size - 1;
    return (unsigned)(prefix - prefixes) + 1;
}

static char *put_decimal(char *out, struct decimal value, uint64_t flip)
{
    char digits[DECIMAL_DIGITS + 1], *end = digits + sizeof digits, *at = end;
    wide rest = value.digits < 0 ? -value.digits : value.digits;

    for (; rest > INT64_MAX; rest /= 10)
        *--at = (char)('0' + rest % 10);
    for (uint64_t low = (uint64_t)rest; low; low /= 10)
        *--at = (char)('0' + low % 10);
    struct text text = {at, (size_t)(end - at)};
    struct number number = {text, text.size, .exponent = -value.scale,
                            .negative = value.digits < 0};
    return key_put_number(out, &number, text, false, flip);
}

char *key_encode_size(struct key_encoder *encoder, char *out, struct text value, uint64_t flip)
{
    struct text amount = text_trim(value);
    struct decimal bytes, unit = {(wide)1 << 10 * drop_unit(&amount)};
    unsigned clues = 0;

    encoder->fault = decimal_parse(&bytes, &clues, encoder->rules, amount);
    if (encoder->fault == FAULT_NOT_NUMBER || (!encoder->fault && bytes.symbol))
        encoder->fault = FAULT_NOT_SIZE;
    if (!encoder->fault && (bytes.rounded || !decimal_multiply(&bytes, &unit)))
        encoder->fault = FAULT_OUT_OF_RANGE;
    if (encoder->fault)
        return NULL;
    encoder->clues |= clues;
    return put_decimal(out, bytes, flip);
}
