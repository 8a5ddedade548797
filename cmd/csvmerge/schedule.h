/*
 * A schedule is a tree of merges over the inputs. Every step merges neighbours, so that ties keep
 * the order of the inputs.
 */
#ifndef CSVMERGE_SCHEDULE_H
#define CSVMERGE_SCHEDULE_H

#include "cli/settings.h"

/* Files are numbered: first the inputs, then the result of each step. */
struct step {
    size_t first, count; /* its files, in the schedule's operands */
    size_t phase;        /* from 1; steps of one phase do not depend on each other */
};

struct schedule {
    size_t inputs;
    struct buffer sizes;    /* of uint64_t, for every file */
    struct buffer steps;    /* of struct step; the last makes the output */
    struct buffer operands; /* of uint32_t */
};

/* Add each input's size with schedule_add_input, then call this or schedule_polyphase. */
void schedule_add_input(struct schedule *schedule, uint64_t size);
void schedule_fewest_bytes(struct schedule *schedule, size_t fan_in);

/* For the planners. Returns the result's number; one file alone is its own result. */
uint32_t schedule_add_step(struct schedule *schedule, const uint32_t *files, size_t count,
                           size_t phase);

INLINE size_t step_count(const struct schedule *schedule)
{
    return BUFFER_COUNT(&schedule->steps, struct step);
}

INLINE const struct step *step_at(const struct schedule *schedule, size_t index)
{
    return BUFFER_ITEMS(&schedule->steps, struct step) + index;
}

INLINE size_t step_file(const struct schedule *schedule, const struct step *step, size_t index)
{
    return BUFFER_ITEMS(&schedule->operands, uint32_t)[step->first + index];
}

INLINE uint64_t file_size(const struct schedule *schedule, size_t file)
{
    return BUFFER_ITEMS(&schedule->sizes, uint64_t)[file];
}

#endif
