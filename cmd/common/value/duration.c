#include "value/duration.h"

#include "sys/argv.h"

#include <stdio.h>

#define HOUR_NANOS (3600 * SECOND_NANOS)

enum { MOST_MONTHS = 12 * 10000 };

static const struct unit {
    const char *names;
    int64_t nanos, months;
} units[] = {
    {"ns", 1, 0},
    {"us|µs", 1000, 0},
    {"ms", 1000000, 0},
    {"s|sec|second|seconds", SECOND_NANOS, 0},
    {"min|m|minute|minutes", 60 * SECOND_NANOS, 0},
    {"h|hr|hour|hours", HOUR_NANOS, 0},
    {"d|day|days", 24 * HOUR_NANOS, 0},
    {"w|week|weeks", 24 * HOUR_NANOS * 7, 0},
    {"mo|month|months", 0, 1},
    {"y|year|years", 0, 12},
};

static bool add_amount(struct duration *duration, struct decimal amount, const char *name)
{
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        wide whole;
        if (find_choice(unit->names, name) < 0)
            continue;
        if (!decimal_multiply(&amount, &(struct decimal){unit->nanos + unit->months, 0, false}) ||
            !decimal_at_scale(&amount, 0, &whole) ||
            decimal_compare(&amount, &(struct decimal){whole, 0, false}) ||
            whole > (unit->months ? MOST_MONTHS : (wide)HOUR_NANOS * 24 * 31 * MOST_MONTHS))
            return false;
        duration->months += unit->months ? (int64_t)whole : 0;
        duration->ticks += unit->months ? 0 : whole * SECOND_NANOS;
        return true;
    }
    return false;
}

/* One amount and unit after another, as in 1h30min. */
static bool add_amounts(struct duration *duration, const char *rest)
{
    while (*rest) {
        struct text digits = {rest, strspn(rest, "0123456789.")};
        struct decimal amount;
        char name[16];
        rest += digits.size + strspn(rest + digits.size, " ");
        size_t size = strcspn(rest, "0123456789. ");
        snprintf(name, sizeof name, "%.*s", (int)size, rest);
        rest += size + strspn(rest + size, " ");
        if (!decimal_from_string(&amount, digits) || !add_amount(duration, amount, name))
            return false;
    }
    return !(duration->months && duration->ticks) && duration->months <= MOST_MONTHS;
}

const char *read_duration(void *target, const char *argument)
{
    struct duration *duration = target;
    struct decimal amount;

    *duration = (struct duration){.text = argument,
                                  .bare = decimal_from_string(&amount, text_of(argument))};
    if (duration->bare
            ? amount.digits >= 0 && decimal_at_scale(&amount, TICK_SCALE, &duration->ticks) &&
                  duration->ticks < MOST_TICKS
            : *argument && add_amounts(duration, argument))
        return NULL;
    return "a duration such as 500ms, 30s, 5min, 2h, 1d, 1w, 3mo or 1y";
}

const char *read_seconds(void *target, const char *argument)
{
    struct duration duration;
    const char *wanted = read_duration(&duration, argument);

    *(double *)target = (double)duration.ticks / (double)UNIT_TICKS;
    return wanted || duration.months ? "a duration such as 500ms, 30s or 5min" : NULL;
}

const char *read_epoch(void *target, const char *argument)
{
    int choice = find_choice("s|ms|us|ns", argument);

    if (choice < 0)
        return "s, ms, us or ns";
    *(wide *)target = powers_of_ten[TICK_SCALE + 3 * choice];
    return NULL;
}
