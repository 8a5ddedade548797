/* --tolerance: columns that are compared as numbers, or as times (times.c). */
#include "csvrecon/recon.h"
#include "key/extract.h"

/* The fault just noted is that the value is no number. For a time, --na would be bad advice. */
static void advise_unit_for_time(struct parser *parser, size_t column, struct text value)
{
    struct batch *batch = parser->batch;
    struct finding *finding = BUFFER_ITEMS(&batch->findings, struct finding) +
                              BUFFER_COUNT(&batch->findings, struct finding) - 1;

    if (finding->fault != FAULT_NOT_NUMBER ||
        !is_number_or_time(layout_rules(parser->layout, column), value))
        return;
    finding->wording = (uint32_t)batch->wordings.size + 1;
    buffer_format(&batch->wordings, "%s is not a number%c", QUOTED(value), '\0');
    buffer_format(&batch->wordings, "to compare times, give --tolerance a unit, as in 0s or 2d%c",
                  '\0');
}

static bool check_number(struct parser *parser, const struct fields *fields, size_t column,
                         struct text value)
{
    if (value_is_missing(&parser->layout->rules, value) ||
        decimal_extract(&(struct decimal){0}, parser, fields, column, value))
        return true;
    if (!parser->again)
        advise_unit_for_time(parser, column, value);
    return false;
}

static bool check_value(const struct link *link, struct parser *parser, const struct fields *fields,
                        size_t column, struct text value)
{
    struct timestamp stamp;
    unsigned clues = 0;

    if (!link->time_tolerance.text)
        return check_number(parser, fields, column, value);
    enum fault fault = timestamp_parse(&stamp, &clues, layout_rules(parser->layout, column), value);
    return parser_note(parser, fields, column, fault, clues);
}

/* In the parsing threads, so that a bad value is reported, or set aside, like any other. */
static bool check_values(const void *context, struct parser *parser, const struct fields *fields,
                         void *extra)
{
    const struct recon *recon = context;
    bool left = parser->layout == &recon->pair.left.table.layout;

    (void)extra;
    for (size_t column = 0; column < recon->columns; column++) {
        const struct link *each = &recon->links[column];
        if (each->tolerant && !check_value(each, parser, fields, left ? column : each->right,
                                           left ? left_value(recon, fields, column)
                                                : field_value(fields, each->right)))
            return false;
    }
    return true;
}

static void read_tolerance(struct link *link, const char *amount)
{
    struct duration duration;
    struct buffer padded = {0};
    bool is_time = !read_duration(&duration, amount) && !duration.bare && !duration.months;

    link->time_tolerance = is_time ? duration : (struct duration){0};
    if (is_time)
        return;
    buffer_set(&padded, text_of(amount));
    struct text text = buffer_text(&padded);
    struct value_rules rules = decimal_option_rules(text);
    if (!decimal_from_string(&link->tolerance, text) || link->tolerance.digits < 0)
        die("--tolerance needs a number from 0 after the '=', or for times a duration such as 0s "
            "or 2d, not %s%s",
            QUOTED(text), strchr(amount, '=') ? "; repeat the option for each column" : "");
    exact_read(&link->exact_tolerance, &rules, text);
    buffer_free(&padded);
}

void read_tolerances(struct recon *recon, const struct table *left)
{
    for (size_t i = 0, column; i < recon->tolerances.count; i++) {
        const char *amount =
            read_assignment(left, "--tolerance", recon->tolerances.items[i], &column);
        struct link *each = &recon->links[column];
        read_tolerance(each, amount);
        if (!each->compared || each->right == NO_COLUMN)
            die("--tolerance %s names a key or an ignored column", recon->tolerances.items[i]);
        each->tolerant = true;
        *BUFFER_PUSH(&recon->tolerant_columns, size_t) = column;
    }
}

void apply_tolerances(struct recon *recon)
{
    struct layout *left = &recon->pair.left.table.layout, *right = &recon->pair.right.table.layout;

    if (recon->tolerances.count) {
        left->extract = right->extract = check_values;
        left->context = right->context = recon;
    }
}

bool is_read_alike(const struct recon *recon, size_t column)
{
    const struct link *link = &recon->links[column];
    const struct value_rules *left = layout_rules(&recon->pair.left.table.layout, column),
                             *right = layout_rules(&recon->pair.right.table.layout, link->right);

    if (left->settled != right->settled)
        return false;
    if (!link->time_tolerance.text)
        return left->decimal == right->decimal && left->point_may_group == right->point_may_group;
    return left->dates == right->dates && left->zone == right->zone &&
           left->time_format == right->time_format;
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
