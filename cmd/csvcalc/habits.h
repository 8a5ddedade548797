/* What users bring from SQL, awk and spreadsheets, and what to write instead. */
#ifndef CSVCALC_HABITS_H
#define CSVCALC_HABITS_H

#include "csvcalc/plan.h"
#include "csvcalc/token.h"

/* The end of a message about a word or a function that the language lacks, or NULL. */
const char *advice_for_word(struct token word);
const char *advice_for_function(struct token name);

/* A column's name as an expression must have it, such as [Unit Price], fit for a message. */
const char *in_brackets(struct text name);

/* Dies of a test such as "Vehicle ID" = 'V7', which reads no column though it seems to name one. */
void refuse_quoted_columns(struct program *program, const struct step *step,
                           const struct header *names);

#endif
