/* The grammar, by recursive descent, from the operators that bind most loosely to the operands. */
#include "csvcalc/functions.h"
#include "csvcalc/habits.h"
#include "csvcalc/operand.h"

struct parse {
    struct program *program;
    struct token token; /* the next one */
    struct node here;   /* its place */
    size_t nesting;
};

/* The arguments of a node, while their number is not known. */
struct node_list {
    struct node **items;
    size_t count;
};

static struct node *parse_or(struct parse *parse);

static void move_to(struct parse *parse, const char *rest)
{
    parse->token = token_at(rest);
    parse->here.at = (size_t)(parse->token.text.data - parse->here.source->argument);
    if (parse->token.kind == TOKEN_UNCLOSED)
        refuse_node(parse->program, &parse->here, "this %s is never closed",
                    *parse->token.text.data == '[' ? "bracket" : "quote");
}

static void advance(struct parse *parse)
{
    move_to(parse, parse->token.text.data + parse->token.text.size);
}

static bool take(struct parse *parse, const char *choices)
{
    bool found = token_is(parse->token, choices);

    if (found)
        advance(parse);
    return found;
}

static noreturn void refuse_token(struct parse *parse, const char *wanted)
{
    bool may_be_name = parse->token.kind == TOKEN_WORD || token_is(parse->token, ".");
    const char *advice = advice_for_word(parse->token);

    if (parse->token.kind == TOKEN_END)
        refuse_node(parse->program, &parse->here, "expected %s, but the expression ends", wanted);
    refuse_node(parse->program, &parse->here, "expected %s, not %s%s", wanted,
                QUOTED(parse->token.text),
                advice        ? advice
                : may_be_name ? "; if it is part of a column's name, put the name in [ ]"
                              : "");
}

static void expect(struct parse *parse, const char *word)
{
    if (!take(parse, word))
        refuse_token(parse, QUOTED(text_of(word)));
}

static void check_depth(struct parse *parse, size_t depth)
{
    if (depth > MOST_DEPTH)
        refuse_node(parse->program, &parse->here,
                    "the expression is nested more than %d deep; compute a part of it with --add",
                    MOST_DEPTH);
}

static struct node *apply_to(struct parse *parse, size_t at, struct text name,
                             struct node_list arguments)
{
    struct node *node = node_new(parse->program, &parse->here, function_named(name),
                                 arguments.count, arguments.items);

    node->at = at;
    check_depth(parse, node->depth);
    return node;
}

/* right is NULL for an operator with one operand. */
static struct node *operate(struct parse *parse, size_t at, struct text name, struct node *left,
                            struct node *right)
{
    return apply_to(parse, at, name,
                    (struct node_list){(struct node *[]){left, right}, right ? 2 : 1});
}

