/* Pairing the columns of two headers by name, for --union and csvrecon. */
#ifndef TABLE_NAMESAKES_H
#define TABLE_NAMESAKES_H

#include "lib/header.h"

#define NO_PARTNER SIZE_MAX

/* A header's name without regard to case and outer blanks. The result lies in scratch. */
struct text loose_name(struct buffer *scratch, struct text name);

/*
 * partners has, for each column of one, its column in other or NO_PARTNER. This pairs those that
 * are still free: by exact name, then by loose name. Columns of one name pair off in order.
 */
void pair_namesakes(const struct header *one, const struct header *other, size_t *partners);

#endif
