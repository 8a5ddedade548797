/* How a tool starts: its inputs, its descriptors, its allocator and its background threads. */
#ifndef IO_START_H
#define IO_START_H

#include "cli/settings.h"

/* Parses the command line and readies the process. Call it first, and once. */
struct settings *tool_start(const struct tool *tool, int argc, char **argv);

#endif