/* The list is in the arena, so that a fault leaks nothing. It doubles at each power of two. */
static void append(struct parse *parse, struct node_list *list, struct node *node)
{
    if (!(list->count & (list->count - 1))) {
        struct node **items =
            arena_take(&parse->program->arena, (2 * list->count + 1) * sizeof(struct node *));
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = node;
}

static struct node *nested(struct parse *parse, struct node *(*rule)(struct parse *))
{
    check_depth(parse, ++parse->nesting);
    struct node *node = rule(parse);
    parse->nesting--;
    return node;
}

/* Takes "a, b)". */
static void parse_items(struct parse *parse, struct node_list *list)
{
    do
        append(parse, list, nested(parse, parse_or));
    while (take(parse, ","));
    expect(parse, ")");
}

static struct node *parse_call(struct parse *parse)
{
    const struct node place = parse->here;
    const struct text name = parse->token.text;
    const struct function *function = function_named(name);
    const char *advice = advice_for_function(parse->token);
    struct node_list arguments = {0};

    if (!function)
        refuse_node(parse->program, &place,
                    "there is no function %s; see man csvtape-expressions%s", QUOTED(name),
                    advice ? advice : nearest_hint_among(name, function_name));
    advance(parse);
    expect(parse, "(");
    if (!take(parse, ")"))
        parse_items(parse, &arguments);
    if (arguments.count < function->least || arguments.count > function->most)
        refuse_node(parse->program, &place, "too %s arguments; write %s(%s)",
                    arguments.count < function->least ? "few" : "many", function->name,
                    function->usage);
    return apply_to(parse, place.at, name, arguments);
}

static struct node *parse_operand(struct parse *parse)
{
    const struct token token = parse->token;
    size_t at = parse->here.at;
    struct node *node;

    if (take(parse, "- +"))
        return operate(parse, at, text_of(*token.text.data == '-' ? "unary -" : "unary +"),
                       nested(parse, parse_operand), NULL);
    if (take(parse, "(")) {
        node = nested(parse, parse_or);
        expect(parse, ")");
        return node;
    }
    if (token.kind == TOKEN_WORD && token_is(token_at(token.text.data + token.text.size), "("))
        return parse_call(parse);
    node = operand_of(parse->program, &parse->here, token);
    if (!node)
        refuse_token(parse, "a value");
    advance(parse);
    return node;
}

/* a - b - c is (a - b) - c. */
static struct node *parse_leftward(struct parse *parse, const char *signs,
                                   struct node *(*operand)(struct parse *))
{
    struct node *node = operand(parse);

    while (token_is(parse->token, signs)) {
        struct text sign = parse->token.text;
        size_t at = parse->here.at;
        advance(parse);
        node = operate(parse, at, sign, node, operand(parse));
    }
    return node;
}

static struct node *parse_product(struct parse *parse)
{
    return parse_leftward(parse, "* / %", parse_operand);
}

static struct node *parse_sum(struct parse *parse)
{
    return parse_leftward(parse, "+ -", parse_product);
}

/* What follows "x" or "x not" in x between a and b, x in (a, b). */
static struct node *parse_membership(struct parse *parse, struct node *left)
{
    size_t at = parse->here.at;
    struct node_list list = {0};

    if (take(parse, "between")) {
        struct node *low = operate(parse, at, text_of(">="), left, parse_sum(parse));
        expect(parse, "and");
        return operate(parse, at, text_of("and"), low,
                       operate(parse, at, text_of("<="), left, parse_sum(parse)));
    }
    if (!take(parse, "in"))
        refuse_token(parse, "\"in\" or \"between\"");
    expect(parse, "(");
    append(parse, &list, left);
    parse_items(parse, &list);
    return apply_to(parse, at, text_of("in list"), list);
}

static struct node *parse_test(struct parse *parse)
{
    struct node *node = parse_sum(parse);
    const struct token sign = parse->token;
    size_t at = parse->here.at;
    bool negated = false;

    if (take(parse, "= == != <> < <= > >= ~")) {
        node = operate(parse, at, sign.text, node, parse_sum(parse));
    } else if (take(parse, "!~")) {
        negated = true;
        node = operate(parse, at, text_of("~"), node, parse_sum(parse));
    } else if (take(parse, "is")) {
        negated = take(parse, "not");
        expect(parse, "empty");
        node = operate(parse, at, text_of("is empty"), node, NULL);
    } else if (token_is(sign, "not in between")) {
        negated = take(parse, "not");
        node = parse_membership(parse, node);
    }
    return negated ? operate(parse, at, text_of("not"), node, NULL) : node;
}

static struct node *parse_not(struct parse *parse)
{
    size_t at = parse->here.at;

    return take(parse, "not !") ? operate(parse, at, text_of("not"), nested(parse, parse_not), NULL)
                                : parse_test(parse);
}

/* a or b or c is one node, so that a long chain is not deep. */
static struct node *parse_chain(struct parse *parse, const char *name, const char *spellings,
                                struct node *(*operand)(struct parse *))
{
    struct node_list list = {0};

    append(parse, &list, operand(parse));
    size_t at = parse->here.at;
    while (take(parse, spellings))
        append(parse, &list, operand(parse));
    return list.count == 1 ? list.items[0] : apply_to(parse, at, text_of(name), list);
}

static struct node *parse_and(struct parse *parse)
{
    return parse_chain(parse, "and", "and &&", parse_not);
}

static struct node *parse_or(struct parse *parse)
{
    return parse_chain(parse, "or", "or ||", parse_and);
}

struct node *expression_parse(struct program *program, const struct expression *source,
                              size_t start)
{
    struct parse parse = {program, .here.source = source};

    move_to(&parse, source->argument + start);
    struct node *root = parse_or(&parse);
    if (parse.token.kind != TOKEN_END)
        refuse_token(&parse, "the end, \"and\", \"or\" or an operator");
    return root;
}
