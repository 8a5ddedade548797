/* Which texts stand for no value. */
#ifndef CSVCALC_EMPTINESS_H
#define CSVCALC_EMPTINESS_H

#include "csvcalc/expression.h"

/* Whether text is blank, or a word such as NA where a number or a time is expected. */
bool text_is_missing(const struct program *program, struct value text);

/* The same where any text may stand. What the words mean then depends on the column. */
bool text_is_empty(const struct program *program, struct value text);

/* Notes the columns that the node's arguments pass on, so that text_is_empty knows about them. */
void watch_for_empty(struct program *program, const struct node *node);

/* If any column is watched, call this on each record as it is parsed. */
void decide_na_words(struct program *program, struct table *table, const struct fields *fields);

#endif
