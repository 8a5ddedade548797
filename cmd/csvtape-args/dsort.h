/* csvdsort's command line and work directory. */
#ifndef CSVTAPE_ARGS_DSORT_H
#define CSVTAPE_ARGS_DSORT_H

#include "cli/settings.h"

extern const struct tool dsort;

/* Prints the variables that the script needs. self is argv[0]. */
void describe_dsort(const struct settings *settings, const char *self);

/* What csvdsort knows its input by, on any machine. In new memory. */
char *dsort_fingerprint(const char *path);

/* Locks the file, which the script has open as our standard output, until the script closes it. */
void dsort_lock(const char *path);

#endif
