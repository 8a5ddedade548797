/*
 * A merge holds at least one record of each input, and cannot know beforehand how long they are.
 * It starts on all its inputs at once. If their records prove too long for the memory, it merges
 * what is left of a few inputs at a time into a temporary file, and then goes on from there.
 */
#include "sort/merge.h"

#include "cli/budget.h"
#include "sort/merge_pass.h"

#include <assert.h>
#include <stdlib.h>

/* The result of merging a few inputs: a stretch of the temporary file, read as a new input. */
struct merged_group {
    struct reader reader;
    const struct sink *file;
    uint64_t offset, end;
};

static size_t read_group(void *context, char *to, size_t room)
{
    struct merged_group *group = context;
    size_t size = min_size(room, group->end - group->offset);

    read_exactly(group->file->fd, group->file->name, to, size, group->offset);
    if (size)
        release_range(group->file->fd, group->offset, group->offset + size);
    group->offset += size;
    return size;
}

static void merge_inputs(struct merge_pass pass);

static void merge_group(struct merge_pass pass, struct merged_group *group, struct sink *file)
{
    struct merge_output output = {file};

    *group = (struct merged_group){
        {read_group, NULL, group, file->name, pass.table->header.dialect}, file, file->written};
    group->reader.dialect.keep_blank = true;
    pass.output = &output;
    merge_inputs(pass);
    sink_flush(file);
    group->end = file->written;
    buffer_free(&output.last_key);
}

/* How many inputs fit in the memory at once, if each takes as much as the largest has. */
static size_t group_width(const struct merge_pass *pass, size_t memory)
{
    size_t largest = 1;

    for (size_t i = 0; i < pass->count; i++)
        largest = max_size(largest, pass->inputs[i].memory);
    return clamp_size(memory / largest, 2, (pass->count + 1) / 2);
}

static void merge_by_groups(struct merge_pass pass)
{
    const char *tmpdir = pass.table->settings->tmpdir;
    size_t width = group_width(&pass, pass.most_memory / 2), count = (pass.count - 1) / width + 1;
    struct merged_group *groups = allocate(count, sizeof *groups);
    struct merge_input *inputs = allocate(count, sizeof *inputs);
    struct sink file = sink_on_fd(temp_spill_file(tmpdir), tmpdir);

    file.temporary = true;
    file.line_end = pass.table->line_end;
    for (size_t i = 0; i < count; i++) {
        struct merge_pass part = pass;
        part.inputs += i * width;
        part.count = min_size(width, pass.count - i * width);
        part.most_memory /= 2; /* the inputs that wait keep theirs */
        inputs[i] = (struct merge_input){&groups[i].reader, part.inputs->block_size};
        merge_group(part, &groups[i], &file);
    }
    pass.inputs = inputs;
    pass.count = count;
    merge_inputs(pass);
    sink_close(&file);
    free(inputs);
    free(groups);
}

static void merge_inputs(struct merge_pass pass)
{
    if (!merge_pass(&pass))
        merge_by_groups(pass);
    for (size_t i = 0; i < pass.count; i++)
        merge_input_free(&pass.inputs[i]);
}

/* Large blocks cost fewer reads, and large slices fewer looks at each input. */
struct merge_pass merge_prepare(const struct merge_request *request)
{
    size_t memory = max_size(request->memory, 4 * MIB), count = max_size(request->count, 1);
    size_t jobs = max_size(min_size(request->jobs, memory / (2 * MIB)), 1);
    size_t wanted = max_size(jobs * 2 * MIB / count, 64 * KIB);
    size_t block_size = clamp_size(
        min_size(wanted, budget_share(memory, SHARE_MERGE_BLOCKS) / count / BLOCKS_PER_INPUT),
        2 * KIB, 256 * KIB);
    /* A slice may be twice slice_size, and its sort buffer as large again. */
    size_t slice_size =
        min_size(max_size(count * 16 * KIB, MIB), budget_share(memory, SHARE_MERGE_SLICES) / jobs);
    struct merge_input *inputs = allocate(request->count, sizeof *inputs);

    assert(request->count <= MAX_MERGE_INPUTS);
    for (size_t i = 0; i < request->count; i++)
        inputs[i] = (struct merge_input){request->readers[i], block_size};
    return (struct merge_pass){request->table,
                               inputs,
                               request->count,
                               NULL,
                               jobs,
                               slice_size,
                               budget_share(memory, SHARE_MERGE_LONG_RECORDS)};
}

uint64_t merge(const struct merge_request *request)
{
    struct merge_pass pass = merge_prepare(request);
    struct merge_output output = {request->sink};

    pass.output = &output;
    merge_inputs(pass);
    free(pass.inputs);
    buffer_free(&output.last_key);
    return output.written;
}
