/* Carrying a schedule out. */
#ifndef CSVMERGE_STEPS_H
#define CSVMERGE_STEPS_H

#include "csvmerge/schedule.h"
#include "table/input.h"

/*
 * The files of a merge. The leader is the first input that is not empty. It sets the header and
 * line ends of the output, whichever step it is in. So it is opened first, and stays open, since it
 * may be a pipe.
 */
struct merge_files {
    struct table *table;
    struct settings *settings;
    size_t leader; /* its number; the count of inputs if all are empty */
    struct input leading;
    struct words results; /* the paths that the steps write, but for the last */
};

/* Set table and settings first. To make a plan, only regular files are opened. */
void open_leader(struct merge_files *files, bool planning);

/* How many inputs -S and the descriptor limit allow one step. */
size_t widest_step(const struct merge_files *files);

/* Checks the inputs after the leader, but for those that can be read only once. */
void check_headers(const struct merge_files *files);

/* Creates one of the job's own runs. */
struct sink open_run(const char *path);

struct merge_totals {
    uint64_t rows;    /* written to the output */
    uint64_t spilled; /* the bytes of the runs between steps */
};

/* out has its header already. */
struct merge_totals run_steps(const struct schedule *schedule, struct merge_files *files,
                              struct sink *out);

/* Tells the progress line how many bytes all the steps will read. */
void expect_steps(const struct schedule *schedule);

#endif
