#include "cli/settings.h"

#include "cli/output_name.h"
#include "sys/threads.h"
#include "value/duration.h"
#include "value/time.h"
#include "value/zone.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_JOBS = 256 };

/* The process's one command line. The table of options below points into it. */
static struct settings settings = {
    .rules.missing = DEFAULT_MISSING, .memory = 256 * MIB, .limit = NO_LIMIT, .run_rows = NO_LIMIT};

static const char *read_delimiter(void *target, const char *argument)
{
    int named = find_choice("tab|\\t|comma|semicolon|pipe|space", argument);

    if (named < 0 && (strlen(argument) != 1 || strchr("\"\r\n", *argument)))
        return "one byte other than a quote or a line end, or the word tab";
    *(char *)target = *(named < 0 ? argument : &"\t\t,;| "[named]);
    return NULL;
}

static const char *read_decimal(void *target, const char *argument)
{
    *(char *)target = *argument;
    return find_choice(".|,", argument) < 0 ? "a point or a comma" : NULL;
}

static const char *read_dates(void *target, const char *argument)
{
    int choice = find_choice("dmy|mdy|ymd", argument);

    *(enum date_order *)target = (enum date_order)(DATES_DAY_FIRST + choice);
    return choice < 0 ? "dmy, mdy or ymd" : NULL;
}

static const char *read_time_format(void *target, const char *argument)
{
    *(const char **)target = argument;
    return time_format_check(argument);
}

static const char *read_missing(void *target, const char *argument)
{
    struct settings *own = target;

    value_rules_set_missing(&own->rules, &own->missing_words, argument);
    return NULL;
}

static const char *read_comment(void *target, const char *argument)
{
    return read_string(target, argument) || strpbrk(argument, "\"\r\n")
               ? "a prefix such as #, with no quote or line end"
               : NULL;
}

static const char *read_zone(void *target, const char *argument)
{
    const struct zone **zone = target;

    *zone = zone_open(argument);
    if (*zone)
        return NULL;
    return strpbrk(argument, "0123456789")
               ? "a zone of the tzdata package, such as Europe/Berlin, or Etc/GMT-2 for +02:00"
               : "a zone of the tzdata package, such as Europe/Berlin or UTC";
}

static const char *read_range(void *target, const char *argument)
{
    struct byte_range *range = target;
    char *dash;

    range->given = true;
    range->start = strtoull(argument, &dash, 10);
    if (!is_digit(*argument) || *dash != '-' || read_natural(&range->end, dash + 1) ||
        range->end < range->start)
        return "START-END, as csvsplit --ranges prints it";
    return NULL;
}

static const char *read_memory(void *target, const char *argument)
{
    char *end;
    double percent = strtod(argument, &end);

    if (strcmp(end, "%") != 0)
        return read_size(target, argument);
    double size = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) * percent / 100;
    if (!is_digit(*argument) || percent > 100 || size < 1)
        return "a share of the machine's memory above 0% and up to 100%";
    *(uint64_t *)target = (uint64_t)size;
    return NULL;
}

static const char *read_nothing(void *target, const char *argument)
{
    (void)target, (void)argument;
    return NULL;
}

static const char *read_fan_in(void *target, const char *argument)
{
    return read_natural(target, argument) || settings.fan_in < 2 ? "a number from 2" : NULL;
}

static const char *read_tapes(void *target, const char *argument)
{
    bool fits = !read_natural(target, argument) && settings.tapes >= 3 && settings.tapes <= 1000;
    return fits ? NULL : "a number from 3 to 1000";
}

