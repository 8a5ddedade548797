#include "cli/complete.h"

#include "cli/settings.h"
#include "key/types.h"
#include "sys/child.h"
#include "sys/version.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct completion {
    const struct command_line *line;
    const char *self;
    char **words;
    const char *current;
    const char *value; /* the option's argument: the end of current, as in --key=id, or all of it */
};

/* The option that a word such as -k or --key names, if the next word is its argument. */
static const struct option_spec *option_awaiting(const struct command_line *line, struct text word)
{
    const struct option_spec *spec = NULL;

    if (word.size == 2 && word.data[0] == '-')
        spec = option_lettered(line, word.data[1]);
    else if (word.size > 2 && memcmp(word.data, "--", 2) == 0)
        spec = option_named(line, text_from(word, 2));
    return spec && spec->argument ? spec : NULL;
}

/* Offers a name in place of the current word from start on. */
static void offer(const struct completion *completion, const char *start, struct text name)
{
    printf("%.*s%.*s\n", (int)(start - completion->current), completion->current, (int)name.size,
           name.data);
}

static void offer_options(const struct command_line *line)
{
    puts("words");
    for (size_t i = 0; i < option_count(line); i++) {
        const struct option_spec *spec = option_at(line, i);
        if (spec->help)
            printf("--%s\t%s\n", spec->name, spec->help);
        else if (spec->group & OPTIONS_SIDES)
            printf("--%s\n", spec->name);
    }
}

/* A choice with capitals, such as NUMBER, stands for something else. */
static void offer_choices(const struct completion *completion, const char *choices)
{
    bool any = false;

    while (*choices) {
        struct text choice = {choices, strcspn(choices, "|")};
        if (strcspn(choices, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= choice.size) {
            fputs(any ? "" : "words\n", stdout);
            offer(completion, completion->value, choice);
            any = true;
        }
        choices += choice.size + (choices[choice.size] == '|');
    }
    fputs(any ? "" : "files\n", stdout);
}

/* Hands over to csvtape-args, for the columns of the first file among the words. */
static void offer_columns(const struct completion *completion, const char *start)
{
    struct words command = {0};
    const char *file = NULL;

    words_add(&command, sibling_path(completion->self, "csvtape-args"));
    words_add(&command, "columns");
    words_add(&command, format_string("--prefix=%.*s", (int)(start - completion->current),
                                      completion->current));
    for (char **word = completion->words; *word; word++) {
        const struct option_spec *spec = option_awaiting(completion->line, text_of(*word));
        if (spec && word[1]) {
            if (spec->group & (OPTIONS_FORMAT | OPTIONS_ORIGINAL))
                words_add(&command, format_string("--%s=%s", spec->name, word[1]));
            word++;
        } else if (!file && version_of(*word) != NO_VERSION) {
            file = *word;
        }
    }
    words_add(&command, "--");
    words_add(&command, file ? file : "/dev/null");
    fflush(stdout);
    execvp(command.items[0], (char *const *)command.items);
    die_errno("cannot run %s", command.items[0]);
}

/* Where the last name in value begins. */
static const char *after_last(const char *value, const char *separators)
{
    const char *start = value + strlen(value);

    while (start > value && !strchr(separators, start[-1]))
        start--;
    return start;
}

static void offer_key(const struct completion *completion)
{
    const char *start = after_last(completion->value, ",");

    if (!strchr(start, ':'))
        offer_columns(completion, start + (*start == '-'));
    for (size_t i = 0; key_flag_at(i).letter; i++)
        printf("%s%c\t%s\n", completion->current, key_flag_at(i).letter, key_flag_at(i).help);
}

static void offer_vocabulary(const struct completion *completion, const char *start)
{
    const struct vocabulary *vocabulary = completion->line->tool->vocabulary;

    for (size_t i = 0; vocabulary && vocabulary->names(i); i++)
        if (!strchr(vocabulary->names(i), ' ')) /* not a family, such as "p0 to p100" */
            offer(completion, start, text_of(vocabulary->names(i)));
}

static void offer_argument(const struct completion *completion, const struct option_spec *spec)
{
    const struct vocabulary *vocabulary = completion->line->tool->vocabulary;
    const char *start = after_last(completion->value, ",:=");

    if (option_takes(spec, "KEYS")) {
        puts("parts");
        offer_key(completion);
    } else if (option_takes(spec, "EXPR")) {
        puts("parts");
        start = after_last(completion->value, " ,=<>!~&|+-*/%([");
        offer_vocabulary(completion, start);
        offer_columns(completion, start);
    } else if (vocabulary && strcmp(spec->name, vocabulary->option) == 0) {
        puts("parts");
        if (start > completion->value && start[-1] == ':')
            offer_columns(completion, start);
        offer_vocabulary(completion, start);
    } else if (option_takes(spec, "COL") || option_takes(spec, "OLD=")) {
        puts("parts");
        offer_columns(completion, start);
    } else {
        offer_choices(completion, spec->argument);
    }
}

void complete(const struct command_line *line, char **argv)
{
    const char *current = argv[3], *equals = strchr(current, '=');
    struct completion completion = {line, argv[0], argv + 4, current, current};
    const struct option_spec *spec = option_awaiting(line, text_of(argv[2]));

    if (!spec && equals) {
        spec = option_awaiting(line, (struct text){current, (size_t)(equals - current)});
        completion.value = equals + 1;
    }
    if (spec)
        offer_argument(&completion, spec);
    else if (*current == '-')
        offer_options(line);
    else
        puts("files");
    finish(STATUS_DONE);
}
