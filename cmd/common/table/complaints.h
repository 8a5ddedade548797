/* The words for each fault in the input: what is wrong, and what to do. */
#ifndef TABLE_COMPLAINTS_H
#define TABLE_COMPLAINTS_H

#include "table/table.h"

/* Dies of a fault that hides where records end, such as an unclosed quote. */
noreturn void complain_of_framing(struct place place, enum fault fault);

/* The usual words for a fault in a value: "is not a number", and what to do about that. */
struct complaint {
    const char *what, *remedy;
};

struct complaint complaint_about(enum fault fault);

/* The same for a column, given the group that clues_in_conflict returns. */
struct complaint complaint_about_conflict(unsigned group);

#endif
