#include "csvcalc/emptiness.h"

#include "csvcalc/functions.h"
#include "csvcalc/read.h"

bool text_is_missing(const struct program *program, struct value text)
{
    return value_is_missing(rules_of(program, column_of(text)), value_text(text));
}

static struct tested_column *find_tested(const struct program *program, size_t column)
{
    for (size_t i = 0; i < BUFFER_COUNT(&program->tested, struct tested_column); i++)
        if (BUFFER_ITEMS(&program->tested, struct tested_column)[i].column == column)
            return BUFFER_ITEMS(&program->tested, struct tested_column) + i;
    return NULL;
}

bool text_is_empty(const struct program *program, struct value text)
{
    const struct tested_column *tested = find_tested(program, column_of(text));

    if (tested && tested->words.meaning == NA_EMPTY)
        return text_is_missing(program, text);
    return text_trim(value_text(text)).size == 0;
}

void watch_for_empty(struct program *program, const struct node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        const struct node *each = node->arguments[i];
        if (each->function == &column_function && !find_tested(program, each->column))
            *BUFFER_PUSH(&program->tested, struct tested_column) =
                (struct tested_column){each->column};
    }
}

void decide_na_words(struct program *program, struct table *table, const struct fields *fields)
{
    for (size_t i = 0; i < BUFFER_COUNT(&program->tested, struct tested_column); i++) {
        struct tested_column *each = BUFFER_ITEMS(&program->tested, struct tested_column) + i;
        if (each->words.meaning == NA_UNDECIDED)
            is_empty_value(&each->words, table, each->column, field_value(fields, each->column));
    }
}
