/* The short names of zones, such as EST. They decide keys' bytes, so the lists must not change. */
#ifndef VALUE_ZONE_NAMES_H
#define VALUE_ZONE_NAMES_H

#include "value/zone.h"

/* UTC, GMT or Z, in either case. */
bool zone_name_is_utc(struct text name);

/* Whether the word is commonly the name of some zone, even if it does not say which. */
bool zone_name_is_known(struct text name);

/*
 * The seconds east of UTC that a name stands for at a local time: by the zone, which may be NULL,
 * or else if the name has one usual meaning. False if neither knows.
 */
bool zone_name_offset(const struct zone *zone, struct text name, int64_t local, int32_t *offset);

#endif
