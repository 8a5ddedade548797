#include "csvcalc/functions.h"

#include <strings.h>

#define MANY SIZE_MAX
#define COMPARISON(sign, true_for)                                                                 \
    {                                                                                              \
        sign, "", 2, 2, ".", TYPE_TRUTH, NULL, run_comparison, comparison_rule, true_for           \
    }

/* clang-format off */
static const struct function functions[] = {
    /* The operators. A name with a space in it cannot be called. */
    {"or",       "test, ...", 1, MANY, "b", TYPE_TRUTH, NULL, run_or},
    {"and",      "test, ...", 1, MANY, "b", TYPE_TRUTH, NULL, run_and},
    {"not",      "test", 1, 1, "b",  TYPE_TRUTH,  apply_not},
    {"is empty", "", 1, 1,    ".",  TYPE_TRUTH,  NULL, run_is_empty, emptiness_rule},
    {"in list",  "", 2, MANY, ".",  TYPE_TRUTH,  NULL, NULL, list_rule},
    {"~",        "", 2, 2,    "s",  TYPE_TRUTH,  apply_match, NULL, pattern_rule},
    {"+",        "", 2, 2,    ".",  TYPE_NUMBER, NULL, run_add, sum_rule},
    {"-",        "", 2, 2,    ".",  TYPE_NUMBER, NULL, run_subtract, sum_rule},
    {"*",        "", 2, 2,    "n",  TYPE_NUMBER, NULL, run_multiply, scaling_rule},
    {"/",        "", 2, 2,    "n",  TYPE_NUMBER, apply_divide, NULL, scaling_rule},
    {"%",        "", 2, 2,    "n",  TYPE_NUMBER, apply_remainder},
    {"unary -",  "", 1, 1,    "n",  TYPE_NUMBER, apply_negate, NULL, scaling_rule},
    {"unary +",  "", 1, 1,    "n",  TYPE_NUMBER, NULL, NULL, identity_rule},
    COMPARISON("=", IF_EQUAL),
    COMPARISON("==", IF_EQUAL),
    COMPARISON("!=", IF_LESS | IF_GREATER),
    COMPARISON("<>", IF_LESS | IF_GREATER),
    COMPARISON("<", IF_LESS),
    COMPARISON("<=", IF_LESS | IF_EQUAL),
    COMPARISON(">", IF_GREATER),
    COMPARISON(">=", IF_GREATER | IF_EQUAL),

    {"abs",      "x",                      1, 1, "n", TYPE_NUMBER, apply_abs},
    {"round",    "x[, places]",            1, 2, "n", TYPE_NUMBER, apply_round},
    {"floor",    "x",                      1, 1, "n", TYPE_NUMBER, apply_floor},
    {"ceil",     "x",                      1, 1, "n", TYPE_NUMBER, apply_ceil},
    {"sqrt",     "x",                      1, 1, "n", TYPE_NUMBER, apply_sqrt},
    {"ln",       "x",                      1, 1, "n", TYPE_NUMBER, apply_ln},
    {"exp",      "x",                      1, 1, "n", TYPE_NUMBER, apply_exp},
    {"pow",      "x, y",                   2, 2, "n", TYPE_NUMBER, apply_pow},
    {"distance", "lat1, lon1, lat2, lon2", 4, 4, "n", TYPE_NUMBER, apply_distance},
    {"number",   "x",                      1, 1, "n", TYPE_NUMBER, NULL, NULL, identity_rule},
    {"least",    "x, ...", 1, MANY, ".", TYPE_MIXED, NULL, run_extreme, extreme_rule, IF_LESS},
    {"greatest", "x, ...", 1, MANY, ".", TYPE_MIXED, NULL, run_extreme, extreme_rule, IF_GREATER},

    {"concat",      "s, ...",             1, MANY, "s",   TYPE_TEXT,   apply_concat},
    {"length",      "s",                  1, 1,    "s",   TYPE_NUMBER, apply_length},
    {"lower",       "s",                  1, 1,    "s",   TYPE_TEXT,   apply_lower},
    {"upper",       "s",                  1, 1,    "s",   TYPE_TEXT,   apply_upper},
    {"trim",        "s",                  1, 1,    "s",   TYPE_TEXT,   apply_trim},
    {"substr",      "s, start[, length]", 2, 3,    "sn",  TYPE_TEXT,   apply_substr},
    {"replace",     "s, old, new",        3, 3,    "s",   TYPE_TEXT,   apply_replace},
    {"contains",    "s, part",            2, 2,    "s",   TYPE_TRUTH,  apply_contains},
    {"starts_with", "s, part",            2, 2,    "s",   TYPE_TRUTH,  apply_starts_with},
    {"ends_with",   "s, part",            2, 2,    "s",   TYPE_TRUTH,  apply_ends_with},
    {"split_part",  "s, separator, n",    3, 3,    "ssn", TYPE_TEXT,   apply_split_part},
    {"text",        "x",                  1, 1,    "s",   TYPE_TEXT,   apply_text},
    {"extract", "s, pattern[, group]", 2, 3, "ssn", TYPE_TEXT, apply_extract, NULL, pattern_rule},

    {"time",     "x[, clock]", 1, 2, "t",  TYPE_TIME,   apply_time},
    {"bucket",   "t, width",   2, 2, ".",  TYPE_TIME,   apply_bucket,   NULL, bucket_rule},
    {"strftime", "t, format",  2, 2, "ts", TYPE_TEXT,   apply_strftime, NULL, strftime_rule},
    {"epoch",    "t",          1, 1, "t",  TYPE_NUMBER, apply_epoch},

    {"if",       "test, a, b", 3, 3,    "b.", TYPE_MIXED,  NULL, run_if,       choice_rule},
    {"coalesce", "x, ...",     1, MANY, ".",  TYPE_MIXED,  NULL, run_coalesce, choice_rule},
    {"row",      "",           0, 0,    ".",  TYPE_NUMBER, apply_row},
};

const struct function
    constant_function = {"constant"},
    name_function = {"name"},
    column_function = {"column", .run = run_column},
    conversion_function = {"conversion", .run = run_conversion},
    loose_comparison_function = {"comparison of fields", .run = run_loose_comparison},
    set_function = {"in set", .run = run_in_set},
    difference_function = {"difference", .apply = apply_difference},
    later_function = {"later", .apply = apply_later},
    earlier_function = {"earlier", .apply = apply_earlier},
    number_bucket_function = {"bucket", .apply = apply_number_bucket};
/* clang-format on */

const struct function *function_named(struct text name)
{
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++)
        if (strlen(each->name) == name.size && strncasecmp(each->name, name.data, name.size) == 0)
            return each;
    return NULL;
}

static bool is_operator(const char *name)
{
    return !is_letter(*name) || strchr(name, ' ') || find_choice("or|and|not", name) >= 0;
}

const char *function_name(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!is_operator(functions[i].name) && index-- == 0)
            return functions[i].name;
    return NULL;
}