/* clang-format off */
static const struct option_spec shared[] = {
    {'k', "key", "KEYS", read_words, &settings.keys,
     "key columns, such as id,-time or amount:nr", OPTIONS_KEY},
    {'u', "unique", NULL, read_flag, &settings.unique,
     "keep only the first record of each key", OPTIONS_SELECT},
    {0, "limit", "N", read_natural, &settings.limit,
     "keep only the first N records of the order", OPTIONS_SELECT},
    {'s', "stable", NULL, read_nothing, NULL,
     "equal keys keep their order, as they always do", OPTIONS_STABLE},
    {0, "run-rows", "N", read_positive, &settings.run_rows,
     "put at most N records in a run", OPTIONS_RUN_ROWS},
    {0, "compress", NULL, read_flag, &settings.compress,
     "write runs with zstd", OPTIONS_COMPRESS},
    {0, "fan-in", "N", read_fan_in, &settings.fan_in,
     "merge at most N files at once", OPTIONS_SCHEDULE},
    {0, "tapes", "T", read_tapes, &settings.tapes,
     "merge by the polyphase schedule for T tapes", OPTIONS_SCHEDULE},
    {0, "range", "START-END", read_range, &settings.range,
     "read the header and only these bytes", OPTIONS_RANGE},
    {'o', "output", "FILE", read_string, &settings.output,
     "write FILE, whole or not at all", OPTIONS_OUTPUT},
    {0, "settled", "FILE", read_string, &settings.settled,
     "keep in FILE how columns were settled", OPTIONS_SETTLED},
    {0, "origins", "FILE", read_string, &settings.origins,
     "append each record's hash and line to FILE", OPTIONS_ORIGINS},
    {0, "piece", NULL, read_flag, &settings.piece,
     "with -H, the output is one piece of a table", OPTIONS_PIECE},
    {'d', "delimiter", "C", read_delimiter, &settings.delimiter,
     "a byte, or tab (default: as in the header)", OPTIONS_FORMAT},
    {'H', "no-header", NULL, read_flag, &settings.no_header,
     "the first line is a record", OPTIONS_FORMAT},
    {0, "header", NULL, read_flag, &settings.has_header,
     "the first line is the header, even if of numbers", OPTIONS_FORMAT},
    {0, "no-quotes", NULL, read_flag, &settings.no_quotes,
     "a quote is a byte like any other", OPTIONS_FORMAT},
    {0, "ragged", NULL, read_flag, &settings.ragged,
     "allow rows shorter or wider than the header", OPTIONS_FORMAT},
    {0, "skip", "N", read_natural, &settings.skip,
     "drop N lines above the header", OPTIONS_ORIGINAL},
    {0, "footer", "N", read_natural, &settings.footer,
     "drop the last N lines of each input", OPTIONS_ORIGINAL},
    {0, "comment", "PREFIX", read_comment, &settings.comment,
     "drop the lines that begin with PREFIX", OPTIONS_ORIGINAL},
    {0, "units-row", NULL, read_flag, &settings.units_row,
     "drop the line below the header", OPTIONS_ORIGINAL},
    {0, "names", "LIST", read_string, &settings.names,
     "the header of an input that has none", OPTIONS_ORIGINAL},
    {0, "backslash", NULL, read_flag, &settings.backslash,
     "read \\\" and \\\\ inside quotes", OPTIONS_ORIGINAL},
    {0, "encoding", "NAME", read_string, &settings.encoding,
     "convert the input from NAME to UTF-8", OPTIONS_ORIGINAL},
    {0, "decimal", ".|,", read_decimal, &settings.rules.decimal,
     "the decimal mark", OPTIONS_VALUES},
    {0, "dates", "dmy|mdy|ymd", read_dates, &settings.rules.dates,
     "how to read 03/04/2024", OPTIONS_VALUES},
    {0, "na", "LIST", read_missing, &settings,
     "the words for an empty number or time", OPTIONS_VALUES},
    {0, "time-format", "FORMAT", read_time_format, &settings.rules.time_format,
     "a strptime(3) format to try first", OPTIONS_VALUES},
    {0, "tz", "ZONE", read_zone, &settings.rules.zone,
     "the zone of times with no offset (default UTC)", OPTIONS_VALUES},
    {0, "epoch", "s|ms|us|ns", read_epoch, &settings.epoch,
     "the unit of times that are numbers", OPTIONS_VALUES},
    {0, "rejects", "FILE", read_string, &settings.rejects,
     "append bad records to FILE and go on", OPTIONS_REJECTS},
    {'S', "memory", "SIZE", read_memory, &settings.memory,
     "the memory to use (default 256M)", OPTIONS_MEMORY},
    {'T', "tmpdir", "DIR", read_string, &settings.tmpdir,
     "for temporary files (default $TMPDIR or /var/tmp)", OPTIONS_TMPDIR},
    {'j', "jobs", "N", read_positive, &settings.jobs,
     "work on N things at once (default: the CPUs)", OPTIONS_JOBS},
    {0, "union", NULL, read_flag, &settings.unite,
     "match the inputs' columns by name", OPTIONS_LIST},
    {0, "files-from", "LIST", read_string, &settings.files_from,
     "read the names of the inputs from LIST", OPTIONS_LIST},
    {'0', "null", NULL, read_flag, &settings.nul,
     "names read and printed end in NUL", OPTIONS_LIST},
    {'q', "quiet", NULL, read_flag, &settings.quiet,
     "no notices and no progress", OPTIONS_TALK},
    {'v', "verbose", NULL, read_flag, &settings.verbose,
     "report statistics", OPTIONS_TALK},
};
/* clang-format on */

/* The target of an option for one side is the shared option that it stands for, to be read later.
 */
static void add_side_options(enum option_group side, const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if (!(shared[i].group & OPTIONS_READING))
            continue;
        struct option_spec *spec = allocate(1, sizeof *spec);
        *spec = (struct option_spec){.name = format_string("%s-%s", prefix, shared[i].name),
                                     .argument = shared[i].argument,
                                     .read = read_nothing,
                                     .target = (void *)&shared[i],
                                     .group = side};
        *BUFFER_PUSH(&settings.line.specs, const struct option_spec *) = spec;
    }
}

