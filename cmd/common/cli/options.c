#include "cli/options.h"

#include "sys/report.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

const char *read_flag(void *target, const char *argument)
{
    (void)argument;
    *(bool *)target = true;
    return NULL;
}

const char *read_string(void *target, const char *argument)
{
    *(const char **)target = argument;
    return *argument ? NULL : "a value that is not empty";
}

const char *read_words(void *target, const char *argument)
{
    words_add(target, argument);
    return NULL;
}

const char *read_natural(void *target, const char *argument)
{
    char *end;

    errno = 0;
    *(uint64_t *)target = strtoull(argument, &end, 10);
    return is_digit(*argument) && !*end && !errno ? NULL : "a whole number";
}

const char *read_positive(void *target, const char *argument)
{
    return read_natural(target, argument) || !*(uint64_t *)target ? "a whole number from 1" : NULL;
}

const char *read_size(void *target, const char *argument)
{
    static const char units[] = "kmgt";
    char *end;
    double size = strtod(argument, &end);
    bool decimal = is_digit(*argument) && end == argument + strspn(argument, "0123456789.");
    const char *unit = is_letter(*end) ? strchr(units, *end | 0x20) : NULL;

    if (unit) {
        size *= (double)(KIB << 10 * (unit - units));
        end += end[1] == 'i' ? 2 : 1;
    }
    end += (*end | 0x20) == 'b';
    if (!decimal || *end || size < 1 || size > 0x1p62)
        return "a size such as 500K, 64M or 2G";
    *(uint64_t *)target = (uint64_t)size;
    return NULL;
}

static size_t spec_count(const struct command_line *line)
{
    return BUFFER_COUNT(&line->specs, const struct option_spec *);
}

static const struct option_spec *spec_at(const struct command_line *line, size_t index)
{
    return BUFFER_ITEMS(&line->specs, const struct option_spec *)[index];
}

static const char *show_help(void *target, const char *argument)
{
    const struct command_line *line = target;

    (void)argument;
    printf("%s\n\n", line->usage);
    for (size_t i = 0; i < spec_count(line); i++) {
        const struct option_spec *spec = spec_at(line, i);
        if (!spec->help)
            continue;
        int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");
        width += printf("--%s %s", spec->name, spec->argument ? spec->argument : "");
        printf("%*s%s\n", width < 28 ? 28 - width : 1, "", spec->help);
    }
    printf("\nSee man %s, and man csvtape for what all the tools share.\n", program_name());
    finish(STATUS_DONE);
}

static const char *show_version(void *target, const char *argument)
{
    (void)target, (void)argument;
    printf("%s (csvtape) %s\n", program_name(), CSVTAPE_VERSION);
    finish(STATUS_DONE);
}

static const struct option_spec *find_spec(const struct command_line *line, int code)
{
    if (code >= FIRST_LONG_OPTION)
        return spec_at(line, (size_t)(code - FIRST_LONG_OPTION));
    for (size_t i = 0; code && i < spec_count(line); i++)
        if (spec_at(line, i)->letter == code)
            return spec_at(line, i);
    return NULL;
}

static noreturn void refuse(const struct command_line *line, int code, const char *word)
{
    const struct option_spec *spec = find_spec(line, optopt);
    char letter[] = {'-', (char)optopt, '\0'};

    if (spec && code == ':')
        die("--%s needs %s; see %s --help", spec->name, spec->argument, program_name());
    if (spec)
        die("--%s takes no value; see %s --help", spec->name, program_name());
    die("unknown option %s; see %s --help", QUOTED(text_of(optopt ? letter : word)),
        program_name());
}

void options_apply(struct command_line *line, const struct option_spec *spec, void *target,
                   const char *name, const char *argument)
{
    const char *wanted = spec->read(target, argument);

    if (wanted)
        die("--%s needs %s, not %s", name, wanted, QUOTED(text_of(argument)));
    *BUFFER_PUSH(&line->given, struct given_option) = (struct given_option){
        spec, argument,
        spec->letter ? format_string("-%c", spec->letter) : format_string("--%s", spec->name)};
}

static struct option *describe_for_getopt(const struct command_line *line, struct buffer *letters)
{
    struct option *options = allocate(spec_count(line) + 1, sizeof *options);

    buffer_add(letters, text_of("-:")); /* operands come in place, whatever the environment says */
    for (size_t i = 0; i < spec_count(line); i++) {
        const struct option_spec *spec = spec_at(line, i);
        options[i] = (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                     NULL, FIRST_LONG_OPTION + (int)i};
        if (spec->letter)
            buffer_format(letters, "%c%s", spec->letter, spec->argument ? ":" : "");
    }
    return options;
}

void options_parse(struct command_line *line, int argc, char **argv)
{
    struct buffer letters = {0};

    line->help = (struct option_spec){'h', "help", NULL, show_help, line, "show this help", 0};
    line->version =
        (struct option_spec){0, "version", NULL, show_version, NULL, "show the version", 0};
    *BUFFER_PUSH(&line->specs, const struct option_spec *) = &line->help;
    *BUFFER_PUSH(&line->specs, const struct option_spec *) = &line->version;
    struct option *options = describe_for_getopt(line, &letters);
    for (int code; (code = getopt_long(argc, argv, letters.data, options, NULL)) != -1;) {
        const struct option_spec *spec = find_spec(line, code);
        if (code == OPERAND)
            words_add(&line->operands, optarg);
        else if (spec)
            options_apply(line, spec, spec->target, spec->name, optarg ? optarg : "");
        else
            refuse(line, code, argv[optind - 1]);
    }
    while (optind < argc)
        words_add(&line->operands, argv[optind++]);
    free(options);
    buffer_free(&letters);
}

void options_forward(const struct command_line *line, unsigned groups, struct words *words)
{
    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++) {
        const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option) + i;
        if (!(given->spec->group & groups))
            continue;
        words_add(words, given->spelling);
        if (given->spec->argument)
            words_add(words, given->argument);
    }
}
