/* Dates and times as people write them, read to the nanosecond. */
#ifndef VALUE_TIME_H
#define VALUE_TIME_H

#include "value/rules.h"

/* The values of these two enums go into the bytes of keys, so they must not change. */
enum offset_style {
    OFFSET_NONE = 0,
    OFFSET_Z = 1,
    OFFSET_HH_MM = 2,
    OFFSET_HHMM = 3,
    OFFSET_HH = 4
};

/* Above TO_SECOND, each step is one more digit of a fraction. */
enum precision { TO_DAY, TO_MINUTE, TO_SECOND, TO_NANOSECOND = TO_SECOND + 9 };

/* An instant, and how it was written. */
struct moment {
    int64_t seconds; /* since 1970 in UTC */
    uint32_t nanos;
    int32_t offset; /* as written, in seconds east */
    unsigned clues;

    /* If iso is set, the text can be rebuilt exactly from this struct. */
    bool iso;
    bool spaced;   /* a space, not a T, after the date */
    bool dateless; /* a time of day or an elapsed time, whose seconds count from 0:00 */
    bool padded;   /* such a time's hour has a needless zero, as in 09:30 */
    enum offset_style offset_style;
    enum precision precision;
};

enum moment_context {
    MOMENT_EXPECTED, /* also 1.2.24 and 2024-01 */
    MOMENT_POSSIBLE, /* not those, which could be versions and codes */
};

/* These take padded text. After FAULT_TWO_WAY_DATE, the clues alone are set. */
enum fault moment_parse(struct moment *moment, const struct value_rules *rules, struct text text,
                        enum moment_context context);

/* A time with no date: 9:30, 25:10:00.5, 1:00 PM, or the minutes and seconds of 1:23.5. */
bool clock_parse(struct moment *moment, struct text text);

/* Tries rules->time_format alone. FAULT_NOT_TIME means that it does not fit. */
enum fault moment_parse_format(struct moment *moment, const struct value_rules *rules,
                               struct text text);

/* NULL if each conversion in the format can be honoured, or else what is wanted in its place. */
const char *time_format_check(const char *format);

struct calendar_name {
    char word[12];
    int month; /* 0 for a day of the week */
};

/* English month and day names, in a perfect hash table on their first three letters. */
extern const struct calendar_name calendar_names[32];

INLINE uint32_t three_letters(const char *text)
{
    return (uint32_t)(big_endian(load_word(text)) >> 40);
}

/* The name with the same first three letters, or NULL. Every unflagged text key comes here. */
INLINE const struct calendar_name *calendar_name_at(const char *text)
{
    uint32_t letters = three_letters(text) | 0x202020;
    const struct calendar_name *name = &calendar_names[letters * UINT32_C(0x9c546497) >> 27];

    return three_letters(name->word) == letters ? name : NULL;
}

#endif
