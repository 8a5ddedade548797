/* --runs and --scratch: sorting the input into run files. */
#ifndef CSVSORTRUN_RUNS_H
#define CSVSORTRUN_RUNS_H

#include "csvsortrun/sorter.h"

/* Prints the names of the runs, or writes them to the file list if that is not NULL. */
void sort_into_runs(struct stream *stream, const char *directory, const char *list, bool long_runs);

#endif
