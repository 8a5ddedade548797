/*
 * For --lookup: how the right spells the numbers and times in its unflagged keys. Such a key keeps
 * 1 and 1.0 apart, so a value that both files have must have one spelling. The merge join sees a
 * second one in the neighbouring records, which unsorted files do not have.
 */
#ifndef CSVMJOIN_SPELLINGS_H
#define CSVMJOIN_SPELLINGS_H

#include "key/keymap.h"
#include "table/line_counter.h"
#include "table/walk_two.h"

/* Both maps lead from the start of a key, up to a spelling, to an offset in examples. */
struct spellings {
    struct keymap values; /* each value's first spelling */
    struct keymap others; /* its second, if it has one */
    struct buffer examples;
    struct line_counter lines;
};

struct spellings spellings_new(void);
void spellings_free(struct spellings *spellings);
size_t spellings_memory(const struct spellings *spellings);

/* Notes the key at the right's cursor. */
void spellings_add(struct spellings *spellings, struct walk_side *right);

/* Dies if the right spells a value of the key at the left's cursor in another way. */
void spellings_check(const struct spellings *spellings, struct walk *walk);

#endif
