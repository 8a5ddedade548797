/*
 * In memory this is quickselect. A spilled spool is narrowed down instead: a sample gives two
 * pivots that very likely enclose the rank, and a count says whether they do. That is repeated
 * until the numbers left between the pivots fit in the sample.
 */
#include "calc/percentile.h"

#include <assert.h>

enum { SAMPLE_SIZE = 1 << 16, PIVOT_MARGIN = 512 /* four standard deviations */ };

/* The numbers strictly between two edges. */
struct interval {
    struct decimal low, high;
    bool has_low, has_high;
    uint64_t below; /* how many numbers come before it */
};

static uint64_t random_below(struct rank_finder *finder, uint64_t bound)
{
    finder->random = finder->random * 6364136223846793005 + 1442695040888963407;
    return (uint64_t)((wide)(finder->random >> 1) * bound >> 63);
}

/* Puts the number of that rank in its place, with no greater one before and no smaller after. */
static struct decimal select_rank(struct rank_finder *finder, struct decimal *values, size_t count,
                                  size_t rank)
{
    for (size_t first = 0, end = count; end - first > 1;) {
        struct decimal pivot = values[first + random_below(finder, end - first)];
        size_t less = first, greater = end;
        for (size_t at = first; at < greater;) {
            struct decimal value = values[at];
            int order = decimal_compare(&value, &pivot);
            size_t place = order < 0 ? less++ : order > 0 ? --greater : at;
            values[at] = values[place];
            values[place] = value;
            at += order <= 0;
        }
        if (rank >= less && rank < greater)
            break;
        if (rank < less)
            end = less;
        else
            first = greater;
    }
    return values[rank];
}

static bool next_within(struct spool_reader *reader, const struct interval *interval,
                        struct decimal *value)
{
    while (reader->offset < spool_size(reader->spool)) {
        memcpy(value, spool_read(reader, sizeof *value), sizeof *value);
        if ((!interval->has_low || decimal_compare(value, &interval->low) > 0) &&
            (!interval->has_high || decimal_compare(value, &interval->high) < 0))
            return true;
    }
    return false;
}

/* Fills sample at random from the interval. Returns how many numbers the interval has. */
static uint64_t take_sample(struct rank_finder *finder, const struct interval *interval,
                            struct decimal *sample)
{
    struct spool_reader *reader = &finder->reader;
    struct decimal value;
    uint64_t count = 0;

    for (reader->offset = 0; next_within(reader, interval, &value); count++) {
        uint64_t place = count < SAMPLE_SIZE ? count : random_below(finder, count + 1);
        if (place < SAMPLE_SIZE)
            sample[place] = value;
    }
    return count;
}

/* Moves the interval's edges in to the pivots. Returns a pivot if that has the rank itself. */
static const struct decimal *narrow(struct spool_reader *reader, struct interval *interval,
                                    const struct decimal pivots[2], uint64_t rank)
{
    uint64_t less[2] = {interval->below, interval->below},
             up_to[2] = {interval->below, interval->below};
    struct decimal value;

    for (reader->offset = 0; next_within(reader, interval, &value);) {
        for (size_t i = 0; i < 2; i++) {
            int order = decimal_compare(&value, &pivots[i]);
            less[i] += order < 0;
            up_to[i] += order <= 0;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (rank < less[i]) {
            *interval = (struct interval){interval->low, pivots[i], interval->has_low, true,
                                          interval->below};
            return NULL;
        }
        if (rank < up_to[i])
            return &pivots[i];
        *interval =
            (struct interval){pivots[i], interval->high, true, interval->has_high, up_to[i]};
    }
    return NULL;
}

static struct decimal find_spilled(struct rank_finder *finder, const struct spool *spool,
                                   uint64_t rank)
{
    struct decimal *sample = (void *)buffer_room(&finder->sample, SAMPLE_SIZE * sizeof *sample);
    struct interval interval = {.below = 0};

    for (spool_rewind(&finder->reader, spool);;) {
        uint64_t count = take_sample(finder, &interval, sample);
        if (count <= SAMPLE_SIZE)
            return select_rank(finder, sample, count, rank - interval.below);
        size_t place = (size_t)((wide)(rank - interval.below) * SAMPLE_SIZE / count);
        struct decimal pivots[2];
        pivots[0] = select_rank(finder, sample, SAMPLE_SIZE, place - min_size(place, PIVOT_MARGIN));
        pivots[1] = select_rank(finder, sample, SAMPLE_SIZE,
                                min_size(place + PIVOT_MARGIN, SAMPLE_SIZE - 1));
        const struct decimal *found = narrow(&finder->reader, &interval, pivots, rank);
        if (found)
            return *found;
    }
}

void find_rank(struct rank_finder *finder, struct spool *spool, uint64_t rank,
               struct decimal found[2])
{
    struct decimal *values = BUFFER_ITEMS(&spool->tail, struct decimal);
    uint64_t count = spool_size(spool) / sizeof *values, next = min_size(rank + 1, count - 1);

    assert(rank < count);
    if (spool->spilled) {
        found[0] = find_spilled(finder, spool, rank);
        found[1] = find_spilled(finder, spool, next);
        return;
    }
    found[0] = select_rank(finder, values, count, rank);
    for (found[1] = values[next]; next < count; next++)
        if (decimal_compare(&values[next], &found[1]) < 0)
            found[1] = values[next];
}

void rank_finder_free(struct rank_finder *finder)
{
    buffer_free(&finder->sample);
    buffer_free(&finder->reader.window);
}
