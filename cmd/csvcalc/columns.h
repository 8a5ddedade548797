/* Looking up a plan's columns, and changing them by --select, --drop and --rename. */
#ifndef CSVCALC_COLUMNS_H
#define CSVCALC_COLUMNS_H

#include "csvcalc/plan.h"

#define FOUND ((struct lookup){LOOKUP_OK})

/* The columns as they are by now. The result lasts until the next call. */
struct columns columns_of(struct plan *plan);

struct lookup pick_columns(struct plan *plan);
struct lookup rename_columns(struct plan *plan);

#endif
