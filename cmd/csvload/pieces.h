/* Workers take pieces in turn. Each reads its own byte range, and has its own connection. */
#ifndef CSVLOAD_PIECES_H
#define CSVLOAD_PIECES_H

#include "csvload/load.h"

/* Returns whether all are loaded now. */
bool load_pieces(struct load *load, struct connection *first);

#endif
