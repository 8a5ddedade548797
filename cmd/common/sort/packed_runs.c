#include "sort/packed_runs.h"

#include "cli/budget.h"
#include "sort/merge.h"
#include "sort/merge_pass.h"
#include "sys/tempfile.h"

#include <stdlib.h>
#include <unistd.h>

/* A chunk of this size sorts within the processor's cache. */
#define LARGEST_CHUNK (16 * MIB)
#define SMALLEST_CHUNK (256 * KIB)

enum { SORTING_FACTOR = 4 }; /* short rows take this many times their bytes to sort */

/* Offsets start to end of its memory, or else of a file. */
struct packed_run {
    uint64_t start, end, read; /* how much of it has been */
    uint64_t rank;
    size_t first_row; /* in its chunk */
    size_t longest;   /* of its rows, in bytes */
    struct buffer memory;
    int fd;
    struct reader reader;
};

size_t packed_chunk_size(size_t memory, size_t chunks)
{
    return clamp_size(memory / SORTING_FACTOR / chunks, SMALLEST_CHUNK, LARGEST_CHUNK);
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

static struct packed_run write_run(struct packed_runs *runs, struct run_maker *maker, size_t size)
{
    if (claim_memory(runs, size)) {
        struct sink memory = sink_in_memory();
        memory.line_end.size = 0;
        buffer_reserve(&memory.pending, size + PADDING);
        sort_buffer_write(&maker->buffer, &memory);
        return (struct packed_run){.end = size, .memory = memory.pending, .fd = -1};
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
    struct batch *batch = &maker->batch;

    packed_index(batch, &runs->packing);
    /* Tiny rows can be more than one sort buffer has places for. */
    for (size_t first = 0; first < batch->count; first += SORT_BUFFER_PLACES) {
        size_t count = min_size(batch->count - first, SORT_BUFFER_PLACES);
        const struct row *rows = batch_rows(batch) + first, *last = rows + count - 1;
        sort_buffer_clear(&maker->buffer);
        sort_buffer_add(&maker->buffer, batch, first, count);
        sort_buffer_sort(&maker->buffer);
        struct packed_run run = write_run(runs, maker, last->start + last->size - rows->start);
        for (const struct row *row = rows; row <= last; row++)
            run.longest = max_size(run.longest, row->size);
        run.rank = rank;
        run.first_row = first;
        pthread_mutex_lock(&runs->lock);
        *BUFFER_PUSH(&runs->list, struct packed_run) = run;
        pthread_mutex_unlock(&runs->lock);
    }
    batch->data.size = 0;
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
    size_t size = min_size(room, run->end - run->start - run->read);

    if (run->fd < 0)
        memcpy(to, run->memory.data + run->read, size);
    else
        read_exactly(run->fd, run->reader.name, to, size, run->start + run->read);
    if (run->fd >= 0 && (run->read + size) / MIB > run->read / MIB)
        release_range(run->fd, run->start + run->read / MIB * MIB,
                      run->start + (run->read + size) / MIB * MIB);
    run->read += size;
    return size;
}

/* The caller frees its readers. */
static struct merge_request request_for(struct packed_runs *runs, struct packed_run *some,
                                        size_t count)
{
    const struct settings *settings = runs->settings;
    struct reader **readers = allocate(count, sizeof(struct reader *));

    runs->table = (struct table){settings, .packing = &runs->packing};
    for (size_t i = 0; i < count; i++) {
        some[i].reader = (struct reader){read_run, NULL, &some[i], settings->tmpdir};
        readers[i] = &some[i].reader;
    }
    return (struct merge_request){
        &runs->table,  readers, count, NULL, budget_share(settings->memory, SHARE_UNSORTED_MERGE),
        settings->jobs};
}

static void merge_some(struct packed_runs *runs, struct packed_run *some, size_t count,
                       struct sink *out)
{
    struct merge_request request = request_for(runs, some, count);

    request.sink = out;
    merge(&request);
    sink_flush(out);
    for (struct packed_run *run = some; run < some + count; run++) {
        if (run->fd >= 0)
            release_range(run->fd, run->start, run->end);
        buffer_free(&run->memory);
    }
    free(request.readers);
}

/*
 * Merges neighbours, width at a time, into runs of a new file, but only until one merge can take
 * all that are left. Returns how many that is.
 */
static size_t merge_neighbours(struct packed_runs *runs, size_t count, size_t width)
{
    struct packed_run *list = BUFFER_ITEMS(&runs->list, struct packed_run);
    struct sink file = open_file(runs);
    size_t made = 0, first = 0;

    while (first < count && made + count - first > width) {
        size_t taken = min_size(min_size(width, count - first), made + count - first - width + 1);
        uint64_t start = file.written;
        merge_some(runs, list + first, taken, &file);
        list[made++] = (struct packed_run){start, file.written, .fd = file.fd};
        first += taken;
    }
    buffer_free(&file.pending);
    memmove(list + made, list + first, (count - first) * sizeof *list);
    return made + count - first;
}

static int by_rank(const void *a, const void *b)
{
    const struct packed_run *first = a, *second = b;

    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->first_row > second->first_row) - (first->first_row < second->first_row);
}

static int longest_first(const void *a, const void *b)
{
    const struct packed_run *first = a, *second = b;

    return (first->longest < second->longest) - (first->longest > second->longest);
}

/* How many runs fit in memory even if each is at its longest row. Two always must. */
static size_t width_for_long_rows(struct packed_run *list, size_t count, size_t memory)
{
    size_t width = 2;

    qsort(list, count, sizeof *list, longest_first);
    /* An input holds the row, its key, and the start of the next. */
    for (size_t used = 0; width < count && (used += 3 * list[width].longest) <= memory;)
        width++;
    return width;
}

/* Leaves no more runs than one merge can take, in order. Returns how many. */
static size_t reduce_runs(struct packed_runs *runs)
{
    const size_t memory = budget_share(runs->settings->memory, SHARE_UNSORTED_MERGE);
    struct packed_run *list = BUFFER_ITEMS(&runs->list, struct packed_run);
    size_t count = BUFFER_COUNT(&runs->list, struct packed_run);

    if (count == 0)
        return 0;
    size_t width = min_size(clamp_size(memory / MERGE_INPUT_MEMORY, 32, MAX_MERGE_INPUTS),
                            width_for_long_rows(list, count, max_size(memory, 4 * MIB)));
    qsort(list, count, sizeof *list, by_rank);
    while (count > width)
        count = merge_neighbours(runs, count, width);
    runs->list.size = count * sizeof(struct packed_run);
    return count;
}

struct merger *packed_runs_merger(struct packed_runs *runs, size_t *slice_size)
{
    struct merge_request request =
        request_for(runs, BUFFER_ITEMS(&runs->list, struct packed_run), reduce_runs(runs));
    struct merge_pass pass = merge_prepare(&request);

    free(request.readers);
    pass.most_memory = SIZE_MAX; /* reduce_runs has allowed for long rows */
    *slice_size = pass.slice_size = min_size(pass.slice_size, *slice_size);
    return merger_new(&pass);
}

void packed_runs_free(struct packed_runs *runs)
{
    for (size_t i = 0; i < BUFFER_COUNT(&runs->list, struct packed_run); i++)
        buffer_free(&BUFFER_ITEMS(&runs->list, struct packed_run)[i].memory);
    for (size_t i = 0; i < BUFFER_COUNT(&runs->files, int); i++)
        close(BUFFER_ITEMS(&runs->files, int)[i]);
    buffer_free(&runs->list);
    buffer_free(&runs->files);
}
