#include "sort/packed_runs.h"

#include "cli/budget.h"
#include "sort/merge.h"
#include "sys/tempfile.h"

#include <stdlib.h>
#include <unistd.h>

/* A chunk of this size sorts within the processor's cache, and has few enough rows for that. */
#define LARGEST_CHUNK (16 * MIB)
#define SMALLEST_CHUNK (256 * KIB)

/* Offsets start to end of its memory, or else of a file. */
struct packed_run {
    uint64_t rank, start, end;
    struct buffer memory;
    int fd;
    struct reader reader;
};

size_t packed_chunk_size(const struct settings *settings, size_t chunks)
{
    return clamp_size(budget_share(settings->memory, SHARE_UNSORTED_CHUNKS) / chunks,
                      SMALLEST_CHUNK, LARGEST_CHUNK);
}

static struct sink open_file(struct packed_runs *runs)
{
    struct sink file = sink_on_fd(temp_spill_file(runs->settings->tmpdir), runs->settings->tmpdir);

    file.temporary = true;
    file.line_end.size = 0;
    pthread_mutex_lock(&runs->lock);
    *BUFFER_PUSH(&runs->files, int) = file.fd;
    pthread_mutex_unlock(&runs->lock);
    return file;
}

static bool claim_memory(struct packed_runs *runs, size_t size)
{
    pthread_mutex_lock(&runs->lock);
    bool fits = runs->held + size <= budget_share(runs->settings->memory, SHARE_UNSORTED_RUNS);
    runs->held += fits ? size : 0;
    pthread_mutex_unlock(&runs->lock);
    return fits;
}

static struct packed_run write_run(struct packed_runs *runs, struct run_maker *maker)
{
    size_t size = maker->batch.data.size;

    if (claim_memory(runs, size)) {
        struct sink memory = sink_in_memory();
        memory.line_end.size = 0;
        buffer_reserve(&memory.pending, size + PADDING);
        sort_buffer_write(&maker->buffer, &memory);
        return (struct packed_run){.end = size, .memory = memory.pending};
    }
    if (!maker->file.name)
        maker->file = open_file(runs);
    sort_buffer_write(&maker->buffer, &maker->file);
    sink_flush(&maker->file);
    return (struct packed_run){
        .start = maker->file.written - size, .end = maker->file.written, .fd = maker->file.fd};
}

void packed_runs_add(struct packed_runs *runs, struct run_maker *maker, uint64_t rank)
{
    if (maker->batch.data.size == 0)
        return;
    packed_index(&maker->batch, &runs->packing);
    sort_buffer_clear(&maker->buffer);
    sort_buffer_add(&maker->buffer, &maker->batch, 0, maker->batch.count);
    sort_buffer_sort(&maker->buffer);
    struct packed_run run = write_run(runs, maker);
    run.rank = rank;
    maker->batch.data.size = 0;
    pthread_mutex_lock(&runs->lock);
    *BUFFER_PUSH(&runs->list, struct packed_run) = run;
    pthread_mutex_unlock(&runs->lock);
}

void run_maker_free(struct run_maker *maker)
{
    batch_free(&maker->batch);
    sort_buffer_free(&maker->buffer);
    buffer_free(&maker->file.pending);
}

uint64_t packed_runs_size(const struct packed_runs *runs)
{
    const struct packed_run *list = BUFFER_ITEMS(&runs->list, struct packed_run);
    uint64_t size = 0;

    for (size_t i = 0; i < BUFFER_COUNT(&runs->list, struct packed_run); i++)
        size += list[i].end - list[i].start;
    return size;
}

static size_t read_run(void *context, char *to, size_t room)
{
    struct packed_run *run = context;
    size_t size = min_size(room, run->end - run->start);

    if (run->memory.data)
        memcpy(to, run->memory.data + run->start, size);
    else
        read_exactly(run->fd, run->reader.name, to, size, run->start);
    run->start += size;
    return size;
}

static void merge_some(const struct packed_runs *runs, struct packed_run *some, size_t count,
                       struct sink *out)
{
    const struct settings *settings = runs->settings;
    struct table table = {settings, .packing = &runs->packing};
    struct reader **readers = allocate(max_size(count, 1), sizeof(struct reader *));

    for (size_t i = 0; i < count; i++) {
        some[i].reader = (struct reader){read_run, NULL, &some[i], settings->tmpdir};
        readers[i] = &some[i].reader;
    }
    merge(&(struct merge_request){&table, readers, count, out,
                                  budget_share(settings->memory, SHARE_UNSORTED_MERGE),
                                  settings->jobs});
    sink_flush(out);
    for (size_t i = 0; i < count; i++)
        buffer_free(&some[i].memory);
    free(readers);
}

static void close_files(struct buffer *files)
{
    for (size_t i = 0; i < BUFFER_COUNT(files, int); i++)
        close(BUFFER_ITEMS(files, int)[i]);
    buffer_free(files);
}

/* Merges each width neighbours into one run of a new file. Returns how many runs that leaves. */
static size_t merge_neighbours(struct packed_runs *runs, size_t count, size_t width)
{
    struct packed_run *list = BUFFER_ITEMS(&runs->list, struct packed_run);
    struct buffer old_files = runs->files;
    size_t made = 0;

    runs->files = (struct buffer){0};
    struct sink file = open_file(runs);
    for (size_t first = 0; first < count; first += width) {
        uint64_t start = file.written;
        merge_some(runs, list + first, min_size(width, count - first), &file);
        list[made++] = (struct packed_run){.start = start, .end = file.written, .fd = file.fd};
    }
    buffer_free(&file.pending);
    close_files(&old_files);
    return made;
}

static int by_rank(const void *a, const void *b)
{
    uint64_t first = ((const struct packed_run *)a)->rank,
             second = ((const struct packed_run *)b)->rank;
    return (first > second) - (first < second);
}

void packed_runs_merge(struct packed_runs *runs, struct sink *out)
{
    struct packed_run *list = BUFFER_ITEMS(&runs->list, struct packed_run);
    size_t count = BUFFER_COUNT(&runs->list, struct packed_run);
    size_t width =
        clamp_size(budget_share(runs->settings->memory, SHARE_UNSORTED_MERGE) / MERGE_INPUT_MEMORY,
                   32, MAX_MERGE_INPUTS);

    if (count)
        qsort(list, count, sizeof *list, by_rank);
    while (count > width)
        count = merge_neighbours(runs, count, width);
    out->line_end.size = 0;
    merge_some(runs, list, count, out);
    close_files(&runs->files);
    buffer_free(&runs->list);
}
