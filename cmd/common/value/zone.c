#include "value/zone.h"

#include "value/calendar.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CACHED_DAYS = 1 << 16 };

/* localtime_r takes a lock and a search, so each day with one offset is asked about only once. */
struct zone {
    _Atomic uint64_t *days; /* the day plus DAY_BIAS in the high half, its offset in the low */
};

/* $TZ belongs to the process, and so does this. A slot is one atomic word, so needs no lock. */
static _Atomic uint64_t cached_days[CACHED_DAYS];
static const struct zone process_zone = {cached_days};

/* The C library takes any unknown name for UTC, without a word. */
static bool zone_exists(const char *name)
{
    const char *directory = getenv("TZDIR");
    char path[4096], magic[4];

    snprintf(path, sizeof path, "%s/%s",
             directory && *directory ? directory : "/usr/share/zoneinfo", name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool exists = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "TZif", 4) == 0;
    fclose(file);
    return exists;
}

const struct zone *zone_open(const char *name)
{
    bool utc = strcmp(name, "UTC") == 0;

    if ((!utc && !zone_exists(name)) || setenv("TZ", utc ? "UTC0" : name, 1) != 0)
        return NULL;
    tzset();
    return &process_zone;
}

static int32_t look_up(int64_t utc)
{
    time_t time = (time_t)utc;
    struct tm local;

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
