#include "key/encode.h"

#include "value/scalar.h"

#include <assert.h>

char *key_encode_text(struct key_encoder *encoder, char *out, struct text value, uint64_t flip)
{
    (void)encoder;
    return key_put_plain_text(out, value, flip);
}

char *key_encode_number(struct key_encoder *encoder, char *out, struct text value, uint64_t flip)
{
    struct number number;

    encoder->fault = number_parse(&number, encoder->rules, value, NUMBER_EXPECTED);
    if (encoder->fault)
        return NULL;
    encoder->clues |= number.clues;
    return key_put_number(out, &number, value, false, flip);
}

/* A number or a time, which is followed by its spelling if the column may also hold text. */
INLINE char *encode_scalar(struct key_encoder *encoder, char *out, struct text value, uint64_t flip,
                           enum scalar_context context)
{
    bool spelled = context == SCALAR_POSSIBLE;
    struct scalar scalar;

    encoder->fault = scalar_parse(&scalar, encoder->rules, value, context);
    if (!encoder->fault && scalar.kind == SCALAR_NUMBER && scalar.number.infinite)
        encoder->fault = FAULT_NOT_TIME;
    if (encoder->fault)
        return NULL;
    encoder->clues |= spelled ? scalar_clues(&scalar, context) : scalar_clues_as_time(&scalar);
    return scalar.kind == SCALAR_NUMBER ? key_put_number(out, &scalar.number, value, spelled, flip)
                                        : key_put_moment(out, &scalar.moment, value, spelled, flip);
}

char *key_encode_time(struct key_encoder *encoder, char *out, struct text value, uint64_t flip)
{
    return encode_scalar(encoder, out, value, flip, SCALAR_EXPECTED);
}

char *key_encode_auto(struct key_encoder *encoder, char *out, struct text value, uint64_t flip)
{
    char *end = encode_scalar(encoder, out, value, flip, SCALAR_POSSIBLE);

    return end || encoder->fault != FAULT_NOT_TIME ? end : key_put_plain_text(out, value, flip);
}

char *key_encode_any(struct key_encoder *encoder, char *out, const struct key_part *part,
                     struct text value)
{
    const struct key_type_row *type = key_type_of(part);

    assert(!(part->folded && type->by_value));
    if (value.size == 0 || (type->by_value && value_is_missing(encoder->rules, value))) {
        *out = (char)HEAD_EMPTY;
        return out + 1;
    }
    if (part->folded)
        value = key_fold(part, &encoder->folded, value);
    return type->encode(encoder, out, value, -(uint64_t)part->descending);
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
    assert((size_t)(end - to->data) - to->size <= KEY_GROWTH * value.size + KEY_OVERHEAD);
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
