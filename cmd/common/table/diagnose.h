/* Acting on what parsing has found: bad records, and columns that contradict themselves. */
#ifndef TABLE_DIAGNOSE_H
#define TABLE_DIAGNOSE_H

#include "table/complaints.h"
#include "table/whereabouts.h"

/*
 * Parsing reports nothing, and leaves findings in the batch. This acts on those before offset end
 * of the batch's data, and then drops them all. For a fault it dies, or sets the record aside under
 * --rejects. For a clue, such as a decimal comma, it dies if the column has had a contrary one.
 * Call it in input order.
 */
void settle_findings(struct table *table, struct batch *batch, size_t end);

/* A record's value in a column, fit for a message. */
struct excerpt excerpt_of_field(const struct batch *batch, struct text record, size_t column);

#endif
