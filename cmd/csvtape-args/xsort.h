/* csvxsort's command line. */
#ifndef CSVTAPE_ARGS_XSORT_H
#define CSVTAPE_ARGS_XSORT_H

#include "cli/settings.h"

extern const struct tool xsort;

/* Prints the variables that the script needs. */
void describe_xsort(const struct settings *settings);

#endif
