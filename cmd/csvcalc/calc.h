/* The pass over the input: each chunk of rows goes through the plan's steps, and is written. */
#ifndef CSVCALC_CALC_H
#define CSVCALC_CALC_H

#include "csvcalc/format.h"
#include "table/pipeline.h"

struct request {
    struct plan plan;
    uint64_t limit;
    struct table table;
    struct feed feed;
    struct target target;
    struct sink out;
    struct pipeline pipeline;
};

/* Takes the selected rows of the machine's chunk through the steps, and leaves those that pass. */
void run_steps(const struct plan *plan, struct machine *machine, struct selection *selection);

/* Call once the feed is open. */
void calculate(struct request *request);

#endif
