/* The option parser. One table drives parsing, --help, completion and hints. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "sys/argv.h"
#include "sys/nearest.h"

/* Stores argument in target and returns NULL, or returns what was wanted, as "a whole number". */
typedef const char *option_reader(void *target, const char *argument);

struct option_spec {
    char letter; /* or 0 */
    const char *name;
    const char *argument; /* its name in --help, or NULL if it takes none */
    option_reader *read;
    void *target;
    const char *help; /* or NULL, to leave it out of --help */
    unsigned group;   /* for an option that tools share, its enum option_group; else 0 */
};

option_reader read_flag;       /* bool */
option_reader read_string;     /* const char * */
option_reader read_any_string; /* the same, and it may be empty */
option_reader read_words;      /* struct words; the option may be repeated */
option_reader read_natural;    /* uint64_t, from 0 */
option_reader read_positive;   /* uint64_t, from 1 */
option_reader read_size;       /* uint64_t, with K, M, G or T */

struct given_option {
    const struct option_spec *spec;
    const char *argument;
    char *spelling; /* "-k" or "--skip", to pass the option on */
};

/* The names that one of a tool's options takes, such as the aggregates of --agg. */
struct vocabulary {
    const char *option;  /* its long name */
    const char *heading; /* in --help */
    name_source *names;
};

struct tool {
    const char *name;
    const char *usage;                   /* the first lines of --help */
    unsigned groups;                     /* of shared options: see enum option_group */
    const struct option_spec *options;   /* its own; ends in one with no name */
    const char *example;                 /* a command, for --help */
    const struct vocabulary *vocabulary; /* optional */
    bool runs_command; /* its last operands are a command, which has options too */
};

struct command_line {
    const struct tool *tool;
    struct buffer specs; /* of const struct option_spec * */
    struct buffer given; /* of struct given_option, in the order typed */
    struct words operands;
    struct option_spec help, version; /* the two options that every tool has */
};

size_t option_count(const struct command_line *line);
const struct option_spec *option_at(const struct command_line *line, size_t index);

/* These know the synonyms too. NULL if the tool has no such option. */
const struct option_spec *option_named(const struct command_line *line, struct text name);
const struct option_spec *option_lettered(const struct command_line *line, int letter);

/* Whether the name of the option's argument has this in it, as NAME=EXPR has EXPR. */
bool option_takes(const struct option_spec *spec, const char *kind);

/* Set tool and specs first. Dies of a bad option. Exits after --help, --version or --complete. */
void options_parse(struct command_line *line, int argc, char **argv);

/* Takes one option as if it had been typed last. Dies of a bad argument, calling it by name. */
void options_apply(struct command_line *line, const struct option_spec *spec, void *target,
                   const char *name, const char *argument);

/* Adds the options given from some groups to words, for another tool. */
void options_forward(const struct command_line *line, unsigned groups, struct words *words);

#endif
