/* csvdsort's options, the arguments of its stages, and what its work directory belongs to. */
#include "csvtape-args/dsort.h"

#include "csvtape-args/assign.h"
#include "io/input_list.h"
#include "sys/child.h"
#include "sys/version.h"
#include "table/input.h"
#include "table/table.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_TASKS = 1000, PROBES = 256 };

/* What a task may take beyond -S: the tools' own allowance, and the shells around them. */
enum { TASK_OVERHEAD_MIB = 64 };

static bool slurm;
static const char *work, *hosts, *parts;
static uint64_t tasks;

static const struct option_spec dsort_options[] = {
    {0, "work", "DIR", read_string, &work, "a directory that all machines share", 0},
    {0, "slurm", NULL, read_flag, &slurm, "run the tasks with sbatch", 0},
    {0, "parallel", "HOSTS", read_string, &hosts, "run the tasks with GNU parallel on HOSTS", 0},
    {'n', "tasks", "N", read_positive, &tasks, "how many tasks of each kind", 0},
    {0, "parts", "DIR", read_string, &parts, "leave the sorted parts in DIR, unjoined", 0},
    {0},
};

const struct tool dsort = {
    "csvdsort",
    "usage: csvdsort -k KEYS --work DIR (--slurm | --parallel HOSTS) [OPTION...] FILE\n"
    "Sort one CSV file on many machines.",
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_SELECT | OPTIONS_COMPRESS,
    dsort_options,
    .example = "csvdsort -k id,time --work work --parallel node1,node2 -o sorted.csv events.csv",
};

/* Tasks start in other directories. */
static char *absolute(const char *path, bool make_directory)
{
    char *inside = format_string("%s/", path);

    if (make_directory)
        make_parents(inside);
    free(inside);
    char *real = realpath(path, NULL);
    if (!real)
        die_errno("%s", path);
    return real;
}

