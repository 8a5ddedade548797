/*
 * With -H, a file's first record settles its dialect. But any record may come first in a piece or
 * a run, even one that looks like a sep= line or has a CR. Where it would be misread, a line above
 * it states the dialect of the whole table instead:
 *
 *     #csvtape columns=3 delimiter=44
 */
#ifndef TABLE_PIECE_H
#define TABLE_PIECE_H

#include "table/table.h"

#define PIECE_LINE_START "#csvtape columns="

/* Appends that line if the piece needs it. records is the piece's start, with line ends. */
void piece_preface(const void *table, struct text records, struct buffer *line);

/* table_write_header for a piece in a file or a pipe. */
void table_write_piece_header(const struct table *table, struct sink *sink);

/*
 * If the reader is at such a line, passes it, and gives header its dialect and number of columns.
 */
bool piece_read_dialect(struct header *header, struct reader *reader, bool quotes);

#endif
