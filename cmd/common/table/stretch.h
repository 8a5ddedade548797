/* Cutting a pipeline's rows into stretches, and supplying a stretch's cursors with them. */
#ifndef TABLE_STRETCH_H
#define TABLE_STRETCH_H

#include "table/worker.h"

/* Joins a feed to the cursor through which the worker's stretches will read it. */
void stretch_attach(struct worker *worker, size_t feed_number, struct cursor *cursor);

/* Waits for the feed's next row, and gives its slot; NULL at the end. It needs the lock. */
struct slot *stretch_await_rows(struct share *share);

/*
 * Gives the worker the next stretch. No other can begin until this one has found its end, which
 * clears pipeline->cutting. It needs the lock, and may let go of it meanwhile.
 */
void stretch_begin(struct worker *worker);

/* For a stretch that stops early: reports what was found before the rows that its cursors are at.
 */
void stretch_report_so_far(struct worker *worker);

#endif
