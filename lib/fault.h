/* What can be wrong with input. The library only tells the kind; the program words the message. */
#ifndef LIB_FAULT_H
#define LIB_FAULT_H

#define MAX_RECORD_SIZE ((size_t)64 << 20)
#define MAX_COLUMNS ((size_t)100000)

enum fault {
    FAULT_NONE,

    /* After one of these, where the later records begin is unknown. */
    FAULT_TEXT_AFTER_QUOTE,
    FAULT_OPEN_QUOTE,
    FAULT_ENDLESS_QUOTE,
    FAULT_LONG_RECORD,
    FAULT_MANY_COLUMNS,
    FAULT_NUL_IN_HEADER,

    /* These concern one record, which can be set aside. */
    FAULT_WIDE_ROW,
    FAULT_BROKEN_QUOTE, /* either of the first two, under a dialect's resume_after */
    FAULT_SHORT_ROW,
    FAULT_NOT_NUMBER,
    FAULT_NOT_SIZE,
    FAULT_NOT_TIME,
    FAULT_NOT_DAY,
    FAULT_NOT_CLOCK,
    FAULT_NO_TIME,
    FAULT_TWO_WAY_NUMBER,
    FAULT_TWO_WAY_DATE,
    FAULT_OTHER_DECIMAL,
    FAULT_OTHER_DATE_ORDER,
    FAULT_UNKNOWN_ZONE,
    FAULT_OUT_OF_RANGE,

    FIRST_RECORD_FAULT = FAULT_WIDE_ROW
};

#endif