static void check_header_options(const struct settings *given)
{
    const char *other = given->has_header  ? "--header"
                        : given->names     ? "--names"
                        : given->units_row ? "--units-row"
                        : given->unite     ? "--union"
                                           : NULL;

    if (given->no_header && other)
        die("%s is for a table with a header; drop it, or -H", other);
}

static bool is_overridden(const struct command_line *line, const struct option_spec *spec,
                          enum option_group side)
{
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (given[i].spec->group == side && given[i].spec->target == spec)
            return true;
    return false;
}

struct settings settings_of_side(const struct settings *both, enum option_group side)
{
    const struct given_option *given = BUFFER_ITEMS(&both->line.given, struct given_option);
    struct settings own = *both;

    own.side = side == OPTIONS_LEFT ? "left-" : "right-";
    own.line.given = own.missing_words = (struct buffer){0};
    for (size_t i = 0; i < BUFFER_COUNT(&both->line.given, struct given_option); i++)
        if (!is_overridden(&both->line, given[i].spec, side))
            *BUFFER_PUSH(&own.line.given, struct given_option) = given[i];
    for (size_t i = 0; i < BUFFER_COUNT(&both->line.given, struct given_option); i++) {
        if (given[i].spec->group != side)
            continue;
        const struct option_spec *spec = given[i].spec->target;
        void *same_field = (char *)&own + ((char *)spec->target - (char *)&settings);
        options_apply(&own.line, spec, same_field, given[i].spec->name, given[i].argument);
    }
    check_header_options(&own);
    return own;
}

const char *advice_for_side(const struct settings *own, const char *advice)
{
    struct buffer note = {0};

    for (const char *at = advice; own->side && (at = strstr(at, "--"));) {
        at += 2;
        struct text name = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz-")};
        for (size_t i = 0; i < COUNT_OF(shared); i++)
            if (shared[i].group & OPTIONS_READING && text_equal(name, text_of(shared[i].name)))
                buffer_format(&note, "%s --%s%s", note.size ? "," : "; for this file alone, write",
                              own->side, shared[i].name);
    }
    return note.size ? note.data : "";
}

struct settings settings_for_copy(const struct settings *original)
{
    struct settings copy = *original;

    copy.skip = copy.footer = 0;
    copy.encoding = copy.comment = copy.names = NULL;
    copy.units_row = copy.backslash = false;
    copy.has_header = !copy.no_header;
    return copy;
}

/* -S 50% is passed on in bytes, since another machine would make something else of it. */
static void fix_memory_share(void)
{
    struct given_option *given = BUFFER_ITEMS(&settings.line.given, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(&settings.line.given, struct given_option); i++)
        if (given[i].spec->group == OPTIONS_MEMORY && strchr(given[i].argument, '%'))
            given[i].argument = format_string("%" PRIu64, settings.memory);
}

struct settings *settings_parse(const struct tool *tool, int argc, char **argv)
{
    const char *tmpdir = getenv("TMPDIR");
    unsigned groups = tool->groups | (tool->groups & OPTIONS_SELECT ? OPTIONS_STABLE : 0);

    report_as(tool->name, LOUDNESS_NORMAL);
    settings.line.tool = tool;
    settings.tmpdir = tmpdir && *tmpdir ? tmpdir : "/var/tmp";
    settings.side = getenv(SIDE_VARIABLE);
    settings.jobs = processor_count();
    for (const struct option_spec *spec = tool->options; spec && spec->name; spec++)
        *BUFFER_PUSH(&settings.line.specs, const struct option_spec *) = spec;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (shared[i].group & groups)
            *BUFFER_PUSH(&settings.line.specs, const struct option_spec *) = &shared[i];
    if (tool->groups & OPTIONS_SIDES) {
        add_side_options(OPTIONS_LEFT, "left");
        add_side_options(OPTIONS_RIGHT, "right");
    }
    options_parse(&settings.line, argc, argv);

    fix_memory_share();
    check_header_options(&settings);
    if (settings.output)
        check_output_name(settings.output, tool->name);
    if (settings.tapes && settings.fan_in)
        die("--tapes T merges T-1 files at once; drop --fan-in");
    settings.jobs = min_size(settings.jobs, MAX_JOBS);
    if (settings.output && strcmp(settings.output, "-") == 0)
        settings.output = NULL;
    report_as(tool->name, settings.verbose ? LOUDNESS_VERBOSE
                          : settings.quiet ? LOUDNESS_QUIET
                                           : LOUDNESS_NORMAL);
    return &settings;
}
