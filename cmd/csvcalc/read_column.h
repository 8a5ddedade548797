/* Reading a column of a chunk's rows at once. The nodes that do so are in functions.h. */
#ifndef CSVCALC_READ_COLUMN_H
#define CSVCALC_READ_COLUMN_H

#include "csvcalc/machine.h"

/*
 * A pipe cannot be looked through again, so this tells table/settle.h the clues in the chunk's rows
 * that no expression has read. A later value in doubt is then settled as it would be in a file.
 */
void tell_unread_clues(struct machine *machine, size_t rows);

#endif
