/* The options that tools share, with one meaning everywhere. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "cli/options.h"
#include "lib/scan.h"
#include "sys/report.h"
#include "value/decimal.h"

/* Each shared option is in one group. A tool names the groups that it accepts. */
enum option_group {
    OPTIONS_KEY = 1 << 0,
    OPTIONS_FORMAT = 1 << 1,   /* how to read any file, runs and pieces too */
    OPTIONS_ORIGINAL = 1 << 2, /* how to read the user's own files, but not runs */
    OPTIONS_VALUES = 1 << 3,
    OPTIONS_REJECTS = 1 << 4,
    OPTIONS_OUTPUT = 1 << 5,
    OPTIONS_MEMORY = 1 << 6,
    OPTIONS_TMPDIR = 1 << 7,
    OPTIONS_JOBS = 1 << 8,
    OPTIONS_LIST = 1 << 9,
    OPTIONS_TALK = 1 << 10,
    OPTIONS_SELECT = 1 << 11,
    OPTIONS_RUN_ROWS = 1 << 12,
    OPTIONS_COMPRESS = 1 << 13,
    OPTIONS_SCHEDULE = 1 << 14,
    OPTIONS_RANGE = 1 << 15,
    OPTIONS_PIECE = 1 << 16,
    OPTIONS_STABLE = 1 << 28, /* comes with OPTIONS_SELECT, but is never passed on */
    OPTIONS_SETTLED = 1 << 30,
    OPTIONS_ORIGINS = 1 << 23,
    OPTIONS_LEFT = 1 << 24, /* each option of reading again, as --left-skip and so on */
    OPTIONS_RIGHT = 1 << 25,

    OPTIONS_READING = OPTIONS_FORMAT | OPTIONS_ORIGINAL | OPTIONS_VALUES,
    OPTIONS_SIDES = OPTIONS_LEFT | OPTIONS_RIGHT,
    OPTIONS_RESOURCES = OPTIONS_MEMORY | OPTIONS_TMPDIR | OPTIONS_JOBS,
    OPTIONS_FILTER =
        OPTIONS_READING | OPTIONS_REJECTS | OPTIONS_OUTPUT | OPTIONS_RESOURCES | OPTIONS_TALK,
};

#define NO_LIMIT UINT64_MAX

struct byte_range {
    uint64_t start, end;
    bool given;
};

struct settings {
    struct command_line line;
    struct words inputs; /* never empty: "-" is standard input */
    const char *side;    /* "left-" or "right-" for one input of two, else NULL */

    struct words keys;
    char delimiter; /* 0: guess */
    bool no_header, has_header, no_quotes, ragged;
    uint64_t skip, footer;
    const char *encoding, *comment, *names;
    bool units_row, backslash, unite;
    struct value_rules rules;
    wide epoch;                  /* ticks to the second, or 0 if it is not given */
    struct buffer missing_words; /* holds rules.missing, after --na */
    const char *settled;
    const char *origins;
    const char *rejects;
    struct rejects *rejects_file; /* from tool_start; all copies of the settings share it */
    struct byte_range range;

    const char *output, *tmpdir, *files_from;
    uint64_t output_version; /* which -o must still have to be replaced; 0 for any */
    const char *scratch;     /* the directory whose files are this job's own runs */
    uint64_t memory, jobs;
    bool nul, quiet, verbose;

    bool unique, compress, piece;
    uint64_t limit, run_rows, fan_in, tapes;
};

/* Only parses the command line. A tool that reads inputs calls tool_start, in io/start.h. */
struct settings *settings_parse(const struct tool *tool, int argc, char **argv);

/* The settings for one of two inputs, OPTIONS_LEFT or OPTIONS_RIGHT: --left-skip is then --skip. */
struct settings settings_of_side(const struct settings *both, enum option_group side);

/* How csvmjoin and csvrecon tell each of their sorts its side. */
#define SIDE_VARIABLE "CSVTAPE_SIDE"

/*
 * The end of a message whose advice names options of reading, in new memory: "; for this file
 * alone, write --left-footer". It is "" if the input is not one side of two.
 */
const char *advice_for_side(const struct settings *settings, const char *advice);

/* The settings for a file that a tool wrote from the user's: without OPTIONS_ORIGINAL. */
struct settings settings_for_copy(const struct settings *original);

#endif
