#include "value/zone.h"

#include "value/calendar.h"
#include "value/zone_file.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CACHED_DAYS = 1 << 16 };

/* localtime_r takes a lock and a search, so each day with one offset is asked about only once. */
struct zone {
    _Atomic uint64_t *days;  /* the day plus DAY_BIAS in the high half, its offset in the low */
    _Atomic uint64_t *names; /* the name at the day's start, above a tag for the day */
};

/* $TZ belongs to the process, and so does this. A slot is one atomic word, so needs no lock. */
static _Atomic uint64_t cached_days[CACHED_DAYS], cached_names[CACHED_DAYS];
static const struct zone process_zone = {cached_days, cached_names};

/* For a zone whose clocks changed only once, musl 1.2.3 gives the later time before that too. */
static struct first_period first_period = {.end = INT64_MIN};

/*
 * The C library takes any unknown name for UTC, without a word, so the file is checked here. $TZ
 * gets its whole path, since musl ignores $TZDIR and takes a name such as EST5EDT for a rule.
 */
static bool select_zone_file(const char *name)
{
    const char *directory = getenv("TZDIR");
    char path[PATH_MAX], setting[1 + PATH_MAX] = ":";

    snprintf(path, sizeof path, "%s/%s",
             directory && *directory ? directory : "/usr/share/zoneinfo", name);
    return realpath(path, setting + 1) && zone_file_read(path, &first_period) &&
           setenv("TZ", setting, 1) == 0;
}

const struct zone *zone_open(const char *name)
{
    if (strcmp(name, "UTC") == 0 ? setenv("TZ", "UTC0", 1) != 0 : !select_zone_file(name))
        return NULL;
    tzset();
    return &process_zone;
}

static int32_t look_up(int64_t utc)
{
    time_t time = (time_t)utc;
    struct tm local;

    if (utc < first_period.end)
        return first_period.offset;
    return localtime_r(&time, &local) ? (int32_t)local.tm_gmtoff : 0;
}

int32_t zone_offset(const struct zone *zone, int64_t utc)
{
    if (!zone)
        return 0;
    int64_t day = floor_divide(utc, DAY_SECONDS);
    uint64_t tag = (uint64_t)(day + DAY_BIAS);
    _Atomic uint64_t *slot = &zone->days[tag % CACHED_DAYS];
    uint64_t cached = atomic_load_explicit(slot, memory_order_relaxed);
    if (cached >> 32 == tag)
        return (int32_t)(uint32_t)cached;

    int32_t offset = look_up(day * DAY_SECONDS);
    if (offset != look_up((day + 1) * DAY_SECONDS - 1))
        return look_up(utc);
    atomic_store_explicit(slot, tag << 32 | (uint32_t)offset, memory_order_relaxed);
    return offset;
}

int64_t zone_to_utc(const struct zone *zone, int64_t local, bool *skipped)
{
    int32_t before = zone_offset(zone, local - DAY_SECONDS);
    int32_t after = zone_offset(zone, local + DAY_SECONDS);

    *skipped = false;
    if (before == after || zone_offset(zone, local - before) == before)
        return local - before;
    if (zone_offset(zone, local - after) == after)
        return local - after;

    /* The clocks jumped over this time. Bisect for the instant at which they did. */
    *skipped = true;
    int64_t early = local - after, late = local - before;
    while (late - early > 1) {
        int64_t middle = early + (late - early) / 2;
        if (zone_offset(zone, middle) == before)
            early = middle;
        else
            late = middle;
    }
    return late;
}

/* A name's first six letters, as the top of a word. tzdata has none that is longer. */
static uint64_t packed_name(const char name[ZONE_NAME_SIZE])
{
    return big_endian(load_word(name)) & ~(uint64_t)UINT16_MAX;
}

static uint64_t look_up_name(int64_t utc)
{
    time_t time = (time_t)utc;
    struct tm local;
    char name[ZONE_NAME_SIZE] = {0};

    if (utc < first_period.end)
        return packed_name(first_period.name);
    if (!localtime_r(&time, &local) || !strftime(name, sizeof name, "%Z", &local))
        return 0;
    return packed_name(name);
}

static uint64_t name_of_day(const struct zone *zone, int64_t day)
{
    uint64_t biased = (uint64_t)(day + DAY_BIAS), tag = biased / CACHED_DAYS;
    _Atomic uint64_t *slot = &zone->names[biased % CACHED_DAYS];
    uint64_t cached = atomic_load_explicit(slot, memory_order_relaxed);

    if ((cached & UINT16_MAX) != tag) {
        cached = look_up_name(day * DAY_SECONDS) | tag;
        atomic_store_explicit(slot, cached, memory_order_relaxed);
    }
    return cached - tag;
}

bool zone_offset_named(const struct zone *zone, const char name[ZONE_NAME_SIZE], int64_t local,
                       int32_t *offset)
{
    /* People write CST in summer too, so the other seasons are tried after the days nearby. */
    static const int steps[] = {0, 1, -1, 2, -91, 91, -182, 182};
    int64_t today = floor_divide(local, DAY_SECONDS);
    uint64_t wanted = packed_name(name);

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (name_of_day(zone, today + steps[i]) != wanted)
            continue;
        *offset = zone_offset(zone, (today + steps[i]) * DAY_SECONDS);
        /* A zone may move and keep its name, as Moscow did in 2011. */
        int32_t actual = zone_offset(zone, local - *offset);
        if (actual != *offset && look_up_name(local - actual) == wanted)
            *offset = actual;
        return true;
    }
    return false;
}
