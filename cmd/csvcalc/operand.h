/* The leaves of a tree: constants, and the names of columns. */
#ifndef CSVCALC_OPERAND_H
#define CSVCALC_OPERAND_H

#include "csvcalc/expression.h"
#include "csvcalc/token.h"

/* NULL if the token is none. Dies if it is a faulty one. */
struct node *operand_of(struct program *program, const struct node *place, struct token token);

#endif
