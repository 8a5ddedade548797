/* The names of a tool's inputs, and the files that they must not be. */
#ifndef IO_INPUT_LIST_H
#define IO_INPUT_LIST_H

#include "cli/settings.h"

/* The operands, then the names of --files-from; "-" if there are none. */
struct words list_inputs(const struct settings *settings);

/* Dies if the tool would write into an input while it reads that. */
void refuse_writing_to_inputs(const struct settings *settings);

/* The version of -o if that is an input or may be feeding one through a pipe; else NO_VERSION. */
uint64_t version_to_replace(const struct settings *settings, const struct words *inputs);

#endif
