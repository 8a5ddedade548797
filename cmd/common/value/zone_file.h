/* The little that is read directly from a zone's file, whose format is in tzfile(5). */
#ifndef VALUE_ZONE_FILE_H
#define VALUE_ZONE_FILE_H

#include "value/zone.h"

/* A zone's time before its clocks first changed, which is usually local mean time. */
struct first_period {
    int64_t end; /* INT64_MIN if the file gives no change */
    int32_t offset;
    char name[ZONE_NAME_SIZE];
};

/* False if the path is not a zone's file. */
bool zone_file_read(const char *path, struct first_period *first);

#endif
