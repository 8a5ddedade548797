/*
 * Format 1 of the ledger knew a table by the name that was typed, in whichever ledger the user's
 * search path found. Such rows are copied under the key that the table has now. They are removed
 * unless they may also mean another table.
 */
#ifndef CSVLOAD_MIGRATE_H
#define CSVLOAD_MIGRATE_H

#include "csvload/load.h"

/* Dies if there is no telling which table an old load of this file went to. */
void migrate_old_rows(const struct load *load, struct connection *connection);

#endif
