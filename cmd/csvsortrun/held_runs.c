#include "csvsortrun/held_runs.h"

#include "sort/merge.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void held_begin(struct run_store *store, struct run *run, size_t size)
{
    run->sink = sink_in_memory();
    run->sink.line_end = ((struct held_runs *)store)->table->line_end;
    buffer_reserve(&run->sink.pending, size + 8);
}

void held_end(struct run_store *store, struct run *run)
{
    (void)store, (void)run;
}

struct run_reader {
    struct reader reader;
    struct buffer *run;
    size_t taken, released;
    bool releasing;
};

/* Gives the whole pages that have been read back to the system. */
static void release_taken(struct run_reader *from)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *start = from->run->data + from->released;
    size_t to_page_start = -(uintptr_t)start % page, size = from->taken - from->released;

    if (size < to_page_start + page)
        return;
    size = (size - to_page_start) / page * page;
    madvise(start + to_page_start, size, MADV_DONTNEED);
    from->released += to_page_start + size;
}

static size_t read_run(void *context, char *to, size_t room)
{
    struct run_reader *from = context;
    size_t size = min_size(room, from->run->size - from->taken);

    if (size == 0)
        return 0;
    memcpy(to, from->run->data + from->taken, size);
    from->taken += size;
    if (from->releasing)
        release_taken(from);
    return size;
}

uint64_t held_merge(struct held_runs *held, struct sink *sink, size_t memory, size_t jobs)
{
    size_t count = BUFFER_COUNT(&held->runs, struct run);
    struct run_reader *readers = allocate(count, sizeof *readers);
    struct reader **pointers = allocate(count, sizeof(struct reader *));

    for (size_t i = 0; i < count; i++) {
        readers[i].reader = (struct reader){.read = read_run,
                                            .context = &readers[i],
                                            .name = "memory",
                                            .dialect = held->table->header.dialect};
        readers[i].reader.dialect.keep_blank = true;
        readers[i].run = &BUFFER_ITEMS(&held->runs, struct run)[i].sink.pending;
        readers[i].releasing = sink->fd < 0;
        pointers[i] = &readers[i].reader;
    }
    uint64_t rows =
        merge(&(struct merge_request){held->table, pointers, count, sink, memory, jobs});
    for (size_t i = 0; i < count; i++) {
        reader_free(&readers[i].reader);
        buffer_free(readers[i].run);
    }
    free(readers);
    free(pointers);
    held->runs.size = held->rows = held->bytes = 0;
    return rows;
}

void held_add(struct held_runs *held, const struct run *run)
{
    *BUFFER_PUSH(&held->runs, struct run) = *run;
    held->rows += run->rows;
    held->bytes += run->sink.pending.size;
}
