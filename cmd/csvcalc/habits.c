#include "csvcalc/habits.h"

#include "csvcalc/functions.h"

#include <stdlib.h>

struct habit {
    const char *words, *advice;
};

#define PART_OF_TIME(words, format)                                                                \
    {                                                                                              \
        words, "; write strftime(t, \"" format "\")"                                               \
    }

static const struct habit words[] = {
    {"like ilike",
     "; to match text, write contains(x, \"a\"), starts_with(x, \"a\") or x ~ \"^a.*z$\""},
    {"regexp rlike", "; to match a pattern, write x ~ \"pattern\""},
    {"null", "; write x is empty, or x is not empty"},
    {"when", "; in place of case, write if(test, a, b)"},
    {0},
};

static const struct habit functions[] = {
    PART_OF_TIME("year", "%Y"),
    PART_OF_TIME("month", "%m"),
    PART_OF_TIME("day dayofmonth", "%d"),
    PART_OF_TIME("hour", "%H"),
    PART_OF_TIME("minute", "%M"),
    PART_OF_TIME("second", "%S"),
    PART_OF_TIME("weekday dayofweek", "%u"),
    PART_OF_TIME("date", "%Y-%m-%d"),
    {"date_trunc time_bucket", "; write bucket(t, 1d)"},
    {"isnull isblank", "; write x is empty"},
    {"ifnull nvl", "; write coalesce(x, y)"},
    {"sum count avg mean", "; csvgroup and csvwindow compute over several rows"},
    {0},
};

static const char *advice_among(const struct habit *habits, struct token token)
{
    while (habits->words && !token_is(token, habits->words))
        habits++;
    return habits->advice;
}

const char *advice_for_word(struct token word)
{
    return advice_among(words, word);
}

const char *advice_for_function(struct token name)
{
    return advice_among(functions, name);
}

const char *in_brackets(struct text name)
{
    struct buffer written = {0};

    buffer_add_byte(&written, '[');
    for (size_t i = 0; i < name.size; i++) {
        buffer_add_byte(&written, name.data[i]);
        if (name.data[i] == ']')
            buffer_add_byte(&written, ']');
    }
    buffer_add_byte(&written, ']');
    return format_string("%s", QUOTED(buffer_text(&written)));
}

/* The x of lower(trim(x)). */
static const struct node *subject_of(const struct node *node)
{
    while (node->count)
        node = node->arguments[0];
    return node;
}

static void refuse_if_name(struct program *program, const struct node *node,
                           const struct header *names)
{
    size_t column;

    if (!is_constant(node) || node->type != TYPE_TEXT)
        return;
    struct text text = value_text(node->constant);
    enum lookup_status status = column_find((struct columns){names, 0}, text, &column).status;
    if (text_trim(text).size && (status == LOOKUP_OK || status == LOOKUP_AMBIGUOUS))
        refuse_node(program, node,
                    "quotes make text, so this test is the same for every row; for the column, "
                    "write %s",
                    in_brackets(text));
}

static void check_fixed_test(struct program *program, const struct node *test,
                             const struct header *names)
{
    const struct node *subject = subject_of(test);

    refuse_if_name(program, subject, names);
    /* $wanted = "speed" is a fair question about a --let. */
    if (test->function->run == run_comparison && subject->type != TYPE_FIELD)
        refuse_if_name(program, subject_of(test->arguments[1]), names);
}

/* A node's arguments come before it, so one pass finds those that vary from row to row. */
void refuse_quoted_columns(struct program *program, const struct step *step,
                           const struct header *names)
{
    bool *varies = allocate(step->end_node, sizeof *varies);

    for (size_t number = step->first_node; number < step->end_node; number++) {
        const struct node *node = program_node(program, number);
        varies[number] = node->count == 0 && !is_constant(node);
        for (size_t i = 0; i < node->count; i++)
            varies[number] |= varies[node->arguments[i]->number];
        if (!varies[number] && node->function->gives == TYPE_TRUTH)
            check_fixed_test(program, node, names);
    }
    free(varies);
}
