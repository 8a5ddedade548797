/* Tests and choices. An argument is evaluated only for the rows whose result it can still decide.
 */
#include "csvcalc/check.h"
#include "csvcalc/emptiness.h"
#include "csvcalc/read.h"

INLINE void run_chain(struct machine *machine, const struct node *node, struct rows rows,
                      struct value *out, enum truth decisive)
{
    struct selection open;

    for (size_t i = 0; i < node->count && rows.count; i++) {
        const struct value *values = evaluate(machine, node->arguments[i], rows);
        size_t count = 0;
        for (size_t j = 0; j < rows.count; j++) {
            row_index row = open.at[count] = rows.at[j];
            int64_t truth = values[row].truth;
            bool stays_unknown = (i > 0) & (out[row].truth == TRUTH_UNKNOWN) & (truth != decisive);
            out[row] = truth_value(stays_unknown ? TRUTH_UNKNOWN : truth);
            count += truth != decisive;
        }
        rows = (struct rows){open.at, count};
    }
}

void run_and(struct machine *machine, const struct node *node, struct rows rows, struct value *out)
{
    run_chain(machine, node, rows, out, TRUTH_FALSE);
}

void run_or(struct machine *machine, const struct node *node, struct rows rows, struct value *out)
{
    run_chain(machine, node, rows, out, TRUTH_TRUE);
}

struct value apply_not(const struct call *call)
{
    return known_truth(argument(call, 0).truth == TRUTH_FALSE);
}

static bool is_empty(const struct machine *machine, struct value value, bool beside_number)
{
    if (value.kind != VALUE_TEXT)
        return value.kind == VALUE_EMPTY;
    return (beside_number ? text_is_missing : text_is_empty)(machine->program, value);
}

void run_is_empty(struct machine *machine, const struct node *node, struct rows rows,
                  struct value *out)
{
    const struct value *values = evaluate(machine, node->arguments[0], rows);

    for (size_t i = 0; i < rows.count; i++)
        out[rows.at[i]] = known_truth(is_empty(machine, values[rows.at[i]], false));
}

void run_if(struct machine *machine, const struct node *node, struct rows rows, struct value *out)
{
    const struct value *tests = evaluate(machine, node->arguments[0], rows);
    struct selection branch;

    for (size_t side = 1; side <= 2; side++) {
        size_t count = 0;
        for (size_t i = 0; i < rows.count; i++) {
            branch.at[count] = rows.at[i];
            count += (tests[rows.at[i]].truth == TRUTH_TRUE) == (side == 1);
        }
        const struct value *values =
            evaluate(machine, node->arguments[side], (struct rows){branch.at, count});
        for (size_t i = 0; i < count; i++)
            out[branch.at[i]] = values[branch.at[i]];
    }
}

void run_coalesce(struct machine *machine, const struct node *node, struct rows rows,
                  struct value *out)
{
    struct selection open;
    bool beside_number = false;

    for (size_t i = 0; i < node->count; i++)
        beside_number |= is_numeric(node->arguments[i]) || node->arguments[i]->type == TYPE_TIME;
    for (size_t i = 0; i < node->count && rows.count; i++) {
        const struct value *values = evaluate(machine, node->arguments[i], rows);
        size_t count = 0;
        for (size_t j = 0; j < rows.count; j++) {
            row_index row = open.at[count] = rows.at[j];
            out[row] = values[row];
            count += is_empty(machine, values[row], beside_number);
        }
        rows = (struct rows){open.at, count};
    }
}

struct value apply_row(const struct call *call)
{
    const struct machine *machine = call->machine;

    return short_value((int64_t)(machine->batch->rows_before + machine->first + call->row + 1), 0);
}
