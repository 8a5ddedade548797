#include "value/zone_file.h"

#include <stdio.h>

/* The counts in a header, in their order. */
enum { UTC_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };
enum { COUNTS_AT = 20, TYPE_SIZE = 6 };

static uint64_t read_number(FILE *file, int size)
{
    uint64_t number = 0;

    while (size-- > 0)
        number = number << 8 | (uint8_t)getc(file);
    return number;
}

static bool read_header(FILE *file, long counts[COUNTS])
{
    char start[COUNTS_AT];

    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, "TZif", 4) != 0)
        return false;
    for (int i = 0; i < COUNTS; i++)
        counts[i] = (long)read_number(file, 4);
    return !feof(file);
}

static bool skip(FILE *file, long size)
{
    return fseek(file, size, SEEK_CUR) == 0;
}

/* The data come twice, with times of four bytes and then of eight. Type 0 is the first period's. */
static bool read_first_period(FILE *file, long counts[COUNTS], struct first_period *first)
{
    if (!skip(file, counts[CHANGES] * 5 + counts[TYPES] * TYPE_SIZE + counts[LETTERS] +
                        counts[LEAPS] * 8 + counts[STANDARD_FLAGS] + counts[UTC_FLAGS]) ||
        !read_header(file, counts) || !counts[CHANGES])
        return false;
    first->end = (int64_t)read_number(file, 8);
    if (!skip(file, counts[CHANGES] * 9 - 8))
        return false;
    first->offset = (int32_t)read_number(file, 4);
    uint8_t name_at = (uint8_t)read_number(file, 2); /* after the flag for summer time */
    if (!skip(file, (counts[TYPES] - 1) * TYPE_SIZE + name_at))
        return false;
    memset(first->name, 0, ZONE_NAME_SIZE);
    for (int at = 0, letter; at < ZONE_NAME_SIZE - 1 && (letter = getc(file)) > 0; at++)
        first->name[at] = (char)letter;
    return !feof(file);
}

bool zone_file_read(const char *path, struct first_period *first)
{
    long counts[COUNTS];
    FILE *file = fopen(path, "rb");

    if (!file)
        return false;
    bool is_zone = read_header(file, counts);
    if (is_zone && !read_first_period(file, counts, first))
        first->end = INT64_MIN;
    fclose(file);
    return is_zone;
}
