#include "csvcalc/check.h"

#include "csvcalc/read.h"
#include "table/settle.h"

const char *type_name(enum type type)
{
    static const char *const names[] = {
        [TYPE_FIELD] = "a field",
        [TYPE_MIXED] = "a value of any type",
        [TYPE_TEXT] = "text",
        [TYPE_NUMBER] = "a number",
        [TYPE_DURATION] = "a duration",
        [TYPE_MONTHS] = "months, which can only be added to a time, or be a bucket's width",
        [TYPE_TIME] = "a time",
        [TYPE_TRUTH] = "a test",
    };
    return names[type];
}

static const enum type type_after[CONVERSIONS] = {[READ_NUMBER] = TYPE_NUMBER,
                                                  [READ_TIME] = TYPE_TIME,
                                                  [READ_EITHER] = TYPE_MIXED,
                                                  [READ_LOOSELY] = TYPE_MIXED,
                                                  [TO_TEXT] = TYPE_TEXT};

static bool needs_no_conversion(const struct node *node, enum conversion conversion)
{
    if (conversion == TO_TEXT)
        return node->type == TYPE_FIELD || node->type == TYPE_TEXT;
    return (is_numeric(node) && conversion != READ_TIME) ||
           (node->type == TYPE_TIME && conversion != READ_NUMBER);
}

static bool can_convert(const struct node *node, enum conversion conversion)
{
    if (conversion == TO_TEXT)
        return node->type != TYPE_MONTHS;
    return is_unread(node) || node->type == TYPE_TEXT ||
           (node->type == TYPE_NUMBER && conversion == READ_TIME);
}

static struct node *read_constant(struct program *program, const struct node *place,
                                  const struct node *node, enum conversion conversion)
{
    struct value value = node->constant;
    enum fault fault = constant_read(program, &value, node->type == TYPE_FIELD, conversion);

    if (fault) {
        struct complaint complaint = complaint_about_reading(fault, conversion);
        struct buffer text = {0};
        value_print(&text, node->constant, '.', NULL);
        struct excerpt shown = excerpt_of(buffer_text(&text));
        buffer_free(&text);
        refuse_node(program, place, "%s %s; %s", shown.string, complaint.what,
                    fault == FAULT_NOT_NUMBER ? "write it as in 1234.5"
                    : fault == FAULT_NOT_TIME || fault == FAULT_TWO_WAY_DATE
                        ? "write a time as in \"2024-01-31T09:30\", with the quotes"
                        : complaint.remedy);
    }
    return constant_new(program, node, type_after[conversion], value);
}

/* The node is a column, or passes some on to be read, as coalesce(a, b) does. */
static void note_readers(struct program *program, const struct node *node, bool may_be_time)
{
    if (node->function == &column_function)
        *BUFFER_PUSH(&program->readers, struct reader_of_column) =
            (struct reader_of_column){node->column, may_be_time};
    for (size_t i = 0; i < node->count; i++)
        if (node->arguments[i]->function == &column_function)
            note_readers(program, node->arguments[i], may_be_time);
}

struct node *converted(struct program *program, const struct node *place, struct node *node,
                       enum conversion conversion)
{
    if (needs_no_conversion(node, conversion))
        return node;
    if (!can_convert(node, conversion))
        refuse_node(program, place, "expected %s, not %s",
                    conversion == READ_EITHER ? "a number or a time"
                                              : type_name(type_after[conversion]),
                    type_name(node->type));
    if (node->converted[conversion])
        return node->converted[conversion];
    if (is_constant(node) && conversion != TO_TEXT)
        return node->converted[conversion] = read_constant(program, place, node, conversion);

    struct node *result = node_new(program, place, &conversion_function, 1, &node);
    result->conversion = conversion;
    result->type = type_after[conversion];
    if (conversion != TO_TEXT)
        note_readers(program, node, conversion != READ_NUMBER);
    return node->converted[conversion] = result->checked = result;
}

/* A column, or a tree from an earlier option, has no place in this expression. */
static const struct node *place_of(const struct node *node, size_t index)
{
    return node->arguments[index]->source == node->source ? node->arguments[index] : node;
}

void convert_argument(struct program *program, struct node *node, size_t index,
                      enum conversion conversion)
{
    node->arguments[index] =
        converted(program, place_of(node, index), node->arguments[index], conversion);
}

void convert_arguments(struct program *program, struct node *node, size_t first,
                       enum conversion conversion)
{
    for (size_t i = first; i < node->count; i++)
        convert_argument(program, node, i, conversion);
}

struct node *check_test(struct program *program, struct node *node)
{
    struct node *test = check(program, node);

    if (test->type != TYPE_TRUTH)
        refuse_node(program, node, "expected a test, such as x > 0 or x is not empty, not %s",
                    type_name(test->type));
    return test;
}

static struct node *check_argument(struct program *program, struct node *node, char wanted)
{
    if (wanted == 'b')
        return check_test(program, node);
    if (wanted == '.')
        return check(program, node);
    return converted(program, node, check(program, node),
                     wanted == 'n'   ? READ_NUMBER
                     : wanted == 't' ? READ_TIME
                                     : TO_TEXT);
}

struct node *check(struct program *program, struct node *node)
{
    const struct function *function = node->function;

    if (node->checked)
        return node->checked;
    if (function == &name_function)
        return node->checked = check(program, node->definition);
    for (size_t i = 0, last = strlen(function->takes) - 1; i < node->count; i++)
        node->arguments[i] =
            check_argument(program, node->arguments[i], function->takes[min_size(i, last)]);
    node->type = function->gives;
    struct node *result = function->rule ? function->rule(program, node) : node;
    return node->checked = result->checked = result;
}

void count_users(struct node *root)
{
    if (root->users++)
        return;
    for (size_t i = 0; i < root->count; i++)
        count_users(root->arguments[i]);
}

/* The columns that count are those that go into the value as numbers, or are passed on by it. */
static char choose_mark(struct table *table, struct node *node)
{
    bool takes_fields = node->function == &conversion_function || is_unread(node);

    if (node->mark)
        return node->mark;
    if (node->function == &column_function) {
        settle_output_mark(table, node->column);
        return node->mark = output_mark(table, node->column);
    }
    node->mark = output_mark(table, NO_COLUMN);
    for (size_t i = 0; i < node->count; i++) {
        struct node *each = node->arguments[i];
        bool counts = each->function == &column_function ? takes_fields && node->type != TYPE_TIME
                                                         : is_numeric(each) || is_unread(each);
        if (counts && choose_mark(table, each) == ',')
            node->mark = ',';
    }
    return node->mark;
}

void choose_marks(struct table *table, struct node *printed)
{
    if (is_numeric(printed) || printed->type == TYPE_MIXED || printed->type == TYPE_TIME)
        choose_mark(table, printed);
}