/* A terabyte takes too long to read, so a file is known by its size, time and a sample. */
char *dsort_fingerprint(const char *path)
{
    int fd = open(path, O_RDONLY);
    struct stat status;
    uint64_t hash = 0;
    char probe[4096];

    if (fd < 0 || fstat(fd, &status) != 0)
        die_errno("%s", path);
    for (uint64_t size = (uint64_t)status.st_size, at = 0; at < size;
         at += max_size(size / PROBES, sizeof probe)) {
        size_t length = min_size(sizeof probe, size - at);
        read_exactly(fd, path, probe, length, at);
        hash = XXH3_64bits_withSeed(probe, length, hash);
    }
    close(fd);
    return format_string("%jd %jd.%09ld %016" PRIx64, (intmax_t)status.st_size,
                         (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, hash);
}

void dsort_lock(const char *path)
{
    struct stat held;

    report_as(dsort.name, LOUDNESS_NORMAL);
    bool locked = flock(STDOUT_FILENO, LOCK_EX | LOCK_NB) == 0;
    if (!locked && errno != EWOULDBLOCK)
        die("%s: cannot lock: %s; put --work on a file system that has locks", path,
            strerror(errno));
    /* A run that gives the directory back removes the file, perhaps after we opened it. */
    if (!locked || fstat(STDOUT_FILENO, &held) != 0 || version_of_status(&held) != version_of(path))
        die("%s: another csvdsort is using this work directory; wait for it, or give another to "
            "--work",
            path);
}

/* All that the contents of the work directory depend on. */
static void assign_identity(const struct settings *settings, const char *input)
{
    struct buffer identity = {0};
    struct words options = {0};

    options_forward(&settings->line, OPTIONS_KEY | OPTIONS_READING | OPTIONS_SELECT, &options);
    char *fingerprint = dsort_fingerprint(input), *line = shell_line(&options);
    char *job = format_string("input %s\noptions %s\ntasks %" PRIu64 "%s", fingerprint, line, tasks,
                              settings->rejects ? "\nrejects" : "");
    buffer_format(&identity, "csvdsort work directory, format 1\n%s", job);
    assign("identity_in_order_1", identity.data);
    identity.size = 0;
    buffer_format(&identity, "csvdsort work directory, format 2\n%s", job);
    free(job);
    assign("identity", identity.data);
    assign_word("identity_word", identity.data);
    assign("fingerprint", fingerprint);
    free(fingerprint);
    free(line);
    buffer_free(&identity);
    buffer_free(&options.storage);
}

static bool was_given(const struct settings *settings, unsigned group)
{
    struct words words = {0};

    options_forward(&settings->line, group, &words);
    bool given = words.count > 0;
    buffer_free(&words.storage);
    return given;
}

/*
 * Slurm expands each % in the path of a log, unless it is doubled. A backslash anywhere turns that
 * off and must be doubled itself; the tasks then have to share one log.
 */
static char *slurm_log_option(const char *directory)
{
    bool expands = !strchr(directory, '\\');
    struct buffer option = {0};

    buffer_format(&option, "--output=");
    for (const char *c = directory; *c; c++) {
        if (*c == (expands ? '%' : '\\'))
            buffer_add_byte(&option, *c);
        buffer_add_byte(&option, *c);
    }
    buffer_format(&option, "/log/%s.out", expands ? "%a" : "all");
    return buffer_string(&option);
}

/* Without -j and -S the cluster's defaults hold. sbatch's own variables for memory come first. */
static void assign_slurm(const struct settings *settings, const char *directory)
{
    char *log = slurm_log_option(directory);
    char *cpus = format_string("--cpus-per-task=%" PRIu64, settings->jobs);
    char *memory = format_string("--mem=%" PRIu64 "M", settings->memory / MIB + TASK_OVERHEAD_MIB);
    struct words words = {0};

    words_add(&words, "--open-mode=append");
    words_add(&words, log);
    if (was_given(settings, OPTIONS_JOBS))
        words_add(&words, cpus);
    if (was_given(settings, OPTIONS_MEMORY) && !getenv("SBATCH_MEM_PER_NODE") &&
        !getenv("SBATCH_MEM_PER_CPU"))
        words_add(&words, memory);
    words_add(&words, "--chdir");
    words_add(&words, directory);
    assign_words("slurm_arguments", &words);
    free(log);
    free(cpus);
    free(memory);
}

struct extra_words {
    const char *words[3]; /* any may be NULL */
};

static void assign_stage(const char *variable, const struct settings *settings, unsigned groups,
                         struct extra_words extra)
{
    struct words words = {0};

    options_forward(&settings->line,
                    OPTIONS_KEY | OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_MEMORY | OPTIONS_JOBS |
                        groups,
                    &words);
    for (size_t i = 0; i < COUNT_OF(extra.words); i++)
        if (extra.words[i])
            words_add(&words, extra.words[i]);
    assign_words(variable, &words);
}

static void check_dsort(const struct settings *settings)
{
    const struct words *operands = &settings->line.operands;

    if (settings->keys.count == 0 || !work || slurm == (hosts != NULL))
        die("give -k KEYS, --work DIR, and one of --slurm and --parallel HOSTS");
    if (operands->count != 1 || !source_is_file(operands->items[0]))
        die("give one regular file, which all the machines can read");
    if (tasks > MOST_TASKS)
        die("-n is at most 1000, which already makes a million pieces");
    if (settings->encoding)
        die("byte ranges cannot be converted; run iconv on the file first, and drop --encoding");
    if (settings->comment || settings->backslash)
        die("byte ranges cannot be converted; run csvcalc with --comment or --backslash on the "
            "file first, and sort its output");
    if (parts && (settings->output || settings->limit != NO_LIMIT))
        die("--parts goes with neither -o nor --limit");
    if (settings->rejects && same_file(settings->rejects, operands->items[0]))
        die("%s: --rejects names the input; give another file", settings->rejects);
    check_output(settings->output);
}

/* No stage has both the input and -o, so none could refuse to drop titles for good. */
static void check_titles(const struct settings *settings)
{
    struct settings reading = *settings;
    struct table table = {&reading, &reading.keys};
    struct input input;

    reading.rejects = NULL;
    if (input_open(&input, &table, settings->line.operands.items[0]))
        input_close(&input);
    table_free(&table);
}

/* version is that of -o, if that is the input. */
static void assign_stages(const struct settings *settings, const char *input, uint64_t version)
{
    char *here = absolute(".", false);
    char *tmpdir =
        settings->tmpdir[0] == '/' ? NULL : format_string("--tmpdir=%s/%s", here, settings->tmpdir);
    char *unchanged =
        version == NO_VERSION ? NULL : format_string("--if-unchanged=" VERSION_FORMAT, version);
    /* With -H, a key range may have only records that are too short for some key column. */
    const char *short_rows = settings->no_header ? "--ragged" : NULL;

    /* Rows of a wrong width are the cut tasks' business, which can set them aside. */
    assign_stage("survey_arguments", settings, OPTIONS_ORIGINAL | OPTIONS_TALK,
                 (struct extra_words){{"--ragged", input}});
    assign_stage("cut_arguments", settings, OPTIONS_ORIGINAL, (struct extra_words){{input}});
    assign_stage("sort_arguments", settings, OPTIONS_SELECT | OPTIONS_COMPRESS | OPTIONS_TMPDIR,
                 (struct extra_words){{tmpdir, short_rows}});
    assign_stage("join_arguments", settings, OPTIONS_SELECT | OPTIONS_OUTPUT | OPTIONS_TALK,
                 (struct extra_words){{unchanged, short_rows, "--"}});
    free(here);
    free(tmpdir);
    free(unchanged);
}

void describe_dsort(const struct settings *settings, const char *self)
{
    check_dsort(settings);
    uint64_t version = version_to_replace(settings, &settings->line.operands);
    if (version != NO_VERSION)
        check_titles(settings);
    char *input = absolute(settings->line.operands.items[0], false),
         *directory = absolute(work, true);
    char *bin = sibling_path(self, "");

    if (!tasks)
        tasks = clamp_size(source_size(input) / (8 * KIB * MIB), 8, MOST_TASKS);
    assign_identity(settings, input);
    assign_stages(settings, input, version);
    assign_slurm(settings, directory);
    assign("input", input);
    assign_word("input_word", input);
    assign("work", directory);
    assign_word("work_word", directory);
    assign_word("bin_word", bin);
    assign("hosts", hosts);
    assign("empty", source_size(input) ? "" : "yes");
    assign("parts", parts);
    assign("check_keys", parts || was_given(settings, OPTIONS_SELECT) ? "yes" : "");
    assign("printing", settings->output ? "" : "yes");
    assign("rejects", settings->rejects);
    assign("verbose", settings->verbose ? "yes" : "");
    printf("tasks=%" PRIu64 "\n", tasks);
    free(input);
    free(directory);
    free(bin);
}
