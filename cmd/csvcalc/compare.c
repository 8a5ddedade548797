/* Comparisons, lists, least and greatest. */
#include "csvcalc/functions.h"
#include "csvcalc/read.h"

/* order is -1, 0 or 1. */
INLINE bool is_among(unsigned orders, int order)
{
    return orders >> (order + 1) & 1;
}

static bool lacks_offset(const struct call *call, struct value time, size_t index)
{
    return (time.detail == TIMESTAMP_DATE || time.detail == TIMESTAMP_LOCAL) &&
           !call->machine->program->layout->rules.zone &&
           !((call->node->count == 2 || call->node->function == &set_function) &&
             is_constant(call->node->arguments[index]));
}

bool can_compare(const struct call *call, struct value a, struct value b)
{
    if (is_number(a) && symbols_clash(value_decimal(a).symbol, value_decimal(b).symbol))
        refuse_call(call, "two amounts have different signs, such as $ and %",
                    "take the signs off with replace() if they do not matter");
    else if (a.kind == VALUE_TIME && is_clock(a) != is_clock(b))
        refuse_call(call, "a time of day stands beside a date",
                    "join it to its date with time(date, clock)");
    else if (a.kind == VALUE_TIME && ((a.detail == TIMESTAMP_OFFSET && lacks_offset(call, b, 1)) ||
                                      (b.detail == TIMESTAMP_OFFSET && lacks_offset(call, a, 0))))
        refuse_call(call, "a time with an offset stands beside one with none",
                    "give the zone of the latter with --tz");
    else
        return true;
    return false;
}

INLINE struct value compared(struct call call, unsigned orders, struct value a, struct value b)
{
    if (LIKELY(are_short(a, b)))
        return known_truth(is_among(orders, compare_short(a, b)));
    if (a.kind == VALUE_EMPTY || b.kind == VALUE_EMPTY)
        return empty_value();
    bool plainly_fit = a.kind > VALUE_TIME || (a.kind == VALUE_TIME && a.detail == b.detail);
    if (!plainly_fit && !can_compare(&(struct call){call.machine, call.node, call.row}, a, b))
        return empty_value();
    return known_truth(is_among(orders, value_compare(a, b)));
}

void run_comparison(struct machine *machine, const struct node *node, struct rows rows,
                    struct value *out)
{
    const struct value *left = evaluate(machine, node->arguments[0], rows);
    const struct value *right = evaluate(machine, node->arguments[1], rows);
    const unsigned orders = node->function->orders;

    for (size_t i = 0; i < rows.count; i++)
        out[rows.at[i]] = compared((struct call){machine, node, rows.at[i]}, orders,
                                   left[rows.at[i]], right[rows.at[i]]);
}

static bool are_alike(struct value a, struct value b)
{
    return is_number(a) ? is_number(b) : a.kind == b.kind;
}

/* A value that reads two ways matters only beside a number or a time. */
static bool needs_settling(struct value value, struct value other)
{
    return value.kind == VALUE_IN_DOUBT &&
           (other.kind <= VALUE_TIME || other.kind == VALUE_IN_DOUBT);
}

/* Whether two fields that were read loosely are to be compared as bytes. */
static bool compare_as_bytes(struct value a, struct value b)
{
    if (a.kind == VALUE_EMPTY && b.kind == VALUE_EMPTY)
        return true;
    return a.kind == VALUE_TEXT || b.kind == VALUE_TEXT || a.kind == VALUE_TRUTH ||
           b.kind == VALUE_TRUTH ||
           (a.kind <= VALUE_TIME && b.kind <= VALUE_TIME && !are_alike(a, b));
}

/* Two fields. The arguments are both read loosely, then both as text; the constant has the orders.
 */
void run_loose_comparison(struct machine *machine, const struct node *node, struct rows rows,
                          struct value *out)
{
    const struct value *left = evaluate(machine, node->arguments[0], rows);
    const struct value *right = evaluate(machine, node->arguments[1], rows);
    const unsigned orders = (unsigned)node->constant.digits;
    struct selection texts;

    texts.count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        row_index row = rows.at[i];
        struct value a = left[row], b = right[row];
        if (UNLIKELY(needs_settling(a, b) || needs_settling(b, a))) {
            a = a.kind == VALUE_IN_DOUBT ? value_read(machine, row, a, READ_EITHER) : a;
            b = b.kind == VALUE_IN_DOUBT ? value_read(machine, row, b, READ_EITHER) : b;
        }
        if (!are_short(a, b) && compare_as_bytes(a, b))
            texts.at[texts.count++] = row;
        else
            out[row] = compared((struct call){machine, node, row}, orders, a, b);
    }
    left = evaluate(machine, node->arguments[2], rows_of(&texts));
    right = evaluate(machine, node->arguments[3], rows_of(&texts));
    for (size_t i = 0; i < texts.count; i++)
        out[texts.at[i]] = compared((struct call){machine, node, texts.at[i]}, orders,
                                    left[texts.at[i]], right[texts.at[i]]);
}

/* The arguments after the first are constants, in order. If times, they are of one form. */
static bool is_in_set(const struct node *node, struct value value)
{
    for (size_t low = 1, high = node->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = value_compare(value, node->arguments[middle]->constant);
        if (order == 0)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}

void run_in_set(struct machine *machine, const struct node *node, struct rows rows,
                struct value *out)
{
    const struct value *values = evaluate(machine, node->arguments[0], rows);

    for (size_t i = 0; i < rows.count; i++) {
        struct value value = values[rows.at[i]];
        bool unknown =
            value.kind == VALUE_EMPTY ||
            (value.kind == VALUE_TIME && !can_compare(&(struct call){machine, node, rows.at[i]},
                                                      value, node->arguments[1]->constant));
        out[rows.at[i]] = unknown ? empty_value() : known_truth(is_in_set(node, value));
    }
}

/* Empty numbers and times are passed over. */
void run_extreme(struct machine *machine, const struct node *node, struct rows rows,
                 struct value *out)
{
    for (size_t i = 0; i < node->count; i++) {
        const struct value *values = evaluate(machine, node->arguments[i], rows);
        for (size_t j = 0; j < rows.count; j++) {
            const struct call call = {machine, node, rows.at[j]};
            struct value value = values[call.row], *best = out + call.row;
            if (i > 0 && value.kind == VALUE_EMPTY)
                continue;
            if (i > 0 && best->kind != VALUE_EMPTY && !are_alike(value, *best))
                refuse_call(&call, "values of different kinds are compared",
                            "say which is meant with number(x) or time(x)");
            else if (i == 0 || best->kind == VALUE_EMPTY ||
                     (can_compare(&call, value, *best) &&
                      is_among(node->function->orders, value_compare(value, *best))))
                *best = value;
        }
    }
}
