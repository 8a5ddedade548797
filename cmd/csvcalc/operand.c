#include "csvcalc/operand.h"

#include "csvcalc/functions.h"
#include "csvcalc/habits.h"
#include "value/duration.h"

static struct node *amount(struct program *program, const struct node *place, struct text text)
{
    struct decimal number;
    struct duration duration;

    text = arena_copy(&program->arena, text);
    if (strspn(text.data, "0123456789.eE+-") == text.size && decimal_from_string(&number, text))
        return constant_new(program, place, TYPE_NUMBER, number_value(&program->arena, number));
    if (read_duration(&duration, text.data) || duration.bare)
        refuse_node(program, place,
                    "%s is neither a number nor a duration; put a column's name in [ ], and text "
                    "in quotes",
                    QUOTED(text));
    if (duration.months)
        return constant_new(program, place, TYPE_MONTHS, short_value(duration.months, 0));
    for (number = (struct decimal){duration.ticks, TICK_SCALE, false};
         number.scale && number.digits % 10 == 0; number.scale--)
        number.digits /= 10;
    return constant_new(program, place, TYPE_DURATION, number_value(&program->arena, number));
}

static struct node *named_column(struct program *program, const struct node *place,
                                 struct text name, bool by_number)
{
    struct node *node = node_new(program, place, &name_function, 0, NULL);

    node->name = arena_copy(&program->arena, name);
    node->by_number = by_number;
    return node;
}

/* $3, or the $NAME of the last --let that has it. */
static struct node *after_dollar(struct program *program, const struct node *place,
                                 struct text name)
{
    if (name.size && strspn(name.data, "0123456789") == name.size)
        return named_column(program, place, name, true);
    for (size_t i = program->lets.count; i--;) {
        const char *let = program->lets.items[i];
        if (strncmp(let, name.data, name.size) == 0 && let[name.size] == '=')
            return constant_new(
                program, place, TYPE_FIELD,
                text_value(arena_copy(&program->arena, text_of(let + name.size + 1))));
    }
    refuse_node(program, place,
                "no --let gives a value to %s; for a column, leave out the $, as in %s",
                QUOTED(name), in_brackets(name));
}

static struct text unquoted(struct program *program, struct token token)
{
    char *bytes = arena_take(&program->arena, token.text.size);
    return (struct text){bytes, token_unquote(token, bytes)};
}

struct node *operand_of(struct program *program, const struct node *place, struct token token)
{
    if (token.kind == TOKEN_AMOUNT)
        return amount(program, place, token.text);
    if (token.kind == TOKEN_TEXT)
        return constant_new(program, place, TYPE_TEXT, text_value(unquoted(program, token)));
    if (token.kind == TOKEN_BRACKETED)
        return named_column(program, place, unquoted(program, token), false);
    if (token.kind == TOKEN_DOLLAR)
        return after_dollar(program, place, text_from(token.text, 1));
    if (token.kind != TOKEN_WORD || token_is(token, "and or not"))
        return NULL;
    return named_column(program, place, token.text, false);
}
