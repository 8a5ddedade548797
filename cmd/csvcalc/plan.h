/* What the options ask for: the steps that each row goes through, and the columns that come out. */
#ifndef CSVCALC_PLAN_H
#define CSVCALC_PLAN_H

#include "csvcalc/expression.h"

/* One --where or --add. */
struct step {
    struct expression source;
    struct text name; /* of the column that it makes; its data is NULL for --where */
    struct node *root;
    size_t first_node, end_node; /* the numbers of those that its parsing made */
};

struct output_column {
    struct text name;
    size_t input;      /* the column that it copies, or NO_COLUMN */
    struct node *node; /* its value: NULL for a copied column that no expression names */
    bool renamed;
};

struct plan {
    struct program program;
    struct buffer steps; /* of struct step */
    struct words select, drop, rename;

    size_t input_width;
    struct buffer columns; /* of struct output_column */
    struct header names;   /* of those columns, for looking them up */
};

INLINE size_t plan_step_count(const struct plan *plan)
{
    return BUFFER_COUNT(&plan->steps, struct step);
}

INLINE struct step *plan_steps(const struct plan *plan)
{
    return BUFFER_ITEMS(&plan->steps, struct step);
}

INLINE size_t plan_width(const struct plan *plan)
{
    return BUFFER_COUNT(&plan->columns, struct output_column);
}

INLINE struct output_column *plan_columns(const struct plan *plan)
{
    return BUFFER_ITEMS(&plan->columns, struct output_column);
}

/* Call these in this order. plan_bind may be tried on several headers; the last one counts. */
void plan_parse(struct plan *plan);
struct lookup plan_bind(struct plan *plan, struct columns columns);
void plan_check(struct plan *plan, struct table *table);
void plan_free(struct plan *plan);

/* Whether the output has the input's columns, apart from their names. */
bool plan_keeps_columns(const struct plan *plan);

#endif
