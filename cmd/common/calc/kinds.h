/*
 * The survey of kinds: what a column holds, as csvprofile prints it and csvload --create uses it.
 *
 * It takes one pass, with the values in any order. A value that reads two ways, such as 4,000 or
 * 03/04/2024, is noted under each of a few guesses, and the clues of the whole column choose one at
 * the end. So nothing is read twice, and threads can combine their surveys.
 */
#ifndef CALC_KINDS_H
#define CALC_KINDS_H

#include "value/decimal.h"
#include "value/iso.h"

#include <stdlib.h>

enum kind {
    KIND_EMPTY,
    KIND_INTEGER,
    KIND_NUMBER,
    KIND_DATE,
    KIND_TIME,
    KIND_CLOCK,
    KIND_TEXT,
    KIND_IN_DOUBT /* only of a single value */
};

extern const char *const kind_names[KIND_IN_DOUBT];

/* What some values are, and how much room they need. */
struct shape {
    unsigned kinds; /* a bit for each enum kind */
    unsigned clues;
    uint32_t whole, fraction; /* the most digits before and after the mark, or of a second */
    bool beyond_int64, beyond_double;
    bool zoned;        /* a time is an instant, by its offset or by --tz */
    bool unknown_zone; /* a time names one, and there is no --tz */
    bool elapsed;      /* a clock lies outside the day */
    uint32_t hours;    /* the most in a clock */
    uint16_t symbol;   /* as in struct number */
};

enum { GUESSES = 3 };

/* One column's survey. All zeros is a new one. */
struct survey {
    struct shape sure, guessed[GUESSES];
    enum fault doubt; /* one that some value gave, and that the clues or an option would cure */
};

/* Adds a padded value, and returns its kind. A time's value is in seconds. */
enum kind survey_add_any(struct survey *survey, const struct value_rules *rules, struct text text,
                         struct decimal *value);

/* The value that a text in doubt has under a guess. False if it has none. */
bool survey_guess(const struct value_rules *rules, struct text text, size_t guess,
                  struct decimal *value);

void survey_combine(struct survey *total, const struct survey *part);

struct verdict {
    enum kind kind;
    struct shape shape;
    size_t guess;      /* the one that holds */
    const char *needs; /* the option without which the column cannot be read, or NULL */
};

struct verdict survey_verdict(const struct survey *survey);

/*
 * A --time-format such as %Y%m%d also fits some of the values in a column of plain numbers. So each
 * column has a second survey, without the format, which holds if the first one ends as text.
 */
struct views {
    size_t count;
    struct value_rules rules[2];
};

struct views views_of(const struct value_rules *rules);

INLINE bool survey_is_text(const struct survey *survey)
{
    return survey->sure.kinds >> KIND_TEXT & 1;
}

INLINE struct decimal decimal_of_moment(const struct moment *moment)
{
    return (struct decimal){(wide)moment->seconds * SECOND_NANOS + moment->nanos, 9, false};
}

/* Whether a binary floating-point number gives back all the digits of the value. */
bool fits_double(const struct decimal *value);
bool fits_float(const struct decimal *value);

INLINE uint32_t most_of(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* The fast path for numbers. Its values share one scale, so that they compare quickly. */
INLINE enum kind survey_add_short(struct survey *survey, const struct short_number *number,
                                  struct decimal *value)
{
    enum { SCALE = 16 };
    enum kind kind = number->fraction ? KIND_NUMBER : KIND_INTEGER;
    int64_t digits =
        (int64_t)digits_value(number->digits >> (64 - 4 * (number->whole + number->fraction)));

    survey->sure.kinds |= 1U << kind;
    survey->sure.whole = most_of(survey->sure.whole, number->whole);
    survey->sure.fraction = most_of(survey->sure.fraction, number->fraction);
    survey->sure.clues |= clue_of_mark(number->mark);
    *value = (struct decimal){(wide)(number->negative ? -digits : digits) *
                                  (int64_t)powers_of_ten[SCALE - number->fraction],
                              SCALE, false};
    return kind;
}

INLINE enum kind shape_add_moment(struct shape *shape, const struct value_rules *rules,
                                  const struct moment *moment, struct decimal *value)
{
    enum kind kind = moment->dateless              ? KIND_CLOCK
                     : moment->precision == TO_DAY ? KIND_DATE
                                                   : KIND_TIME;

    if (moment->dateless) {
        shape->hours = most_of(shape->hours, (uint32_t)(llabs(moment->seconds) / 3600));
        shape->elapsed |= moment->seconds < 0 || moment->seconds >= DAY_SECONDS;
    }
    shape->kinds |= 1U << kind;
    shape->clues |= moment->clues;
    shape->zoned |= moment->offset_style != OFFSET_NONE || rules->zone;
    while (moment->nanos % (uint32_t)powers_of_ten[9 - min_size(shape->fraction, 9)])
        shape->fraction++;
    *value = decimal_of_moment(moment);
    return kind;
}

/* survey_add_any, after the fast paths. */
INLINE enum kind survey_add(struct survey *survey, const struct value_rules *rules,
                            struct text text, struct decimal *value)
{
    struct short_number number;
    struct moment moment;

    if (rules->time_format || rules->numbers_may_be_missing)
        return survey_add_any(survey, rules, text, value);
    if (short_number_parse(&number, rules, text) && number.whole < 16 &&
        (number.digits >> 60 || number.whole == 1))
        return survey_add_short(survey, &number, value);
    if (text.data[4] != '-' || !iso_parse(&moment, rules, text))
        return survey_add_any(survey, rules, text, value);
    return shape_add_moment(&survey->sure, rules, &moment, value);
}

#endif
