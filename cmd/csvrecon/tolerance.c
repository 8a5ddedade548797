/* --tolerance: columns that are compared as numbers. */
#include "csvrecon/recon.h"

#include <math.h>

/* In the parsing threads, so that a bad number is reported, or set aside, like any other. */
static bool check_numbers(const void *context, struct parser *parser, const struct fields *fields,
                          void *extra)
{
    const struct recon *recon = context;
    bool left = parser->layout == &recon->pair.left.table.layout;

    (void)extra;
    for (size_t column = 0; column < recon->columns; column++) {
        const struct link *each = &recon->links[column];
        if (!each->tolerant)
            continue;
        struct text value =
            left ? left_value(recon, fields, column) : field_value(fields, each->right);
        if (!value_is_missing(&parser->layout->rules, value) &&
            !decimal_extract(&(struct decimal){0}, parser, fields, left ? column : each->right,
                             value))
            return false;
    }
    return true;
}

void apply_tolerances(struct recon *recon)
{
    struct layout *left = &recon->pair.left.table.layout, *right = &recon->pair.right.table.layout;

    for (size_t i = 0, column; i < recon->tolerances.count; i++) {
        const char *amount = read_assignment(&recon->pair.left.table, "--tolerance",
                                             recon->tolerances.items[i], &column);
        struct link *each = &recon->links[column];
        if (!decimal_from_string(&each->tolerance, text_of(amount)) || each->tolerance.digits < 0)
            die("--tolerance needs a number from 0 after the '=', not %s", QUOTED(text_of(amount)));
        if (!each->compared || each->right == NO_COLUMN)
            die("--tolerance %s names a key or an ignored column", recon->tolerances.items[i]);
        each->tolerant = true;
        left->extract = right->extract = check_numbers;
        left->context = right->context = recon;
    }
}

bool read_number(const struct side *side, struct text value, struct decimal *number)
{
    unsigned clues;
    return !value_is_missing(&side->table.layout.rules, value) &&
           !decimal_parse(number, &clues, &side->table.layout.rules, value);
}

bool numbers_differ(const struct recon *recon, struct text old, struct text new,
                    const struct decimal *tolerance)
{
    struct decimal a, b;
    bool has_a = read_number(&recon->pair.left, old, &a),
         has_b = read_number(&recon->pair.right, new, &b);

    if (!has_a || !has_b)
        return has_a != has_b;
    struct decimal gap = {-b.digits, b.scale, b.rounded};
    if (!decimal_add_any(&gap, &a))
        return decimal_compare(&a, &b) != 0 &&
               !(fabsl(decimal_difference(&a, &b)) <= decimal_approximate(tolerance));
    gap.digits = gap.digits < 0 ? -gap.digits : gap.digits;
    return decimal_compare(&gap, tolerance) > 0;
}
