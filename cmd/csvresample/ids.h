/* The state of each id under --interleaved. */
#ifndef CSVRESAMPLE_IDS_H
#define CSVRESAMPLE_IDS_H

#include "cli/budget.h"
#include "csvresample/overflow.h"
#include "key/keymap.h"

/* The memory that all ids together may take. */
INLINE size_t ids_budget(const struct series *series)
{
    return budget_share(series->table->settings->memory, SHARE_RESAMPLE_IDS);
}

#endif
