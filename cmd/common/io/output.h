/*
 * A tool's output and rejects. Every tool that reads records ends with output_finish:
 *
 *     struct sink out = output_open(settings);
 *     ... read the inputs, and write to out ...
 *     output_finish(settings, &out);
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "cli/settings.h"
#include "io/sink.h"

/* The file of -o, which appears or replaces the old one at output_finish; or standard output. */
struct sink output_open(const struct settings *settings);
struct sink standard_output(void);

/*
 * Closes --rejects and then out, so that no output is complete while its rejects could be lost.
 * out is NULL for a tool that has none.
 */
void output_finish(const struct settings *settings, struct sink *out);

#endif
