/* What is said and done about bad input: where it is, what is wrong, and what to do. */
#ifndef TABLE_DIAGNOSE_H
#define TABLE_DIAGNOSE_H

#include "table/table.h"

struct whereabouts {
    char string[4200];
};

struct whereabouts whereabouts_of(struct place place);
#define WHERE(place) (whereabouts_of(place).string)

/* Of the byte at offset start of the batch's data. */
struct place place_in(const struct batch *batch, size_t start);

noreturn void complain_of_framing(struct place place, enum fault fault);

/*
 * Acts on the findings before offset end of the batch's data, and drops them all: dies of a fault
 * or sets its record aside, and checks clues against their column's. Call it in input order.
 */
void settle_findings(struct table *table, struct batch *batch, size_t end);

noreturn void complain_of_disorder(const struct table *table, const struct batch *batch,
                                   const struct row *row, enum status status);

/* A record's value in a column, fit for a message. */
struct excerpt excerpt_of_field(const struct batch *batch, struct text record, size_t column);

#endif
