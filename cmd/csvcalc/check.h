/* Settling the types in a tree. A fault of types ends the program, with a caret under its place. */
#ifndef CSVCALC_CHECK_H
#define CSVCALC_CHECK_H

#include "csvcalc/functions.h"

/* Returns the tree to evaluate. The names in it must have their definitions. */
struct node *check(struct program *program, struct node *node);

/* check for a tree that must be a test. */
struct node *check_test(struct program *program, struct node *node);

/* Call once for each checked tree that will be evaluated, in their order. */
void count_users(struct node *root);

/* Call before the first row is read, for each node whose values are printed. */
void choose_marks(struct table *table, struct node *printed);

/* For type rules: converts one argument of a node, or all of them from first on. */
void convert_argument(struct program *program, struct node *node, size_t index,
                      enum conversion conversion);
void convert_arguments(struct program *program, struct node *node, size_t first,
                       enum conversion conversion);

/* A checked node, converted. A fault is shown at place. */
struct node *converted(struct program *program, const struct node *place, struct node *node,
                       enum conversion conversion);

/* "a number", for a message. */
const char *type_name(enum type type);

INLINE bool is_unread(const struct node *node)
{
    return node->type == TYPE_FIELD || node->type == TYPE_MIXED;
}

INLINE bool is_numeric(const struct node *node)
{
    return node->type == TYPE_NUMBER || node->type == TYPE_DURATION;
}

#endif
