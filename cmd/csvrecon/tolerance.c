/* --tolerance: columns that are compared as numbers. */
#include "csvrecon/recon.h"
#include "key/extract.h"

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

static void read_tolerance(struct link *link, const char *amount)
{
    struct buffer padded = {0};

    buffer_set(&padded, text_of(amount));
    struct text text = buffer_text(&padded);
    struct value_rules rules = decimal_option_rules(text);
    if (!decimal_from_string(&link->tolerance, text) || link->tolerance.digits < 0)
        die("--tolerance needs a number from 0 after the '=', not %s", QUOTED(text));
    exact_read(&link->exact_tolerance, &rules, text);
    buffer_free(&padded);
}

void apply_tolerances(struct recon *recon)
{
    struct layout *left = &recon->pair.left.table.layout, *right = &recon->pair.right.table.layout;

    for (size_t i = 0, column; i < recon->tolerances.count; i++) {
        const char *amount = read_assignment(&recon->pair.left.table, "--tolerance",
                                             recon->tolerances.items[i], &column);
        struct link *each = &recon->links[column];
        read_tolerance(each, amount);
        if (!each->compared || each->right == NO_COLUMN)
            die("--tolerance %s names a key or an ignored column", recon->tolerances.items[i]);
        each->tolerant = true;
        left->extract = right->extract = check_numbers;
        left->context = right->context = recon;
    }
}

/* A number's key is the same in every spelling, and keeps every digit. */
void add_number_essence(struct reconciler *reconciler, const struct value_rules *rules,
                        struct text value)
{
    struct decimal number;

    if (!decimal_parse(&number, &(unsigned){0}, rules, value) && number.symbol) {
        reconciler->met_symbol = true;
        if (reconciler->symbols_count)
            buffer_format(&reconciler->essence, "%04x", number.symbol);
    }
    reconciler->encoder.rules = rules;
    key_append(&reconciler->encoder, &reconciler->essence, &(struct key_part){.type = KEY_NUMBER},
               value);
}

/* The fast path, for numbers of up to 16 bytes. False if either is longer, or not plain. */
static bool find_short_gap(const struct pair *pair, struct text old, struct text new,
                           struct decimal *gap)
{
    struct decimal other;
    unsigned clues;

    if (!decimal_parse_short(gap, &clues, &pair->left.table.layout.rules, old) ||
        !decimal_parse_short(&other, &clues, &pair->right.table.layout.rules, new))
        return false;
    other.digits = -other.digits;
    bool added = decimal_add(gap, &other);
    gap->digits = gap->digits < 0 ? -gap->digits : gap->digits;
    return added;
}

bool numbers_differ(struct reconciler *reconciler, struct text old, struct text new,
                    const struct link *link)
{
    const struct recon *recon = reconciler->recon;
    const struct value_rules *left = layout_rules(&recon->pair.left.table.layout,
                                                  (size_t)(link - recon->links)),
                             *right = layout_rules(&recon->pair.right.table.layout, link->right);
    bool no_old = value_is_missing(left, old), no_new = value_is_missing(right, new);
    struct decimal gap;

    if (no_old || no_new)
        return no_old != no_new;
    if (!link->tolerance.rounded && find_short_gap(&recon->pair, old, new, &gap))
        return decimal_compare(&gap, &link->tolerance) > 0;
    exact_read(&reconciler->numbers[LEFT], left, old);
    exact_read(&reconciler->numbers[RIGHT], right, new);
    if (symbols_clash(reconciler->numbers[LEFT].symbol, reconciler->numbers[RIGHT].symbol))
        die("column %s has %s in %s but %s in %s, and they have no common measure; convert them "
            "to one, or drop its --tolerance",
            table_column_label(&recon->pair.left.table, (size_t)(link - recon->links)).string,
            QUOTED(old), source_name(recon->pair.left.path), QUOTED(new),
            source_name(recon->pair.right.path));
    return !exact_within(&reconciler->numbers[LEFT], &reconciler->numbers[RIGHT],
                         &link->exact_tolerance);
}
