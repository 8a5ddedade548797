#include "cli/habits.h"

#include "sys/report.h"

#include <stdlib.h>
#include <strings.h>

const struct synonym synonyms[] = {
    {'t', "field-separator", "delimiter"},
    {0, "no-headers", "no-header"},
    {0, "parallel", "jobs"},
    {0, "buffer-size", "memory"},
    {0, "temporary-directory", "tmpdir"},
    {0},
};

/* The first row that holds for a tool is given. */
static const struct {
    const char *options; /* as find_choice takes them */
    const char *needs;   /* the option that a tool must have for the advice to hold */
    const char *advice;
} advice[] = {
    {"--head|--top", "limit", "to keep only the first records, type --limit N"},
    {"--head|--top|--limit", "output", "to keep only the first records, pipe to csvcalc --limit N"},
    {"-n", "where", "to keep only the first records, type --limit N"},
    {"--filter", "where", "to keep some rows, type --where EXPRESSION"},
    {"--filter|--where", "key", "to keep some rows, pipe from csvcalc --where EXPRESSION"},
    {"-c|-f|--columns|--fields|--cut", "select", "to keep some columns, type --select COLUMNS"},
    {"-g|--group-by|--partition-by", "by", "name the columns of a group or series with --by"},
    {"--by|--on|--order-by", "key", "name the key columns with -k"},
    {"-a|-c|-f|--count|--sum", "agg",
     "type the aggregates and their columns as in --agg count,sum:COLUMN"},
    {"--left|--right|--inner|--outer|--how", "type",
     "choose the kind of join with --type, as in --type left"},
    {"-i|--interval|--freq", "every",
     "give the width of a bucket with --every, as in --every 5min"},
    {"-n|--numeric-sort|--numeric|-g|--general-numeric-sort", "key",
     "numbers are ordered by value without it; to allow only numbers, type -k COLUMN:n"},
    {"-r|--reverse", "key", "for descending order, type -k COLUMN:r or -k -COLUMN"},
    {"-f|--ignore-case", "key", "to ignore case, type -k COLUMN:i"},
    {"-V|--version-sort", "key", "to put file9 before file10, type -k COLUMN:v"},
    {"--human-numeric-sort", "key", "to put 900K before 2G, type -k COLUMN:h"},
    {"-m|--merge", "stable", "to merge sorted files, type csvmerge -k KEYS FILE..."},
    {"-c|-C|--check", "stable", "to check the order, type csvmerge --check -k KEYS FILE"},
    {"-i|--in-place", "output", "to replace the input, type -o and its name"},
};

const char *advice_for_option(const struct command_line *line, struct text option)
{
    char *typed = format_string("%.*s", (int)option.size, option.data);
    const char *found = NULL;

    for (size_t i = 0; !found && i < COUNT_OF(advice); i++)
        if (find_choice(advice[i].options, typed) >= 0 &&
            option_named(line, text_of(advice[i].needs)))
            found = advice[i].advice;
    free(typed);
    return found;
}

static const char *advice_for_sort_flags(struct text word)
{
    static const char theirs[] = "ngrhVf", ours[] = "nnrhvi";
    char flags[sizeof ours] = "";
    size_t digits = 0;

    while (digits < word.size && is_digit(word.data[digits]))
        digits++;
    if (digits == 0 || digits == word.size || word.size - digits >= sizeof flags)
        return NULL;
    for (size_t at = digits; at < word.size; at++) {
        const char *flag = memchr(theirs, word.data[at], sizeof theirs - 1);
        if (!flag)
            return NULL;
        flags[at - digits] = ours[flag - theirs];
    }
    return format_string("; flags follow a colon, so type -k %.*s:%s", (int)digits, word.data,
                         flags);
}

static bool ends_with_word(struct text text, const char *word)
{
    size_t size = strlen(word);

    return text.size > size && strncasecmp(text.data + text.size - size, word, size) == 0;
}

const char *advice_for_key(struct text word)
{
    if (ends_with_word(word, " desc"))
        return "; for descending order, type -k -COLUMN";
    if (ends_with_word(word, " asc"))
        return "; ascending order needs no word";
    return advice_for_sort_flags(word);
}
