/* Regular expressions, by PCRE2. */
#include "csvcalc/arithmetic.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* What one match may take. A pattern that backtracks without end then fails in good time. */
enum { MATCH_LIMIT = 10000000, STACK_START = 32 * KIB, STACK_LIMIT = 8 * MIB };

struct pattern {
    pcre2_code *code;
    bool has_machine_code; /* the system may forbid it, and PCRE2 then interprets */
    uint32_t group;        /* that extract gives */
};

/* One thread's working memory. */
struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
};

enum { MOST_GROUPS = 99 };

static uint32_t choose_group(struct program *program, const struct node *node, uint32_t groups)
{
    if (node->count < 3)
        return groups > 0;
    struct value group = node->arguments[2]->constant;
    groups = groups < MOST_GROUPS ? groups : MOST_GROUPS;
    if (!is_constant(node->arguments[2]) || group.kind != VALUE_NUMBER || group.scale ||
        group.digits < 0 || group.digits > groups)
        refuse_node(program, node, "the group must be a constant from 0 to %" PRIu32, groups);
    return (uint32_t)group.digits;
}

struct node *pattern_rule(struct program *program, struct node *node)
{
    const struct node *text = node->arguments[1];
    struct pattern *pattern = arena_take(&program->arena, sizeof *pattern);
    PCRE2_SIZE offset;
    uint32_t groups;
    int error;

    if (!is_constant(text))
        refuse_node(program, node, "a pattern must be text in quotes, or come from --let");
    pattern->code = pcre2_compile((PCRE2_SPTR)text->constant.bytes, text->constant.size,
                                  PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C,
                                  &error, &offset, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR message[256];
        struct node place = *text;
        pcre2_get_error_message(error, message, sizeof message);
        place.at += text->type == TYPE_TEXT ? 1 + offset : 0;
        refuse_node(program, &place, "bad pattern: %s", (const char *)message);
    }
    node->pattern = pattern;
    pattern->has_machine_code = pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE) == 0;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_JITSIZE, &offset);
    pattern->has_machine_code &= offset > 0; /* (*NO_JIT) is no error */
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    pattern->group = choose_group(program, node, groups);
    return node;
}

void pattern_free(void *pattern)
{
    if (pattern)
        pcre2_code_free(((struct pattern *)pattern)->code);
}

static struct matcher *matcher_new(void)
{
    struct matcher *matcher = allocate(1, sizeof *matcher);

    *matcher = (struct matcher){pcre2_match_data_create(MOST_GROUPS + 1, NULL),
                                pcre2_match_context_create(NULL),
                                pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL)};
    if (!matcher->data || !matcher->context)
        allocation_failed();
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_heap_limit(matcher->context, STACK_LIMIT / KIB);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

static bool matches(const struct call *call)
{
    const struct pattern *pattern = call->node->pattern;
    struct text text = text_argument(call, 0);

    if (UNLIKELY(!call->machine->matcher))
        call->machine->matcher = matcher_new();
    const struct matcher *matcher = call->machine->matcher;
    int result = (pattern->has_machine_code ? pcre2_jit_match : pcre2_match)(
        pattern->code, (PCRE2_SPTR)text.data, text.size, 0, 0, matcher->data, matcher->context);
    if (UNLIKELY(result < PCRE2_ERROR_NOMATCH)) {
        char *reason = format_string("the pattern takes too many steps on %s", QUOTED(text));
        refuse_call(call, reason, "avoid a repeat within a repeat, such as (a+)+");
        free(reason);
    }
    return result >= 0;
}

struct value apply_match(const struct call *call)
{
    return known_truth(matches(call));
}

struct value apply_extract(const struct call *call)
{
    const struct pattern *pattern = call->node->pattern;

    if (!matches(call))
        return empty_text();
    const PCRE2_SIZE *span =
        pcre2_get_ovector_pointer(call->machine->matcher->data) + 2 * (size_t)pattern->group;
    if (span[0] == PCRE2_UNSET || span[0] > span[1])
        return empty_text();
    return text_value((struct text){text_argument(call, 0).data + span[0], span[1] - span[0]});
}
