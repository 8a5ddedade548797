/* Times are made first, spelled by the C library, and must be read back. */
#include "check.h"
#include "value/timestamp.h"
#include "value/zone.h"

#include <time.h>

/* %k, %l and %P are not in POSIX, and musl's strftime lacks them. */
static void fill_extensions(char *out, const char *format, int hour)
{
    while (*format) {
        if (*format != '%') {
            *out++ = *format++;
            continue;
        }
        if (format[1] == 'k' || format[1] == 'l')
            out += sprintf(out, "%2d", format[1] == 'k' ? hour : (hour + 11) % 12 + 1);
        else if (format[1] == 'P')
            out += sprintf(out, "%s", hour < 12 ? "am" : "pm");
        else
            out += sprintf(out, "%.2s", format);
        format += 2;
    }
    *out = '\0';
}

static struct text spell(const char *format, time_t time)
{
    static struct buffer padded;
    struct tm fields;
    char portable[128], text[128];

    CHECK(localtime_r(&time, &fields));
    fill_extensions(portable, format, fields.tm_hour);
    size_t size = strftime(text, sizeof text, portable, &fields);
    return subjects[0] = padded_with(&padded, (struct text){text, size}, '1');
}

static struct timestamp read_time(const struct value_rules *rules, struct text text)
{
    struct timestamp stamp;
    unsigned clues;

    CHECK(!timestamp_parse(&stamp, &clues, rules, text));
    return stamp;
}

/* From 1970 to 2067, which two digits of a year can tell apart. */
static time_t any_time(void)
{
    return (time_t)(DAY_SECONDS * 7 + (int64_t)below(3000000000));
}

/* Each format has the zone's name or offset, so that even the repeated hour reads back. */
static void test_formats(struct value_rules rules)
{
    static const char *const formats[] = {"%F %T %Z",
                                          "%G-W%V-%u %r %z",
                                          "%g%V%a %R:%S%Z",
                                          "%Y %U %w %T %Z",
                                          "%Y %W %A %X %z",
                                          "%C%y.%j %k:%M:%S %Z",
                                          "%c %Z",
                                          "%B %e, %y %l:%M:%S%P %Z",
                                          "%s",
                                          "%Y%m%d%H%M%S%z %% %Z",
                                          "%D %G %V %U %j %T%z"};

    for (size_t round = 0; round < 50000; round++) {
        time_t time = any_time();
        struct moment moment;
        rules.time_format = PICK(formats);
        subjects[1] = text_of(rules.time_format);
        CHECK(!time_format_check(rules.time_format));
        CHECK(!moment_parse_format(&moment, &rules, spell(rules.time_format, time)));
        CHECK(moment.seconds == time);
    }
}

static void test_spellings(const struct value_rules *rules)
{
    static const char *const spellings[] = {"%a %b %e %T %Z %Y", "%a %b %d %T %Y %z",
                                            "[%d/%b/%Y:%T %z]", "%Y.%m.%d. %r %Z", "%F %T %z %Z"};

    for (size_t round = 0; round < 50000; round++) {
        time_t time = any_time();
        CHECK(read_time(rules, spell(PICK(spellings), time)).ticks == time * UNIT_TICKS);
    }
}

static void test_join(const struct value_rules *rules)
{
    struct timestamp joined;

    for (size_t round = 0; round < 50000; round++) {
        time_t time = any_time();
        struct timestamp date = read_time(rules, spell("%F", time));
        struct timestamp clock = read_time(rules, spell(below(2) ? "%T" : "%r", time));
        CHECK(!timestamp_join(&joined, date, clock, rules->zone));
        CHECK(joined.ticks == read_time(rules, spell("%F %T", time)).ticks);
        CHECK(timestamp_join(&joined, date, date, rules->zone) == FAULT_NOT_TIME);
        CHECK(timestamp_join(&joined, clock, clock, rules->zone) == FAULT_NOT_TIME);
    }
}

int main(void)
{
    struct value_rules rules = {.zone = zone_open("America/Chicago"), .missing = DEFAULT_MISSING};

    CHECK(rules.zone);
    test_formats(rules);
    test_spellings(&rules);
    test_join(&rules);
    return 0;
}
