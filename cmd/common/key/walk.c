#include "key/walk.h"

#include <assert.h>

/* An ISO time's codes count through its precisions, T or a space, and then its styles of offset. */
enum { FIRST_CODE_WITH_OFFSET = OFFSET_HH_MM * 2 * (TO_NANOSECOND + 1) };

static const unsigned char *after_text(const unsigned char *at, unsigned flip)
{
    while (*at++ != flip)
        continue;
    return at;
}

/* The digits take half a byte each. The last half is 0, or 15 if they are inverted. */
static const unsigned char *after_number(const unsigned char *at, unsigned head)
{
    unsigned magnitude = head < HEAD_ZERO ? 2 * HEAD_ZERO - head : head,
             end = head < HEAD_ZERO ? 15 : 0;

    if (magnitude == HEAD_ZERO || magnitude == HEAD_INFINITE)
        return at;
    at += magnitude == HEAD_TINY || magnitude == HEAD_HUGE ? POWER_BYTES : 0;
    while ((*at++ & 15) != end)
        continue;
    return at;
}

INLINE const unsigned char *after_value(const unsigned char *key, unsigned flip)
{
    switch (*key) {
    case HEAD_TEXT:
        return after_text(key + 1, flip);
    case HEAD_TIME:
    case HEAD_CLOCK:
        return key + 1 + INSTANT_BYTES;
    default:
        return after_number(key + 1, *key);
    }
}

const unsigned char *key_skip_spelling(const unsigned char *spelling, unsigned char flip)
{
    return (*spelling ^ flip) == SPELLED_OUT ? after_text(spelling + 1, flip) : spelling + 1;
}

const unsigned char *key_skip_value(const unsigned char *key, unsigned char flip,
                                    const unsigned char **spelling)
{
    return *spelling = after_value(key, flip);
}

const unsigned char *key_skip_spelled(const unsigned char *key, unsigned char flip,
                                      const unsigned char **spelling)
{
    const unsigned char *at = *spelling = after_value(key, flip);

    if (*key == HEAD_TEXT)
        return at;
    unsigned code = *at ^ flip;
    if (*key == HEAD_TIME && code >= FIRST_CODE_WITH_OFFSET && code != SPELLED_OUT)
        return at + 1 + OFFSET_BYTES;
    return key_skip_spelling(at, flip);
}

/* Returns the end of the part that begins at at; *spelling is where its spelling begins. */
INLINE const unsigned char *after_part(const struct key_part *part, const unsigned char *at,
                                       const unsigned char **spelling)
{
    if (*at == HEAD_EMPTY)
        return *spelling = at + 1;
    return key_type_of(part)->skip(at, part->descending ? 0xff : 0, spelling);
}

const struct key_part *key_spelling_at(const struct key_spec *spec, struct text key, size_t at)
{
    const unsigned char *end = (const unsigned char *)key.data, *wanted = end + at, *spelling;

    assert(!spec->whole_record && at < key.size);
    for (const struct key_part *part = spec->parts; end < wanted; part++) {
        /* Unflagged text has no spelling, so a last part of text need not be read through. */
        if (part == spec->parts + spec->count - 1 && *end >= HEAD_TEXT)
            return NULL;
        end = after_part(part, end, &spelling);
        if (wanted >= spelling && wanted < end && part->type == KEY_AUTO)
            return part;
    }
    return NULL;
}

struct text key_before_spelling(const struct key_spec *spec, struct text key)
{
    const unsigned char *start = (const unsigned char *)key.data, *end = start, *spelling;

    for (size_t i = 0; i < spec->count; i++) {
        end = after_part(&spec->parts[i], end, &spelling);
        if (spelling < end)
            return (struct text){key.data, (size_t)(spelling - start)};
    }
    return key;
}

struct key_span key_span_at(const struct key_part *part, struct text key, size_t start)
{
    const unsigned char *base = (const unsigned char *)key.data, *spelling;
    const unsigned char *end = after_part(part, base + start, &spelling);

    return (struct key_span){start, (size_t)((part->type == KEY_AUTO ? spelling : end) - base),
                             (size_t)(end - base)};
}

bool key_has_empty_part(const struct key_spec *spec, struct text key)
{
    const unsigned char *at = (const unsigned char *)key.data, *spelling;

    for (size_t i = 0; i < spec->count; i++) {
        if (*at == HEAD_EMPTY)
            return true;
        if (i + 1 < spec->count)
            at = after_part(&spec->parts[i], at, &spelling);
    }
    return false;
}
