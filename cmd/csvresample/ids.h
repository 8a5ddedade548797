/* The state of each id under --interleaved. */
#ifndef CSVRESAMPLE_IDS_H
#define CSVRESAMPLE_IDS_H

#include "cli/budget.h"
#include "csvresample/resample.h"
#include "key/keymap.h"

/* The memory that all ids together may take. */
INLINE size_t ids_budget(const struct series *series)
{
    return budget_share(series->table->settings->memory, SHARE_RESAMPLE_IDS);
}

static inline noreturn void refuse_many_ids(const struct series *series)
{
    die("%s: too many ids at once for -S; give a larger one, or sort by id and time with csvxsort "
        "and drop --interleaved",
        CURSOR_WHERE(series->cursor));
}

#endif
