#include "cli/help.h"

#include "cli/settings.h"
#include "key/types.h"

#include <stdio.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 28 };

/* Prints one item of a list that fills its lines. *column is 0 before the first. */
static void print_item(size_t *column, const char *item)
{
    if (*column && *column + strlen(item) + sizeof ", " > PAGE_WIDTH) {
        puts(",");
        *column = 0;
    }
    *column += (size_t)printf("%s%s", *column ? ", " : "  ", item);
}

/* Whether nearly every tool has the option, so that its name is reminder enough. */
static bool is_common(const struct command_line *line, const struct option_spec *spec)
{
    return spec->group & (OPTIONS_FILTER | OPTIONS_LIST) || spec == &line->help ||
           spec == &line->version;
}

static void print_option(const struct option_spec *spec)
{
    int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");

    width += printf("--%s %s", spec->name, spec->argument ? spec->argument : "");
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", spec->help);
}

static void print_own_options(const struct command_line *line)
{
    const char *heading = "\nOptions:\n";

    for (size_t i = 0; i < option_count(line); i++) {
        const struct option_spec *spec = option_at(line, i);
        if (!spec->help || is_common(line, spec))
            continue;
        fputs(heading, stdout);
        heading = "";
        print_option(spec);
    }
}

static void print_key_flags(void)
{
    puts("\nKey flags, as in amount:nr. Without any, numbers and times go by value:");
    for (size_t i = 0; key_flag_at(i).letter; i++)
        printf("  %c  %s\n", key_flag_at(i).letter, key_flag_at(i).help);
}

static void print_vocabulary(const struct vocabulary *vocabulary)
{
    size_t column = 0;

    printf("\n%s:\n", vocabulary->heading);
    for (size_t i = 0; vocabulary->names(i); i++)
        print_item(&column, vocabulary->names(i));
    putchar('\n');
}

static void print_common_options(const struct command_line *line)
{
    struct buffer item = {0};
    size_t column = 0;

    puts("\nShared options, which man csvtape explains:");
    for (size_t i = 0; i < option_count(line); i++) {
        const struct option_spec *spec = option_at(line, i);
        if (!spec->help || !is_common(line, spec))
            continue;
        item.size = 0;
        if (spec->letter)
            buffer_format(&item, "-%c/", spec->letter);
        buffer_format(&item, "--%s", spec->name);
        if (spec->argument)
            buffer_format(&item, " %s", spec->argument);
        print_item(&column, buffer_string(&item));
    }
    putchar('\n');
    buffer_free(&item);
}

void print_help(const struct command_line *line)
{
    const struct tool *tool = line->tool;
    bool takes_keys = false;

    puts(tool->usage);
    if (tool->example)
        printf("\nExample:\n  %s\n", tool->example);
    print_own_options(line);
    for (size_t i = 0; i < option_count(line); i++)
        takes_keys |= option_takes(option_at(line, i), "KEYS");
    if (takes_keys)
        print_key_flags();
    if (tool->vocabulary)
        print_vocabulary(tool->vocabulary);
    print_common_options(line);
    printf("\nSee man %s.\n", tool->name);
}
