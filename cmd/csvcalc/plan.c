#include "csvcalc/plan.h"

#include "csvcalc/check.h"
#include "csvcalc/columns.h"
#include "csvcalc/habits.h"

#include <stdlib.h>

/* Reads the NAME of NAME=EXPR, which may be in brackets or quotes. Returns where EXPR begins. */
static size_t parse_name(struct program *program, struct step *step)
{
    const char *argument = step->source.argument;
    struct token token = token_at(argument);
    bool enclosed = token.kind == TOKEN_BRACKETED || token.kind == TOKEN_TEXT;
    const char *equals = strchr(enclosed ? token.text.data + token.text.size : argument, '=');

    if (equals)
        step->name = text_trim((struct text){argument, (size_t)(equals - argument)});
    if (!step->name.size)
        die("--add needs NAME=EXPR, such as 'total=price * n', not %s", QUOTED(text_of(argument)));
    char *name = (char *)arena_copy(&program->arena, step->name).data;
    step->name.size = enclosed && step->name.size == token.text.size ? token_unquote(token, name)
                                                                     : step->name.size;
    step->name.data = name;
    return (size_t)(equals + 1 - argument);
}

void plan_parse(struct plan *plan)
{
    struct program *program = &plan->program;

    for (size_t i = 0; i < plan_step_count(plan); i++) {
        struct step *step = plan_steps(plan) + i;
        size_t start = strcmp(step->source.option, "--add") == 0 ? parse_name(program, step) : 0;
        step->first_node = program_size(program);
        step->root = expression_parse(program, &step->source, start);
        step->end_node = program_size(program);
    }
}

static struct lookup bind_names(struct plan *plan, const struct step *step)
{
    const struct columns columns = columns_of(plan), numbers = {NULL, columns.count};

    for (size_t number = step->first_node; number < step->end_node; number++) {
        struct node *node = program_node(&plan->program, number);
        size_t index;
        if (node->function != &name_function)
            continue;
        struct lookup lookup = column_find(node->by_number ? numbers : columns, node->name, &index);
        if (lookup.status) {
            const char *advice = advice_for_word((struct token){TOKEN_WORD, node->name});
            lookup.shown = expression_shown(&plan->program, node->source, node->at);
            if (advice) {
                char *shown = format_string("%s%s", advice, lookup.shown);
                lookup.shown = arena_copy(&plan->program.arena, text_of(shown)).data;
                free(shown);
            }
            return lookup;
        }
        struct output_column *column = plan_columns(plan) + index;
        if (!column->node)
            column->node = column_new(&plan->program, column->input);
        node->definition = column->node;
    }
    refuse_quoted_columns(&plan->program, step, columns.header);
    return FOUND;
}

/* It replaces the column of exactly that name or, if the input has no header, of that number. */
static struct lookup add_column(struct plan *plan, const struct step *step, bool has_header)
{
    size_t index = plan_width(plan), found = 0;

    for (size_t i = 0; i < plan_width(plan); i++) {
        if (text_equal(plan_columns(plan)[i].name, step->name)) {
            index = i;
            found++;
        }
    }
    if (found > 1)
        return (struct lookup){LOOKUP_AMBIGUOUS, step->name};
    if (!found &&
        (has_header || column_find((struct columns){NULL, index}, step->name, &index).status)) {
        index = plan_width(plan);
        *BUFFER_PUSH(&plan->columns, struct output_column) = (struct output_column){step->name};
    }
    plan_columns(plan)[index].input = NO_COLUMN;
    plan_columns(plan)[index].node = step->root;
    return FOUND;
}

static struct lookup bind_columns(struct plan *plan, struct columns columns)
{
    struct lookup lookup = FOUND;

    plan->input_width = columns.count;
    plan->columns.size = 0;
    for (size_t i = 0; i < columns.count; i++) {
        struct text name = columns.header ? header_name(columns.header, i) : text_of("");
        *BUFFER_PUSH(&plan->columns, struct output_column) =
            (struct output_column){arena_copy(&plan->program.arena, name), i};
    }
    for (size_t i = 0; i < plan_step_count(plan) && !lookup.status; i++) {
        const struct step *step = plan_steps(plan) + i;
        lookup = bind_names(plan, step);
        if (!lookup.status && step->name.data)
            lookup = add_column(plan, step, columns.header != NULL);
    }
    if (!lookup.status)
        lookup = pick_columns(plan);
    if (lookup.status)
        return lookup;
    if (plan_width(plan) == 0)
        die("--drop leaves no column");
    lookup = rename_columns(plan);
    if (lookup.status && plan->select.count + plan->drop.count)
        lookup.shown = "; --rename sees only the columns that --select or --drop leaves";
    return lookup;
}

struct lookup plan_bind(struct plan *plan, struct columns columns)
{
    if (columns.header || columns.count < MAX_COLUMNS)
        return bind_columns(plan, columns);
    /* Records may have any width: take the least that has the columns asked for. */
    for (columns.count = plan->input_width;;) {
        struct lookup lookup = bind_columns(plan, columns);
        size_t wanted =
            lookup.status == LOOKUP_NO_SUCH_NUMBER ? strtoul(lookup.word.data, NULL, 10) : 0;
        if (wanted <= columns.count || wanted > MAX_COLUMNS)
            return lookup;
        columns.count = wanted;
    }
}

void plan_check(struct plan *plan, struct table *table)
{
    struct program *program = &plan->program;

    program->layout = &table->layout;
    for (size_t i = 0; i < plan_step_count(plan); i++) {
        struct step *step = plan_steps(plan) + i;
        struct node *root = (step->name.data ? check : check_test)(program, step->root);
        if (root->type == TYPE_MONTHS)
            refuse_node(program, step->root, "a column cannot hold %s", type_name(root->type));
        step->root = root;
        count_users(root);
        choose_marks(table, root);
    }
    for (size_t number = 0; number < program_size(program); number++) {
        const struct node *node = program_node(program, number);
        if (node->function == &conversion_function && node->conversion == TO_TEXT)
            choose_marks(table, node->arguments[0]);
    }
    for (size_t i = 0; i < plan_width(plan); i++) {
        struct output_column *column = plan_columns(plan) + i;
        column->node = column->input == NO_COLUMN ? column->node->checked : NULL;
    }
}

void plan_free(struct plan *plan)
{
    program_free(&plan->program);
    buffer_free(&plan->steps);
    buffer_free(&plan->columns);
    header_free(&plan->names);
}

bool plan_keeps_columns(const struct plan *plan)
{
    for (size_t i = 0; i < plan_width(plan); i++)
        if (plan_columns(plan)[i].input != i)
            return false;
    return plan_width(plan) == plan->input_width && !plan->select.count;
}
