#include "cli/options.h"

#include "cli/complete.h"
#include "cli/habits.h"
#include "cli/help.h"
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

const char *read_any_string(void *target, const char *argument)
{
    *(const char **)target = argument;
    return NULL;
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

size_t option_count(const struct command_line *line)
{
    return BUFFER_COUNT(&line->specs, const struct option_spec *);
}

const struct option_spec *option_at(const struct command_line *line, size_t index)
{
    return BUFFER_ITEMS(&line->specs, const struct option_spec *)[index];
}

bool option_takes(const struct option_spec *spec, const char *kind)
{
    return spec->argument && strstr(spec->argument, kind);
}

static const struct option_spec *find_name(const struct command_line *line, struct text name)
{
    for (size_t i = 0; i < option_count(line); i++)
        if (text_equal(text_of(option_at(line, i)->name), name))
            return option_at(line, i);
    return NULL;
}

const struct option_spec *option_named(const struct command_line *line, struct text name)
{
    const struct option_spec *spec = find_name(line, name);

    for (const struct synonym *each = synonyms; !spec && each->name; each++)
        if (text_equal(text_of(each->name), name))
            spec = find_name(line, text_of(each->means));
    return spec;
}

const struct option_spec *option_lettered(const struct command_line *line, int letter)
{
    for (size_t i = 0; letter && i < option_count(line); i++)
        if (option_at(line, i)->letter == letter)
            return option_at(line, i);
    for (const struct synonym *each = synonyms; letter && each->name; each++)
        if (each->letter == letter)
            return find_name(line, text_of(each->means));
    return NULL;
}

static const char *show_help(void *target, const char *argument)
{
    (void)argument;
    print_help(target);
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
        return option_at(line, (size_t)(code - FIRST_LONG_OPTION));
    return option_lettered(line, code);
}

/* Takes a letter or a long name, with its dashes. */
static noreturn void refuse_unknown(const struct command_line *line, struct text option)
{
    const char *advice = advice_for_option(line, option);
    struct nearest nearest = {text_from(option, 2)};
    struct buffer begun = {0};

    if (advice)
        die("unknown option %s; %s", QUOTED(option), advice);
    if (line->tool->runs_command && line->operands.count > 1)
        die("unknown option %s; if it is the command's, put -- before the command", QUOTED(option));
    for (size_t i = 0; nearest.word.size && i < option_count(line); i++) {
        const char *name = option_at(line, i)->name;
        nearest_consider(&nearest, text_of(name));
        if (strncmp(name, nearest.word.data, nearest.word.size) == 0)
            buffer_format(&begun, "%s--%s", begun.size ? " or " : "", name);
    }
    if (!begun.size && nearest.best.size)
        buffer_format(&begun, "--%s", nearest.best.data);
    if (begun.size)
        die("unknown option %s; did you mean %s?", QUOTED(option), begun.data);
    die("unknown option %s; see %s --help", QUOTED(option), program_name());
}

static noreturn void refuse(const struct command_line *line, int code, const char *word)
{
    const struct option_spec *spec = find_spec(line, optopt);
    char letter[] = {'-', (char)optopt, '\0'};

    if (spec && code == ':')
        die("--%s needs %s; see %s --help", spec->name, spec->argument, program_name());
    if (spec)
        die("--%s takes no value; see %s --help", spec->name, program_name());
    refuse_unknown(line, optopt ? text_of(letter) : (struct text){word, strcspn(word, "=")});
}

/* getopt takes --head for short for --header, but whoever types it means something else. */
static void refuse_false_abbreviation(const struct command_line *line, const char *word)
{
    struct text option = {word, strcspn(word, "=")};

    if (!option_named(line, text_from(option, 2)) && advice_for_option(line, option))
        refuse_unknown(line, option);
}

/* Whoever repeats one of these expects both values to count, but only the last could. */
static void refuse_second_value(const struct command_line *line, const struct option_spec *spec,
                                const char *argument)
{
    static const char single[] =
        "output|files-from|na|comment|time-format|from|to|time|exec|"
        "left-na|left-comment|left-time-format|right-na|right-comment|right-time-format";
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    if (find_choice(single, spec->name) < 0)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (given[i].spec == spec && strcmp(given[i].argument, argument) != 0)
            die("--%s is given twice, as %s and as %s; give it once%s", spec->name,
                QUOTED(text_of(given[i].argument)), QUOTED(text_of(argument)),
                find_choice("na|left-na|right-na", spec->name) >= 0
                    ? ", with commas between the words"
                    : "");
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

static void add_spelling(struct buffer *options, struct buffer *letters, const char *name,
                         char letter, bool has_argument, size_t index)
{
    *BUFFER_PUSH(options, struct option) = (struct option){
        name, has_argument ? required_argument : no_argument, NULL, FIRST_LONG_OPTION + (int)index};
    if (letter)
        buffer_format(letters, "%c%s", letter, has_argument ? ":" : "");
}

static struct option *describe_for_getopt(const struct command_line *line, struct buffer *letters)
{
    struct buffer options = {0};

    buffer_add(letters, text_of("-:")); /* operands come in place, whatever the environment says */
    for (size_t i = 0; i < option_count(line); i++) {
        const struct option_spec *spec = option_at(line, i);
        add_spelling(&options, letters, spec->name, spec->letter, spec->argument, i);
        for (const struct synonym *each = synonyms; each->name; each++)
            if (option_named(line, text_of(each->name)) == spec &&
                strcmp(each->means, spec->name) == 0)
                add_spelling(&options, letters, each->name, each->letter, spec->argument, i);
    }
    *BUFFER_PUSH(&options, struct option) = (struct option){0};
    return BUFFER_ITEMS(&options, struct option);
}

/* musl's getopt_long stops at a lone "-", and would leave the options after it unread. */
static int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    if (optind < argc && strcmp(argv[optind], "-") == 0) {
        optarg = argv[optind++];
        return OPERAND;
    }
    return getopt_long(argc, argv, letters, options, NULL);
}

void options_parse(struct command_line *line, int argc, char **argv)
{
    struct buffer letters = {0};

    line->help = (struct option_spec){'h', "help", NULL, show_help, line, "show this help", 0};
    line->version =
        (struct option_spec){0, "version", NULL, show_version, NULL, "show the version", 0};
    *BUFFER_PUSH(&line->specs, const struct option_spec *) = &line->help;
    *BUFFER_PUSH(&line->specs, const struct option_spec *) = &line->version;
    if (argc > 3 && strcmp(argv[1], "--complete") == 0)
        complete(line, argv);
    struct option *options = describe_for_getopt(line, &letters);
    for (int code, at = optind; (code = next_option(argc, argv, letters.data, options)) != -1;
         at = optind) {
        const struct option_spec *spec = find_spec(line, code);
        if (code == OPERAND) {
            words_add(&line->operands, optarg);
            continue;
        }
        if (strncmp(argv[at], "--", 2) == 0)
            refuse_false_abbreviation(line, argv[at]);
        if (!spec)
            refuse(line, code, argv[optind - 1]);
        refuse_second_value(line, spec, optarg ? optarg : "");
        options_apply(line, spec, spec->target, spec->name, optarg ? optarg : "");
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
