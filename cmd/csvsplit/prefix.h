/* The names of pieces, and the checks before any is written. */
#ifndef CSVSPLIT_PREFIX_H
#define CSVSPLIT_PREFIX_H

#include "cli/settings.h"

enum { NUMBER_DIGITS = 9 };

/* A name such as part-000000001.csv, in new memory. */
char *numbered_piece(const char *prefix, uint64_t number);

/* Makes the prefix's directories, and dies if it has pieces already. */
void claim_prefix(const char *prefix, bool numbered);

#endif
