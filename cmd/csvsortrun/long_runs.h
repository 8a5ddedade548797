/*
 * Runs nearly as long as -S. Sorting is fastest within the processor's cache, so short runs are
 * made in memory and merged there. That costs a pass, and pays when it saves one over the disk.
 */
#ifndef CSVSORTRUN_LONG_RUNS_H
#define CSVSORTRUN_LONG_RUNS_H

#include "csvsortrun/sorter.h"

/* How many bytes of a started stream are better sorted into short runs. */
uint64_t bytes_for_short_runs(const struct stream *stream, bool long_wanted);

/* Like form_runs, for the rest of the stream. */
uint64_t form_long_runs(struct stream *stream, struct run_store *files);

#endif
