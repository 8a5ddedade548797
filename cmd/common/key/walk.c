#include "key/walk.h"

enum { POWER_BYTES = 4, LONG_RUN = 255, FIRST_SPELLING_WITH_OFFSET = 2 * 2 * (TO_NANOSECOND + 1) };

static const unsigned char *after_text(const unsigned char *at, unsigned flip)
{
    while (*at++ != flip)
        continue;
    return at;
}

static const unsigned char *after_natural(const unsigned char *at, unsigned flip)
{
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
    return at + 1;
}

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

/* Returns the end of the part that begins at at; *spelling is where its spelling begins. */
static const unsigned char *after_part(const struct key_part *part, const unsigned char *at,
                                       const unsigned char **spelling)
{
    unsigned head = *at++, flip = part->descending ? 255 : 0;
    bool natural = head == HEAD_TEXT && part->type == KEY_NATURAL;

    if (head == HEAD_TEXT)
        at = natural ? after_natural(at, flip) : after_text(at, flip);
    else if (head != HEAD_EMPTY)
        at = head == HEAD_TIME ? at + INSTANT_BYTES : after_number(at, head);
    *spelling = at;
    if (!natural && (part->type != KEY_AUTO || head >= HEAD_TEXT))
        return at;
    unsigned code = *at++ ^ flip;
    if (code == SPELLED_OUT)
        return after_text(at, flip);
    return head == HEAD_TIME && code >= FIRST_SPELLING_WITH_OFFSET ? at + 2 : at;
}

const struct key_part *key_spelling_at(const struct key_spec *spec, struct text key, size_t at)
{
    const unsigned char *end = (const unsigned char *)key.data, *wanted = end + at, *spelling;

    for (const struct key_part *part = spec->parts; end < wanted; part++) {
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
