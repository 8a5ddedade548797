#include "cli/habits.h"

#include "sys/report.h"

#include <stdlib.h>

const struct synonym synonyms[] = {
    {'t', "field-separator", "delimiter"},
    {0, "no-headers", "no-header"},
    {0, "parallel", "jobs"},
    {0, "buffer-size", "memory"},
    {0, "temporary-directory", "tmpdir"},
    {0},
};

static const struct {
    const char *options; /* as find_choice takes them */
    const char *needs;   /* the option that a tool must have for the advice to hold */
    const char *advice;
} advice[] = {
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

    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (find_choice(advice[i].options, typed) >= 0 &&
            option_named(line, text_of(advice[i].needs)))
            found = advice[i].advice;
    free(typed);
    return found;
}

const char *advice_for_key(struct text word)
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
