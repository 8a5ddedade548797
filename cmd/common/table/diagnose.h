/* What is said and done about bad input: where it is, what is wrong, and what to do. */
#ifndef TABLE_DIAGNOSE_H
#define TABLE_DIAGNOSE_H

#include "table/table.h"

/* A place as text for a message: "a.csv:12", or "a.csv: byte 340" if the line is unknown. */
struct whereabouts {
    char string[4200];
};

struct whereabouts whereabouts_of(struct place place);
#define WHERE(place) (whereabouts_of(place).string)

/* Of the byte at offset start of the batch's data. */
struct place place_in(const struct batch *batch, size_t start);

/* Dies of a fault that hides where records end, such as an unclosed quote. */
noreturn void complain_of_framing(struct place place, enum fault fault);

/*
 * Parsing reports nothing, and leaves findings in the batch. This acts on those before offset end
 * of the batch's data, and then drops them all. For a fault it dies, or sets the record aside under
 * --rejects. For a clue, such as a decimal comma, it dies if the column has had a contrary one.
 * Call it in input order.
 */
void settle_findings(struct table *table, struct batch *batch, size_t end);

/* The usual words for a fault in a value: "is not a number", and what to do about that. */
struct complaint {
    const char *what, *remedy;
};

struct complaint complaint_about(enum fault fault);

/* The same for a column, given the group that clues_in_conflict returns. */
struct complaint complaint_about_conflict(unsigned group);

/* Dies because the row is out of order, and gives the csvxsort command that would sort it. */
noreturn void complain_of_disorder(const struct table *table, const struct batch *batch,
                                   const struct row *row, enum status status);

/* A record's value in a column, fit for a message. */
struct excerpt excerpt_of_field(const struct batch *batch, struct text record, size_t column);

#endif
