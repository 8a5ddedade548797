/*
 * A report's last line may be its totals, as in "Total,,,1234.50", which a sum would count twice.
 * But Total is also a company, so such a line is never dropped. If it is plainly unlike the input's
 * first record it is an error, and otherwise it is read, with a warning.
 */
#ifndef TABLE_TOTALS_ROW_H
#define TABLE_TOTALS_ROW_H

#include "table/table.h"

/* The two ends of one input. It starts as zeros. */
struct totals_watch {
    struct header first; /* the first record; no columns if it is too long */
    struct buffer last;  /* the last line so far that is filled; empty if it is too long */
    uint64_t line;       /* its number; 0 until there is one */
};

/* Takes each block as soon as the reader has given it, and looks only at its ends. */
void totals_watch_block(struct totals_watch *watch, const struct table *table,
                        const struct reader *reader, struct text block);

/* At the reader's end: reports a row of totals, and empties the watch for the next input. */
void totals_watch_end(struct totals_watch *watch, const struct table *table,
                      const struct reader *reader);

#endif
