/* What people type because sort and other CSV tools take it. */
#ifndef CLI_HABITS_H
#define CLI_HABITS_H

#include "cli/options.h"

/* Another spelling of one of our options. It holds unless the tool has its own use for it. */
struct synonym {
    char letter; /* or 0 */
    const char *name;
    const char *means; /* our option's long name */
};

extern const struct synonym synonyms[]; /* ends in one with no name */

/* What to type in place of an option that this tool lacks, such as "-r" or "--reverse"; or NULL. */
const char *advice_for_option(const struct command_line *line, struct text option);

/* The end of a message about a key as sort or SQL has it, such as 2nr or n desc; else NULL. */
const char *advice_for_key(struct text word);

#endif
