/* csvdsort's options, the arguments of its stages, and what its work directory belongs to. */
#include "common/child.h"
#include "common/source.h"
#include "csvtape-args/script.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_TASKS = 1000, PROBES = 256 };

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
static void add_fingerprint(struct buffer *identity, const char *path)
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
    buffer_format(identity, "input %jd %jd.%09ld %016" PRIx64 "\n", (intmax_t)status.st_size,
                  (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, hash);
    close(fd);
}

/* All that the contents of the work directory depend on. */
static void assign_identity(const struct settings *settings, const char *input)
{
    struct buffer identity = {0};
    struct words options = {0};

    buffer_format(&identity, "csvdsort work directory, format 1\n");
    add_fingerprint(&identity, input);
    options_forward(&settings->line, OPTIONS_KEY | OPTIONS_READING | OPTIONS_SELECT, &options);
    char *line = shell_line(&options);
    buffer_format(&identity, "options %s\ntasks %" PRIu64 "%s", line, tasks,
                  settings->rejects ? "\nrejects" : "");
    assign("identity", identity.data);
    free(line);
    buffer_free(&identity);
    buffer_free(&options.storage);
}

static void assign_stage(const char *variable, const struct settings *settings, unsigned groups,
                         const char *word, const char *last_word)
{
    struct words words = {0};

    options_forward(&settings->line,
                    OPTIONS_KEY | OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_MEMORY | OPTIONS_JOBS |
                        groups,
                    &words);
    if (word)
        words_add(&words, word);
    if (last_word)
        words_add(&words, last_word);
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
    if (parts && (settings->output || settings->limit != NO_LIMIT))
        die("--parts goes with neither -o nor --limit");
    check_output(settings->output);
}

void describe_dsort(const struct settings *settings, const char *self)
{
    check_dsort(settings);
    char *input = absolute(settings->line.operands.items[0], false),
         *directory = absolute(work, true);
    char *bin = sibling_path(self, "");
    char *here = absolute(".", false);
    char *tmpdir =
        settings->tmpdir[0] == '/' ? NULL : format_string("--tmpdir=%s/%s", here, settings->tmpdir);
    /* With -H, a key range may have only records that are too short for some key column. */
    const char *short_rows = settings->no_header ? "--ragged" : NULL;

    if (!tasks)
        tasks = clamp_size(source_size(input) / (8 * KIB * MIB), 8, MOST_TASKS);
    assign_identity(settings, input);
    /* Wide rows are the cut tasks' business, which can set them aside. */
    assign_stage("survey_arguments", settings, OPTIONS_ORIGINAL | OPTIONS_TALK, "--ragged", input);
    assign_stage("cut_arguments", settings, OPTIONS_ORIGINAL, NULL, input);
    assign_stage("sort_arguments", settings, OPTIONS_SELECT | OPTIONS_COMPRESS | OPTIONS_TMPDIR,
                 tmpdir, short_rows);
    assign_stage("join_arguments", settings, OPTIONS_SELECT | OPTIONS_OUTPUT | OPTIONS_TALK,
                 short_rows, "--");
    assign("work", directory);
    assign_word("work_word", directory);
    assign_word("bin_word", bin);
    assign("hosts", hosts);
    assign("empty", source_size(input) ? "" : "yes");
    assign("parts", parts);
    assign("rejects", settings->rejects);
    assign("verbose", settings->verbose ? "yes" : "");
    printf("tasks=%" PRIu64 "\n", tasks);
    free(input);
    free(directory);
    free(bin);
    free(here);
    free(tmpdir);
}
