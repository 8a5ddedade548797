/* The functions whose arguments decide among themselves how they are read. */
#include "csvcalc/check.h"
#include "csvcalc/emptiness.h"
#include "csvcalc/read.h"

#include <stdlib.h>

/* A time, or a text constant that reads as one. */
static bool is_timely(struct program *program, const struct node *node)
{
    return node->type == TYPE_TIME || (is_constant(node) && node->type == TYPE_TEXT &&
                                       constant_is_time(program, value_text(node->constant)));
}

/* Text, or a value from --let that can be nothing else. */
static bool is_plain_text(struct program *program, const struct node *node)
{
    struct value value = node->constant;

    if (!is_constant(node) || node->type != TYPE_FIELD)
        return node->type == TYPE_TEXT;
    return !constant_read(program, &value, true, READ_LOOSELY) && value.kind == VALUE_TEXT;
}

/* How the arguments are to be read if they are compared with each other. */
static enum conversion common_reading(struct program *program, const struct node *node)
{
    bool time = false, number = false, text = false, time_constant = false, field = false;

    for (size_t i = 0; i < node->count; i++) {
        const struct node *each = node->arguments[i];
        time |= each->type == TYPE_TIME;
        number |= is_numeric(each) || each->type == TYPE_MONTHS;
        text |= is_plain_text(program, each) || each->type == TYPE_TRUTH;
        time_constant |= is_timely(program, each);
        field |= is_unread(each);
    }
    if (time || (time_constant && field))
        return READ_TIME;
    return number ? READ_NUMBER : text ? TO_TEXT : READ_LOOSELY;
}

struct node *comparison_rule(struct program *program, struct node *node)
{
    struct node *left = node->arguments[0], *right = node->arguments[1];
    enum conversion reading = common_reading(program, node);

    if (left->type == TYPE_TRUTH && right->type == TYPE_TRUTH)
        return node;
    convert_arguments(program, node, 0, reading);
    if (reading != READ_LOOSELY)
        return node;
    /* See run_loose_comparison. */
    struct node *parts[] = {node->arguments[0], node->arguments[1],
                            converted(program, node, left, TO_TEXT),
                            converted(program, node, right, TO_TEXT)};
    struct node *loose =
        node_new(program, node, &loose_comparison_function, COUNT_OF(parts), parts);
    loose->type = TYPE_TRUTH;
    loose->constant = short_value(node->function->orders, 0);
    return loose;
}

static int compare_constants(const void *a, const void *b)
{
    return value_compare((*(struct node *const *)a)->constant,
                         (*(struct node *const *)b)->constant);
}

/* x in (a, b) is x = a or x = b. If x is read one way, and meets only constants, they are sorted.
 */
struct node *list_rule(struct program *program, struct node *node)
{
    struct node *subject = node->arguments[0], **tests = node->arguments + 1;
    size_t count = node->count - 1;
    bool is_set = true;

    for (size_t i = 0; i < count; i++) {
        tests[i] = check(program, node_new(program, node, function_named(text_of("=")), 2,
                                           (struct node *[]){subject, tests[i]}));
        const struct node *item = tests[i]->arguments[1];
        is_set &= tests[i]->function->run == run_comparison && is_constant(item) &&
                  item->constant.kind != VALUE_EMPTY &&
                  tests[i]->arguments[0] == tests[0]->arguments[0] &&
                  (item->constant.kind != VALUE_TIME ||
                   item->constant.detail == tests[0]->arguments[1]->constant.detail);
    }
    if (!is_set)
        return check(program, node_new(program, node, function_named(text_of("or")), count, tests));
    node->function = &set_function;
    node->arguments[0] = tests[0]->arguments[0];
    for (size_t i = 0; i < count; i++)
        tests[i] = tests[i]->arguments[1];
    qsort(tests, count, sizeof(struct node *), compare_constants);
    return node;
}

struct node *extreme_rule(struct program *program, struct node *node)
{
    enum conversion reading = common_reading(program, node);

