/* What a value shows about the rest of its column. A column's clues are those of its values, ORed.
 */
#ifndef VALUE_CLUES_H
#define VALUE_CLUES_H

#include "lib/fault.h"
#include "sys/bytes.h"

enum clue {
    /* Its decimal mark. */
    CLUE_POINT = 1 << 0,
    CLUE_COMMA = 1 << 1,
    CLUES_OF_MARK = CLUE_POINT | CLUE_COMMA,

    /* The orders in which a date such as 13/04/24 cannot be read. Two of them settle a column. */
    CLUE_NOT_DMY = 1 << 2,
    CLUE_NOT_MDY = 1 << 3,
    CLUE_NOT_YMD = 1 << 4,
    CLUES_OF_ORDER = CLUE_NOT_DMY | CLUE_NOT_MDY | CLUE_NOT_YMD,

    /* Its kind, where a time is expected. */
    CLUE_NUMERIC_TIME = 1 << 5,
    CLUE_DATED_TIME = 1 << 6,
    CLUE_CLOCK_TIME = 1 << 7,
    CLUES_OF_KIND = CLUE_NUMERIC_TIME | CLUE_DATED_TIME | CLUE_CLOCK_TIME,

    /* An offset of zero gives neither of these, since a time with none is taken for UTC. */
    CLUE_OFFSET = 1 << 8,
    CLUE_NO_OFFSET = 1 << 9, /* and no --tz */
    CLUES_OF_OFFSET = CLUE_OFFSET | CLUE_NO_OFFSET,

    /* The unit of a number that is read as a time: s, and in the next bits ms, us and ns. */
    CLUE_EPOCH_SECONDS = 1 << 10,
    CLUES_OF_EPOCH = 15 * CLUE_EPOCH_SECONDS,

    /* 1:24 is hours and minutes, but beside the lap time 1:23.5 it would not be. */
    CLUE_HOURS_MINUTES = 1 << 14,
    CLUE_MINUTES_SECONDS = 1 << 15,
    CLUES_OF_CLOCK = CLUE_HOURS_MINUTES | CLUE_MINUTES_SECONDS,
};

/* An epoch is known by a first digit of 1, and by 10, 13, 16 or 19 whole digits. */
INLINE unsigned clue_of_epoch(char first, size_t digits)
{
    static const uint16_t clues[] = {[10] = CLUE_EPOCH_SECONDS,
                                     [13] = CLUE_EPOCH_SECONDS << 1,
                                     [16] = CLUE_EPOCH_SECONDS << 2,
                                     [19] = CLUE_EPOCH_SECONDS << 3};

    return first == '1' && digits < COUNT_OF(clues) ? clues[digits] : 0;
}

INLINE bool is_one_clue(unsigned clues)
{
    return clues && !(clues & (clues - 1));
}

/* Whether the value reads two ways, so that its column may settle it. */
INLINE bool is_doubt(enum fault fault)
{
    return fault == FAULT_TWO_WAY_NUMBER || fault == FAULT_TWO_WAY_DATE;
}

/* Whether the clues leave one reading of the values that give FAULT_TWO_WAY_NUMBER or _DATE. */
INLINE bool clues_settle(unsigned clues, enum fault doubt)
{
    return is_one_clue(doubt == FAULT_TWO_WAY_NUMBER ? clues & CLUES_OF_MARK
                                                     : ~clues & CLUES_OF_ORDER);
}

/* A group in which the clues contradict each other, such as CLUES_OF_MARK, or else 0. */
unsigned clues_in_conflict(unsigned clues);

struct value_rules;

/*
 * What a padded value shows about one kind of doubt, even if it is in doubt itself: 03/04/2024
 * rules out ymd. Text shows nothing, and rules->settled is not consulted.
 */
unsigned value_clues(const struct value_rules *rules, struct text value, enum fault doubt);

#endif
