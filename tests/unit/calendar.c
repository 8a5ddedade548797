/* The calendar and time zones, against the C library's. */
#include "value/calendar.h"
#include "check.h"
#include "value/zone.h"

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void test_every_day(void)
{
    int64_t days = date_to_days((struct date){1, 1, 1});

    for (int year = 1; year <= 9999; year++) {
        for (int month = 1; month <= 12; month++) {
            struct tm first = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = 1};
            CHECK(timegm(&first) == days * DAY_SECONDS);
            for (struct date date = {year, month, 1}; date_is_valid(date); date.day++, days++) {
                struct date back = date_from_days(days);
                CHECK(date_to_days(date) == days);
                CHECK(back.year == year && back.month == month && back.day == date.day);
            }
        }
    }
}

static int64_t wall_clock(int64_t utc)
{
    time_t time = (time_t)utc;
    struct tm local;

    CHECK(localtime_r(&time, &local));
    return utc + local.tm_gmtoff;
}

/* Walks through two years. A local time stands for the first instant whose clock has reached it. */
static void test_zone(const struct zone *zone, int year)
{
    const int64_t step = 900, start = date_to_days((struct date){year, 1, 1}) * DAY_SECONDS;
    int64_t local = wall_clock(start);

    for (int64_t utc = start; utc < start + 730 * DAY_SECONDS; utc += step) {
        int64_t shown = wall_clock(utc);
        CHECK(zone_offset(zone, utc) == shown - utc);
        for (bool skipped; local <= shown; local += step) {
            CHECK(zone_to_utc(zone, local, &skipped) == utc);
            CHECK(skipped == (local < shown));
        }
    }
}

int main(void)
{
    /* Among them a shift of half an hour, and a day that never was. */
    static const char *const names[] = {"America/New_York", "Europe/Dublin", "Australia/Lord_Howe",
                                        "Pacific/Apia", "UTC"};

    test_every_day();
    CHECK(!zone_open("Europe/Nowhere") && !zone_open("Europe"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int status = 0;
        if (fork() == 0) { /* a process has one zone */
            subjects[0] = text_of(names[i]);
            const struct zone *zone = zone_open(names[i]);
            CHECK(zone);
            test_zone(zone, 2011);
            test_zone(zone, 2190); /* shares places in the cache with 2011 */
            return 0;
        }
        CHECK(wait(&status) > 0 && status == 0);
    }
    return 0;
}
