/* Rewriting key lists as text, for a sort that must start before any header has been read. */
#ifndef COMMON_KEYLIST_H
#define COMMON_KEYLIST_H

#include "common/words.h"

/* Each result is one list, which lasts as long as the process. */

/* Where a key has no flags of its own, gives it those of the model's key in the same place. */
struct words keylist_inherit_flags(const struct words *keys, const struct words *model);

/* Renames keys by a list of OLD=NEW. */
struct words keylist_rename(const struct words *keys, const struct words *renamings);

/* Gives the last key the flag t, unless it has flags. */
struct words keylist_end_in_time(const struct words *keys);

#endif
