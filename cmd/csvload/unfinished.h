/*
 * A file that is mended after its load failed has a new digest, so the pieces that are in would be
 * loaded again. The ledger therefore also notes where a file came from: its name, and for a pipe,
 * which has none, hashes of its first and last bytes.
 */
#ifndef CSVLOAD_UNFINISHED_H
#define CSVLOAD_UNFINISHED_H

#include "csvload/load.h"

/* Sets load->ledger.file_name and file_ends. */
void identify_file(struct load *load);

/* Dies if the file may be a changed copy of one that is partly loaded. */
void refuse_changed_file(const struct load *load, struct connection *connection);

#endif
