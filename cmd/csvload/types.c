#include "csvload/types.h"

#include <fnmatch.h>
#include <stdlib.h>

struct column_type type_named(const struct type_name *table, const char *name)
{
    while (table->pattern && fnmatch(table->pattern, name, 0) != 0)
        table++;
    if (!table->pattern)
        return (struct column_type){KIND_TEXT};
    struct column_type type = table->type;
    const char *before = strchr(name, table->brackets == SCALE_IS_FIRST ? '(' : ',');
    if (table->brackets != SCALE_FIXED && before)
        type.scale = (int32_t)strtol(before + 1, NULL, 10);
    return type;
}
