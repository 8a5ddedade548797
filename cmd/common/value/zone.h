/* Time zones, from the C library's tzdata. Times are seconds since 1970; a NULL zone is UTC. */
#ifndef VALUE_ZONE_H
#define VALUE_ZONE_H

#include "sys/bytes.h"

struct zone;

/* Returns NULL for an unknown name. It sets $TZ: call it once, before any thread starts. */
const struct zone *zone_open(const char *name);

/* Seconds east of UTC at an instant. */
int32_t zone_offset(const struct zone *zone, int64_t utc);

/* A repeated local time means its first occurrence, a skipped one the instant of the change. */
int64_t zone_to_utc(const struct zone *zone, int64_t local, bool *skipped);

enum { ZONE_NAME_SIZE = 8 }; /* of a name such as CEST, filled out with zeros */

/* The offset that the zone calls by this name, in the months around a local time. False if none. */
bool zone_offset_named(const struct zone *zone, const char name[ZONE_NAME_SIZE], int64_t local,
                       int32_t *offset);

#endif
