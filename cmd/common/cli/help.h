/* --help, from a tool's description and its table of options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

void print_help(const struct command_line *line);

#endif
