/* Properties of the key encoder that hold for any bytes at all. */
#ifndef UNIT_ENCODING_H
#define UNIT_ENCODING_H

#include "check.h"
#include "key/encode.h"

static const struct key_part every_flag[] = {
    {0, KEY_AUTO},   {0, KEY_BYTES}, {0, KEY_BYTES, true},   {0, KEY_NATURAL},
    {0, KEY_NUMBER}, {0, KEY_TIME},  {0, KEY_NATURAL, true}, {0, KEY_BYTES, FOLD_ACCENTS}};

/* Appends the key, which both encoders must agree on whatever bytes follow the value. */
static inline enum fault add_checked_key(struct buffer *key, const struct value_rules *rules,
                                         const struct key_part *part, struct text value)
{
    static struct key_encoder fast, general;
    static struct value_rules kept;
    static struct buffer copy, other;
    size_t bound = KEY_GROWTH * value.size + KEY_OVERHEAD;
    char *start = buffer_room(key, bound), *other_start = buffer_room(&other, bound);

    CHECK(start && other_start);
    kept = *rules;
    fast.rules = general.rules = &kept;
    fast.clues = general.clues = 0;
    char *end = key_encode(&fast, start, part, padded_with(&copy, value, '7'));
    char *other_end = key_encode_any(&general, other_start, part, padded_with(&copy, value, 'n'));
    CHECK(!end == !other_end);
    if (!end) {
        CHECK(fast.fault == general.fault && fast.fault >= FIRST_RECORD_FAULT);
        return fast.fault;
    }
    struct text bytes = {start, (size_t)(end - start)};
    CHECK(bytes.size <= bound && fast.clues == general.clues);
    CHECK(text_equal(bytes, (struct text){other_start, (size_t)(other_end - other_start)}));
    buffer_end_at(key, end);
    return FAULT_NONE;
}

/* The sign of the order of two keys, neither of which may begin with the other. */
static inline int checked_order(struct text a, struct text b)
{
    int order = memcmp(a.data, b.data, min_size(a.size, b.size)), quick = key_compare(a, b);

    CHECK(order || a.size == b.size);
    CHECK((order < 0) == (quick < 0) && (order > 0) == (quick > 0));
    return (order > 0) - (order < 0);
}

#endif
