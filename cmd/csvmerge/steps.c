#include "csvmerge/steps.h"

#include "common/complain.h"
#include "common/merge.h"
#include "common/pack.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static size_t unpacking_memory(const struct settings *settings, const char *path)
{
    if (is_scratch(settings, path))
        return strstr(strrchr(path, '/'), ".zst") ? PACKED_RUN_MEMORY : 0;
    return source_unpacking_memory(path) + (settings->encoding ? 256 * KIB : 0);
}

size_t widest_step(const struct settings *settings)
{
    size_t unpacking = settings->compress ? PACKED_RUN_MEMORY : 0;

    for (size_t i = 0; i < settings->inputs.count; i++)
        unpacking = max_size(unpacking, unpacking_memory(settings, settings->inputs.items[i]));
    size_t by_memory = max_size(settings->memory, 4 * MIB) / (MERGE_INPUT_MEMORY + unpacking);
    return clamp_size(min_size(by_memory, spare_descriptors()), 2, MAX_MERGE_INPUTS);
}

/* A run is the job's own: it needs no rename and no fsync. */
static struct sink open_result(const struct settings *settings, const char *path)
{
    if (!is_scratch(settings, path))
        return sink_on_output(path);
    cleanup_lock();
    struct sink sink = sink_on_fd(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
    if (sink.fd < 0)
        die_errno("%s: cannot create", path);
    cleanup_unlock();
    sink.packer = packer_for(path, true);
    sink.temporary = true;
    return sink;
}

/* A header that does not match should not come to light hours into a long merge. */
void check_headers(struct table *table, size_t from)
{
    for (size_t i = from; i < table->settings->inputs.count; i++) {
        const char *path = table->settings->inputs.items[i];
        struct input input;
        if (source_is_file(path) && input_open(&input, table, path))
            input_close(&input);
    }
}

/*
 * The first input that is not empty sets the output's header and line ends, whichever step it is
 * in. So it is opened first, and stays open, since it may be a pipe.
 */
struct files {
    struct words paths;
    size_t leader; /* its number; the count of inputs if all are empty */
    struct input leading;
};

static void open_leader(struct files *files, struct table *table)
{
    const struct words *inputs = &table->settings->inputs;

    while (files->leader < inputs->count &&
           !input_open(&files->leading, table, inputs->items[files->leader]))
        files->leader++;
}

/* False if the file is empty. */
static bool open_numbered(struct input *input, struct files *files, struct table *table,
                          size_t number)
{
    if (number > files->leader || number >= table->settings->inputs.count)
        return input_open(input, table, files->paths.items[number]);
    if (number == files->leader)
        *input = files->leading;
    return number == files->leader;
}

static uint64_t run_step(const struct schedule *schedule, const struct step *step,
                         struct files *files, struct table *table, struct sink *sink)
{
    const struct settings *settings = table->settings;
    struct input *inputs = allocate(step->count, sizeof *inputs);
    struct merge_order order = {
        table,         allocate(step->count, sizeof(struct reader *)), 0, sink, settings->memory,
        settings->jobs};

    for (size_t i = 0; i < step->count; i++) {
        const char *path = files->paths.items[step_file(schedule, step, i)];
        order.memory -= min_size(order.memory, unpacking_memory(settings, path));
        if (open_numbered(&inputs[i], files, table, step_file(schedule, step, i)))
            order.readers[order.count++] = &inputs[i].reader;
        if (is_scratch(settings, path))
            unlink(path); /* its space comes back when it is closed */
    }
    table_write_header(table, sink);
    uint64_t rows = merge(&order);
    for (size_t i = 0; i < step->count; i++)
        input_close(&inputs[i]);
    free(inputs);
    free(order.readers);
    return rows;
}

/* The inputs, and a name for the result of each step but the last. */
static struct words name_files(const struct schedule *schedule, struct settings *settings)
{
    struct words paths = {0};

    words_add_all(&paths, &settings->inputs);
    if (step_count(schedule) == 1)
        return paths;
    const char *work =
        temp_directory(settings->scratch ? settings->scratch : settings->tmpdir, false);
    if (!settings->scratch)
        settings->scratch = work;
    for (size_t i = 1; i < step_count(schedule); i++) {
        words_add(&paths, format_string("%s/%zu.csv%s", work, i, settings->compress ? ".zst" : ""));
    }
    return paths;
}

void run_steps(const struct schedule *schedule, struct table *table, struct settings *settings)
{
    struct sink out = open_result(settings, settings->output);
    static struct files files; /* messages may use the names to the end */
    size_t last = step_count(schedule) - 1;
    uint64_t spilled = 0;

    files.paths = name_files(schedule, settings);
    for (size_t i = 0; i <= last; i++)
        progress_expect(file_size(schedule, schedule->inputs + i));
    open_leader(&files, table);
    if (last)
        check_headers(table, files.leader + 1);
    for (size_t i = 0; i < last; i++) {
        struct sink run = open_result(settings, files.paths.items[schedule->inputs + i]);
        run_step(schedule, step_at(schedule, i), &files, table, &run);
        sink_close(&run);
        spilled += run.written;
    }
    uint64_t rows = run_step(schedule, step_at(schedule, last), &files, table, &out);
    rejects_close();
    sink_close(&out);
    statistic("%" PRIu64 " rows, %zu runs, %zu phases, %zu steps, %" PRIu64 " bytes spilled", rows,
              schedule->inputs, step_at(schedule, last)->phase, last + 1, spilled);
}