    convert_arguments(program, node, 0, reading == READ_LOOSELY ? READ_EITHER : reading);
    node->type = reading == TO_TEXT ? TYPE_TEXT : node->arguments[0]->type;
    return node;
}

static bool is_span(const struct node *node)
{
    return node->type == TYPE_DURATION || node->type == TYPE_MONTHS;
}

/* Whether a + b moves the time a by b. */
static bool moves_time(struct program *program, const struct node *a, const struct node *b)
{
    return is_span(b) ? !is_numeric(a) && !is_span(a) : is_timely(program, a) && is_numeric(b);
}

static struct node *as_moved_time(struct program *program, struct node *node, bool adding)
{
    node->function = adding ? &later_function : &earlier_function;
    node->type = TYPE_TIME;
    convert_argument(program, node, 0, READ_TIME);
    if (!is_span(node->arguments[1]))
        convert_argument(program, node, 1, READ_NUMBER);
    return node;
}

struct node *sum_rule(struct program *program, struct node *node)
{
    struct node *left = node->arguments[0], *right = node->arguments[1];
    bool adding = node->function->run == run_add;

    if (adding && (moves_time(program, right, left) || right->type == TYPE_TIME)) {
        node->arguments[0] = right;
        node->arguments[1] = left;
        return as_moved_time(program, node, true);
    }
    if (moves_time(program, left, right) || (adding && left->type == TYPE_TIME))
        return as_moved_time(program, node, adding);
    if (!adding && (is_timely(program, left) || is_timely(program, right))) {
        node->function = &difference_function;
        convert_arguments(program, node, 0, READ_TIME);
        return node;
    }
    bool may_be_times = !adding && !is_numeric(left) && !is_numeric(right);
    convert_arguments(program, node, 0, may_be_times ? READ_EITHER : READ_NUMBER);
    if (is_span(left) && is_span(right))
        node->type = TYPE_DURATION;
    return node;
}

/* n * 1h and 1h / n are durations. A negative constant stays a constant. */
struct node *scaling_rule(struct program *program, struct node *node)
{
    const struct node *left = node->arguments[0], *right = node->arguments[node->count - 1];

    if (node->count == 1)
        node->type = left->type;
    else if (is_span(left) != is_span(right) && (is_span(left) || node->function->run))
        node->type = TYPE_DURATION;
    if (node->count > 1 || !is_constant(left) || !is_number(left->constant))
        return node;
    struct decimal number = value_decimal(left->constant);
    number.digits = -number.digits;
    return constant_new(program, node, left->type, number_value(&program->arena, number));
}

struct node *identity_rule(struct program *program, struct node *node)
{
    (void)program;
    return node->arguments[0];
}

struct node *emptiness_rule(struct program *program, struct node *node)
{
    watch_for_empty(program, node);
    return node;
}

/* if and coalesce pass fields on as they are spelled, so whatever uses the result reads them. */
struct node *choice_rule(struct program *program, struct node *node)
{
    size_t first = node->function->run == run_if;

    node->type = node->arguments[first]->type;
    for (size_t i = first; i < node->count; i++) {
        const struct node *each = node->arguments[i];
        if (each->type == TYPE_MONTHS)
            refuse_node(program, node, "%s cannot take %s", node->function->name,
                        type_name(each->type));
        if (each->type != node->type)
            node->type = is_numeric(each) && is_numeric(node) ? TYPE_NUMBER : TYPE_MIXED;
    }
    return first ? node : emptiness_rule(program, node);
}

struct node *bucket_rule(struct program *program, struct node *node)
{
    const struct node *width = node->arguments[1];

    if (is_constant(width) && is_number(width->constant) &&
        value_decimal(width->constant).digits <= 0)
        refuse_node(program, node, "a bucket's width must be more than zero");
    if (is_span(width)) {
        convert_argument(program, node, 0, READ_TIME);
        return node;
    }
    if (node->arguments[0]->type == TYPE_TIME)
        refuse_node(program, node, "the width needs a unit, as in bucket(t, 5min)");
    node->function = &number_bucket_function;
    node->type = TYPE_NUMBER;
    convert_arguments(program, node, 0, READ_NUMBER);
    return node;
}
