/* The operators and functions. A new one is a row of the table in functions.c, and its code. */
#ifndef CSVCALC_FUNCTIONS_H
#define CSVCALC_FUNCTIONS_H

#include "csvcalc/machine.h"
#include "sys/nearest.h"

/* A function is written either for one row, or for many where that is faster or skips work. */
typedef struct value row_function(const struct call *call);
typedef void vector_function(struct machine *machine, const struct node *node, struct rows rows,
                             struct value *out);

/* Gets a node whose arguments are checked, and returns it or another to stand for it. */
typedef struct node *type_rule(struct program *program, struct node *node);

/* For a comparison: the orders of its operands that make it true. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };

struct function {
    const char *name;
    const char *usage;  /* its arguments, for a message */
    size_t least, most; /* how many it takes */
    /*
     * What each argument is made into, the last letter standing for any further ones: a number (n),
     * a time (t), text (s) or a truth (b). With a dot it stays as it is.
     */
    const char *takes;
    enum type gives;
    row_function *apply;
    vector_function *run;
    type_rule *rule; /* optional: for what takes and gives cannot say */
    unsigned orders;
};

/* Case is ignored. NULL if there is none. */
const struct function *function_named(struct text name);

/* The functions that are called by name, without the operators. */
name_source function_name;

/* The leaves of a tree, and what only the check puts in one. */
extern const struct function constant_function, name_function, column_function, conversion_function,
    loose_comparison_function, set_function, difference_function, later_function, earlier_function,
    number_bucket_function;

INLINE bool is_constant(const struct node *node)
{
    return node->function == &constant_function;
}

/* read_column.c */
vector_function run_column, run_conversion;

/* logic.c */
vector_function run_and, run_or, run_if, run_coalesce;
row_function apply_not, apply_row;
vector_function run_is_empty;

/* compare.c. can_compare refuses the row if two numbers or two times have no common measure. */
bool can_compare(const struct call *call, struct value a, struct value b);
vector_function run_comparison, run_loose_comparison, run_in_set, run_extreme;

/* arithmetic.c */
vector_function run_add, run_subtract, run_multiply;
row_function apply_divide, apply_remainder, apply_negate, apply_abs, apply_round, apply_floor,
    apply_ceil, apply_number_bucket;

/* real.c */
row_function apply_sqrt, apply_ln, apply_exp, apply_pow, apply_distance;

/* text.c */
row_function apply_concat, apply_length, apply_lower, apply_upper, apply_trim, apply_substr,
    apply_replace, apply_contains, apply_starts_with, apply_ends_with, apply_split_part, apply_text;

/* pattern.c */
row_function apply_match, apply_extract;
type_rule pattern_rule;
void pattern_free(void *pattern);
void matcher_free(struct matcher *matcher);

/* times.c */
row_function apply_time, apply_epoch, apply_difference, apply_later, apply_earlier, apply_bucket;

/* strftime.c */
row_function apply_strftime;
type_rule strftime_rule;

/* type_rules.c */
type_rule sum_rule, scaling_rule, comparison_rule, list_rule, extreme_rule, choice_rule,
    emptiness_rule, identity_rule, bucket_rule;

#endif
