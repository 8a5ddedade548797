/* The state and the small steps that date.c, time.c and time_format.c share. */
#ifndef VALUE_READING_H
#define VALUE_READING_H

#include "value/calendar.h"
#include "value/time.h"

#include <strings.h>

/* A time that is being parsed. The take functions move past what they recognise. */
struct reading {
    const char *at, *end;
    struct date date;
    int hour, minute, second;
    struct moment moment;
};

INLINE char next(const struct reading *in, size_t ahead)
{
    return in->at + ahead < in->end ? in->at[ahead] : '\0';
}

INLINE bool take(struct reading *in, char c)
{
    bool found = next(in, 0) == c;
    in->at += found;
    return found;
}

static inline bool take_word(struct reading *in, const char *word)
{
    size_t size = strlen(word);
    bool found = (size_t)(in->end - in->at) >= size && (*in->at | 0x20) == (*word | 0x20) &&
                 strncasecmp(in->at, word, size) == 0;

    in->at += found ? size : 0;
    return found;
}

/* How many digits come next, counting no further than 16. */
INLINE size_t digits_ahead(const struct reading *in)
{
    return min_size(lowest_bit(~bytes_between(in->at, '0', '9')), (size_t)(in->end - in->at));
}

INLINE int take_number(struct reading *in, size_t digits)
{
    int value = 0;

    while (digits--)
        value = value * 10 + (*in->at++ - '0');
    return value;
}

/* Returns how many digits there were; those beyond nine are dropped. */
INLINE size_t take_fraction(struct reading *in)
{
    static const uint32_t scale[] = {0,     100000000, 10000000, 1000000, 100000,
                                     10000, 1000,      100,      10,      1};
    size_t digits = digits_ahead(in), used = min_size(digits, 9);

    in->moment.nanos = (uint32_t)take_number(in, used) * scale[used];
    while (digits > 9 && is_digit(next(in, 0)))
        in->at++;
    return digits;
}

/* Checks what was read, and makes it an instant. */
bool reading_finish(struct reading *in, const struct value_rules *rules, struct moment *moment);

/* Reads any spelling of a date. After a fault other than FAULT_NOT_TIME, it has been taken too. */
enum fault take_date(struct reading *in, const struct value_rules *rules,
                     enum moment_context context);

#endif
