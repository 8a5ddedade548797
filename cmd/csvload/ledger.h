/*
 * The ledger has a row for each piece of each load. This is a stored format: see csvload(1).
 *
 * The first run writes all of a load's rows in one transaction, so every later run, and every run
 * beside it, works on the same pieces whatever its -b. A piece is claimed by updating its row in
 * the transaction that loads it. A second claimant waits for that row's lock, then finds it taken.
 */
#ifndef CSVLOAD_LEDGER_H
#define CSVLOAD_LEDGER_H

#include "csvload/load.h"

#define LEDGER "csvload_ledger"

/* The columns that every format has, and those of them that make a struct piece. */
#define PIECE_COLUMNS "first_byte, end_byte, first_line, loaded"
#define LEDGER_COLUMNS "table_name, digest, piece, " PIECE_COLUMNS

/* Replaces load->pieces with those that the ledger has, if it has any. */
void ledger_open(struct load *load, struct connection *connection);

/* Within the piece's transaction. False on failure; connection->changed is 0 if it is loaded. */
bool ledger_claim(const struct load *load, struct connection *connection, size_t piece);

/* The last step of that transaction. visible: the table shows a row now. False on failure. */
bool ledger_record(const struct load *load, struct connection *connection, size_t piece,
                   uint64_t rows, bool visible);

/* For migrate.c. ledger_read adds to a buffer of struct piece; ledger_write is false on failure. */
struct piece next_piece(struct cells *cells);
void ledger_read(const struct ledger *ledger, struct connection *connection, const char *digest,
                 struct buffer *pieces);
bool ledger_write(const struct ledger *ledger, struct connection *connection, const char *digest,
                  const struct buffer *pieces);

#endif
