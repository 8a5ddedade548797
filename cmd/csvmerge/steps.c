#include "csvmerge/steps.h"

#include "io/compress.h"
#include "io/pipes.h"
#include "io/source_open.h"
#include "sort/merge.h"
#include "table/diagnose.h"
#include "table/input.h"
#include "table/piece.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static size_t decompression_memory(const struct settings *settings, const char *path)
{
    if (is_scratch(settings, path))
        return strstr(strrchr(path, '/'), ".zst") ? COMPRESSED_RUN_MEMORY : 0;
    return source_decompression_memory(path) + (settings->encoding ? 256 * KIB : 0);
}

size_t widest_step(const struct merge_files *files)
{
    const struct settings *settings = files->settings;
    size_t decompressing = settings->compress ? COMPRESSED_RUN_MEMORY : 0;

    for (size_t i = 0; i < settings->inputs.count; i++)
        decompressing =
            max_size(decompressing, decompression_memory(settings, words_at(&settings->inputs, i)));
    /* Each input keeps what was read to find its header, and a wide table has long records. */
    size_t each = max_size(MERGE_INPUT_MEMORY, 4 * files->table->header.end) + decompressing;
    size_t by_memory = max_size(settings->memory, 4 * MIB) / each;
    return clamp_size(min_size(by_memory, spare_descriptors()), 2, MAX_MERGE_INPUTS);
}

/* A run is read only by this job, so it needs no rename and no fsync. */
struct sink open_run(const char *path)
{
    cleanup_lock();
    struct sink sink = sink_on_fd(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
    if (sink.fd < 0)
        die_errno("%s: cannot create", path);
    cleanup_unlock();
    sink.compressor = compressor_for_run(path);
    sink.temporary = true;
    return sink;
}

/* A header that does not match should not come to light hours into a long merge. */
void check_headers(const struct merge_files *files)
{
    for (size_t i = files->leader + 1; i < files->settings->inputs.count; i++) {
        const char *path = words_at(&files->settings->inputs, i);
        struct input input;
        if (source_is_file(path) && input_open(&input, files->table, path))
            input_close(&input);
    }
}

void open_leader(struct merge_files *files, bool planning)
{
    const struct words *inputs = &files->settings->inputs;

    if (!planning)
        pipes_open_all(inputs, files->settings->tmpdir);
    for (; files->leader < inputs->count; files->leader++) {
        const char *path = words_at(inputs, files->leader);
        if ((!planning || source_is_file(path)) && input_open(&files->leading, files->table, path))
            return;
    }
}

static const char *path_of(const struct merge_files *files, size_t number)
{
    const struct words *inputs = &files->settings->inputs;

    return number < inputs->count ? words_at(inputs, number)
                                  : files->results.items[number - inputs->count];
}

/* False if the file is empty. */
static bool open_numbered(struct input *input, struct merge_files *files, size_t number)
{
    if (number > files->leader || number >= files->settings->inputs.count)
        return input_open(input, files->table, path_of(files, number));
    if (number == files->leader)
        *input = files->leading;
    return number == files->leader;
}

static uint64_t run_step(const struct schedule *schedule, const struct step *step,
                         struct merge_files *files, struct sink *sink)
{
    struct table *table = files->table;
    const struct settings *settings = table->settings;
    struct input *inputs = allocate(step->count, sizeof *inputs);
    struct merge_request request = {
        table,         allocate(step->count, sizeof(struct reader *)), 0, sink, settings->memory,
        settings->jobs};

    request.memory -= min_size(request.memory, schedule->sizes.size + schedule->operands.size);
    for (size_t i = 0; i < step->count; i++) {
        const char *path = path_of(files, step_file(schedule, step, i));
        request.memory -= min_size(request.memory, decompression_memory(settings, path));
        if (open_numbered(&inputs[i], files, step_file(schedule, step, i)))
            request.readers[request.count++] = &inputs[i].reader;
        if (is_scratch(settings, path))
            unlink(path); /* its space comes back when it is closed */
    }
    uint64_t rows = merge(&request);
    for (size_t i = 0; i < step->count; i++)
        input_close(&inputs[i]);
    free(inputs);
    free(request.readers);
    return rows;
}

static void name_results(struct merge_files *files, size_t count)
{
    struct settings *settings = files->settings;
    const char *work =
        temp_directory(settings->scratch ? settings->scratch : settings->tmpdir, false);

    if (!settings->scratch)
        settings->scratch = work;
    for (size_t i = 1; i <= count; i++)
        words_add(&files->results, format_string("%s/%zu" SCRATCH_ENDING "%s", work, i,
                                                 settings->compress ? ".zst" : ""));
}

void expect_steps(const struct schedule *schedule)
{
    for (size_t i = 0; i < step_count(schedule); i++)
        progress_expect(file_size(schedule, schedule->inputs + i));
}

struct merge_totals run_steps(const struct schedule *schedule, struct merge_files *files,
                              struct sink *out)
{
    size_t last = step_count(schedule) - 1;
    uint64_t spilled = 0;

    expect_steps(schedule);
    if (last) {
        name_results(files, last);
        check_headers(files);
    }
    for (size_t i = 0; i < last; i++) {
        struct sink run = open_run(files->results.items[i]);
        table_write_piece_header(files->table, &run);
        run_step(schedule, step_at(schedule, i), files, &run);
        sink_close(&run);
        spilled += run.written;
    }
    uint64_t rows = run_step(schedule, step_at(schedule, last), files, out);
    return (struct merge_totals){rows, spilled};
}
