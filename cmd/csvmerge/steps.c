#include "csvmerge/steps.h"

#include "common/complain.h"
#include "common/merge.h"
#include "common/pack.h"
#include "common/tournament.h"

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
    return clamp_size(min_size(by_memory, spare_descriptors()), 2, MAX_PLAYERS);
}

/* A run is the job's own: it needs no rename and no fsync. */
static struct sink open_result(const struct settings *settings, const char *path)
{
    if (!is_scratch(settings, path))
        return sink_on_output(path);
    struct sink sink = sink_on_fd(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
    if (sink.fd < 0)
        die_errno("%s: cannot create", path);
    sink.packer = packer_for(path, true);
    sink.temporary = true;
    return sink;
}

static uint64_t run_step(const struct schedule *schedule, const struct step *step,
                         const struct words *paths, struct table *table, struct sink *sink)
{
    const struct settings *settings = table->settings;
    struct input *inputs = allocate(step->count, sizeof *inputs);
    struct merge_order order = {
        table,         allocate(step->count, sizeof(struct reader *)), 0, sink, settings->memory,
        settings->jobs};

    for (size_t i = 0; i < step->count; i++) {
        const char *path = paths->items[step_file(schedule, step, i)];
        order.memory -= min_size(order.memory, unpacking_memory(settings, path));
        if (input_open(&inputs[i], table, path))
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
    const char *work = temp_directory(settings->scratch ? settings->scratch : settings->tmpdir);
    if (!settings->scratch)
        settings->scratch = work;
    for (size_t i = 1; i < step_count(schedule); i++) {
        char *path = format_string("%s/%zu.csv%s", work, i, settings->compress ? ".zst" : "");
        words_add(&paths, temp_expect(path)->path);
        free(path);
    }
    return paths;
}

void run_steps(const struct schedule *schedule, struct table *table, struct settings *settings)
{
    struct sink out = open_result(settings, settings->output);
    struct words paths = name_files(schedule, settings);
    size_t last = step_count(schedule) - 1;
    uint64_t spilled = 0;

    for (size_t i = 0; i <= last; i++)
        progress_expect(file_size(schedule, schedule->inputs + i));
    for (size_t i = 0; i < last; i++) {
        struct sink run = open_result(settings, paths.items[schedule->inputs + i]);
        run_step(schedule, step_at(schedule, i), &paths, table, &run);
        sink_close(&run);
        spilled += run.written;
    }
    uint64_t rows = run_step(schedule, step_at(schedule, last), &paths, table, &out);
    rejects_close();
    sink_close(&out);
    statistic("%" PRIu64 " rows, %zu runs, %zu phases, %zu steps, %" PRIu64 " bytes spilled", rows,
              schedule->inputs, step_at(schedule, last)->phase, last + 1, spilled);
    buffer_free(&paths.storage);
}
