/* The schedule that moves the fewest bytes. */
#include "csvmerge/schedule.h"

#include <stdlib.h>

/* The exact search is cubic, so beyond this many files whole levels are merged first. */
enum { MOST_SEARCHED = 100 };

void schedule_add_input(struct schedule *schedule, uint64_t size)
{
    *BUFFER_PUSH(&schedule->sizes, uint64_t) = size;
    schedule->inputs++;
}

uint32_t schedule_add_step(struct schedule *schedule, const uint32_t *files, size_t count,
                           size_t phase)
{
    struct step step = {BUFFER_COUNT(&schedule->operands, uint32_t), count, phase};
    uint64_t size = 0;

    if (count == 1 && schedule->inputs > 1)
        return files[0];
    for (size_t i = 0; i < count; i++) {
        *BUFFER_PUSH(&schedule->operands, uint32_t) = files[i];
        size += file_size(schedule, files[i]);
        if (files[i] >= schedule->inputs)
            step.phase =
                max_size(step.phase, step_at(schedule, files[i] - schedule->inputs)->phase + 1);
    }
    *BUFFER_PUSH(&schedule->steps, struct step) = step;
    *BUFFER_PUSH(&schedule->sizes, uint64_t) = size;
    return (uint32_t)(schedule->inputs + step_count(schedule) - 1);
}

/* The start of the stretch of width neighbouring files that has the fewest bytes. */
static size_t lightest_stretch(const struct schedule *schedule, const uint32_t *files, size_t count,
                               size_t width)
{
    uint64_t size = 0, least = UINT64_MAX;
    size_t best = 0;

    for (size_t end = 1; end <= count; end++) {
        size += file_size(schedule, files[end - 1]);
        size -= end > width ? file_size(schedule, files[end - width - 1]) : 0;
        if (end >= width && size < least) {
            least = size;
            best = end - width;
        }
    }
    return best;
}

/* Merges just enough files to leave a power of fan_in, which is best if their sizes are alike. */
static size_t merge_level(struct schedule *schedule, uint32_t *files, size_t count, size_t fan_in)
{
    size_t left = 1;

    while (left * fan_in < count)
        left *= fan_in;
    size_t steps = (count - left + fan_in - 2) / (fan_in - 1), width = count - left + steps;
    size_t from = lightest_stretch(schedule, files, count, width), to = from;
    for (size_t end = from + width; from < end; from += min_size(fan_in, end - from))
        files[to++] = schedule_add_step(schedule, files + from, min_size(fan_in, end - from), 1);
    memmove(files + to, files + from, (count - from) * sizeof *files);
    return left;
}

/* The cheapest way to turn a stretch of files into at most some number of files. */
struct choice {
    uint64_t cost;
    size_t head; /* how many of the files are merged into the first result */
};

struct search {
    struct schedule *schedule;
    const uint32_t *files;
    size_t count, fan_in;
    struct choice *choices;
};

static struct choice *choice_at(const struct search *search, size_t first, size_t count,
                                size_t parts)
{
    return &search->choices[(first * search->count + count - 1) * search->fan_in + parts - 1];
}

static void choose(const struct search *search, size_t first, size_t count)
{
    struct choice *whole = choice_at(search, first, count, 1);

    for (size_t parts = 2; parts <= search->fan_in; parts++) {
        struct choice *best = choice_at(search, first, count, parts);
        *best = (struct choice){count > 1 ? UINT64_MAX : 0, 1};
        for (size_t head = 1; head < count; head++) {
            uint64_t cost = choice_at(search, first, head, 1)->cost +
                            choice_at(search, first + head, count - head, parts - 1)->cost;
            if (cost < best->cost)
                *best = (struct choice){cost, head};
        }
    }
    *whole = (struct choice){choice_at(search, first, count, search->fan_in)->cost, count};
    for (size_t i = 0; count > 1 && i < count; i++)
        whole->cost += file_size(search->schedule, search->files[first + i]) + 1;
}

static uint32_t add_chosen(const struct search *search, size_t first, size_t count)
{
    uint32_t files[MOST_SEARCHED];
    size_t used = 0;

    if (count == 1)
        return search->files[first];
    while (count) {
        size_t head = choice_at(search, first, count, search->fan_in - used)->head;
        files[used++] = add_chosen(search, first, head);
        first += head;
        count -= head;
    }
    return schedule_add_step(search->schedule, files, used, 1);
}

void schedule_fewest_bytes(struct schedule *schedule, size_t fan_in)
{
    size_t count = schedule->inputs;
    uint32_t *files = allocate(count, sizeof *files);

    for (uint32_t i = 0; i < count; i++)
        files[i] = i;
    while (count > max_size(fan_in, MOST_SEARCHED))
        count = merge_level(schedule, files, count, fan_in);
    if (count <= fan_in) {
        schedule_add_step(schedule, files, count, 1);
    } else {
        struct search search = {schedule, files, count, fan_in,
                                allocate(count * count * fan_in, sizeof(struct choice))};
        for (size_t width = 1; width <= count; width++)
            for (size_t first = 0; first + width <= count; first++)
                choose(&search, first, width);
        add_chosen(&search, 0, count);
        free(search.choices);
    }
    free(files);
}
