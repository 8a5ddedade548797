/*
 * Runs as files. They stay hidden until all the input has been read, and are then named
 *
 *     run-INPUT.NUMBER.csv   or   run-INPUT.START-END.NUMBER.csv
 *
 * so that those of several pieces or ranges sort in input order.
 */
#include "csvsortrun/runs.h"

#include "csvsortrun/long_runs.h"
#include "io/compress.h"
#include "io/output.h"
#include "table/diagnose.h"
#include "table/piece.h"

#include <fcntl.h>
#include <stdlib.h>

enum { LONGEST_INPUT_NAME = 190, NUMBER_DIGITS = 9, OFFSET_DIGITS = 16 };

struct run_files {
    struct run_store store;
    const struct table *table;
    const char *stem; /* DIR/run-INPUT. */
    const char *extension;
    struct buffer files; /* of struct leftover * */
    uint64_t bytes;
};

static void begin(struct run_store *store, struct run *run, size_t size)
{
    const struct run_files *files = (struct run_files *)store;
    int fd;

    (void)size;
    run->file = temp_create(files->stem, 0666, &fd);
    run->sink = sink_on_fd(fd, run->file->path);
    run->sink.pending = *run->spare;
    run->sink.compressor = compressor_for_run(files->extension);
    run->sink.temporary = files->table->settings->scratch != NULL;
    table_write_piece_header(files->table, &run->sink);
}

static void end(struct run_store *store, struct run *run)
{
    (void)store;
    sink_flush(&run->sink);
    *run->spare = run->sink.pending;
    run->sink.pending = (struct buffer){0};
    sink_close(&run->sink);
}

static void collect(struct run_store *store, struct run *run)
{
    struct run_files *files = (struct run_files *)store;

    *BUFFER_PUSH(&files->files, struct leftover *) = run->file;
    files->bytes += run->sink.written;
}

/* Whether a run, given the rest of its name after the stem, has records of the range. */
static bool overlaps(const char *rest, const void *context)
{
    const struct byte_range range = *(const struct byte_range *)context;
    char *after;
    uint64_t start = strtoull(rest, &after, 10);

    if (after - rest == OFFSET_DIGITS && *after == '-')
        return !range.given || start == range.start ||
               (start < range.end && range.start < strtoull(after + 1, NULL, 10));
    return after - rest == NUMBER_DIGITS &&
           find_choice(".csv|.csv.zst|" SCRATCH_ENDING "|" SCRATCH_ENDING ".zst", after) >= 0;
}

/* A merge of the directory would double their records. */
static void refuse_earlier_runs(const char *directory, const char *stem, struct byte_range range)
{
    const char *run = find_file(stem, overlaps, &range);

    if (run)
        die("%s already has runs of an input of this name, such as %s; remove them, or use "
            "another directory",
            directory, run + directory_of(run).size);
}

static void write_list(const char *path, struct leftover *const *runs, size_t count, bool nul)
{
    struct sink list = sink_on_fd(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path);

    if (list.fd < 0)
        die_errno("%s: cannot create", path);
    for (size_t i = 0; i < count; i++)
        buffer_format(&list.pending, "%s%c", runs[i]->path, nul ? '\0' : '\n');
    sink_close(&list);
}

static void publish(struct run_files *files, const struct settings *settings, const char *list)
{
    struct leftover **runs = BUFFER_ITEMS(&files->files, struct leftover *);
    size_t count = BUFFER_COUNT(&files->files, struct leftover *);
    struct buffer name = {0};

    for (size_t i = 0; i < count; i++) {
        buffer_set(&name, text_of(files->stem));
        if (settings->range.given)
            buffer_format(&name, "%0*" PRIu64 "-%0*" PRIu64 ".", OFFSET_DIGITS,
                          settings->range.start, OFFSET_DIGITS, settings->range.end);
        buffer_format(&name, "%0*zu%s", NUMBER_DIGITS, i + 1, files->extension);
        temp_rename_new(runs[i], name.data);
    }
    if (list)
        write_list(list, runs, count, settings->nul);
    for (size_t i = 0; i < count && !list; i++)
        print_name(runs[i]->path, settings->nul);
    for (size_t i = 0; i < count; i++)
        temp_keep(runs[i]);
    buffer_free(&name);
}

void sort_into_runs(struct stream *stream, const char *directory, const char *list, bool long_runs)
{
    const struct settings *settings = stream->table->settings;
    const char *input = source_name(settings->inputs.items[0]);
    char *stem = format_string("%s%srun-%.*s.", directory,
                               directory[strlen(directory) - 1] == '/' ? "" : "/",
                               LONGEST_INPUT_NAME, input + directory_of(input).size);
    char *extension = format_string("%s%s", settings->scratch ? SCRATCH_ENDING : ".csv",
                                    settings->compress ? ".zst" : "");
    struct run_files files = {
        {begin, end, collect, .for_user = !settings->scratch}, stream->table, stem, extension};

    make_parents(stem);
    refuse_earlier_runs(directory, stem, settings->range);
    stream_start(stream);
    uint64_t short_bytes = bytes_for_short_runs(stream, long_runs);
    uint64_t rows =
        short_bytes ? form_runs(stream, &files.store, settings->memory, short_bytes) : 0;
    if (short_bytes != UINT64_MAX)
        rows += form_long_runs(stream, &files.store);
    if (files.files.size == 0) {
        struct run empty = {.spare = &(struct buffer){0}};
        begin(&files.store, &empty, 0);
        end(&files.store, &empty);
        collect(&files.store, &empty);
        buffer_free(empty.spare);
    }
    output_finish(settings, NULL);
    publish(&files, settings, list);
    statistic("%" PRIu64 " rows, %zu runs, %" PRIu64 " bytes spilled", rows,
              BUFFER_COUNT(&files.files, struct leftover *), files.bytes);
    buffer_free(&files.files);
    free(extension);
    free(stem);
}
