/*
 * Completion for every shell, from a tool's table of options. The shell runs
 *
 *     TOOL --complete PREVIOUS CURRENT WORD...
 *
 * with the word before the cursor, the word at it, and then all the arguments. The
 * answer's first line is "files", "words", or "parts" for what needs no space after it. Each
 * further line may replace CURRENT, and may end in a tab and a description. The shell picks those
 * that match.
 *
 * What an option takes is told by its argument's name in --help: choices such as first|last, or
 * columns for KEYS, COL, COLS, OLD=NEW and EXPR.
 */
#ifndef CLI_COMPLETE_H
#define CLI_COMPLETE_H

#include "cli/options.h"

/* argv is the whole command line, with at least PREVIOUS and CURRENT. */
noreturn void complete(const struct command_line *line, char **argv);

#endif
