/* The scripts whose command lines are parsed here, and how their variables are printed. */
#ifndef CSVTAPE_ARGS_SCRIPT_H
#define CSVTAPE_ARGS_SCRIPT_H

#include "cli/settings.h"

extern const struct tool xsort, dsort;

void describe_xsort(const struct settings *settings);

/* self is argv[0]. */
void describe_dsort(const struct settings *settings, const char *self);

/* What csvdsort knows its input by, on any machine. In new memory. */
char *dsort_fingerprint(const char *path);

/* Locks the file, which the script has open as our standard output, until the script closes it. */
void dsort_lock(const char *path);

/* A NULL value is empty. */
void assign(const char *variable, const char *value);

/* The value is itself shell words, for eval. assign_words frees the list. */
void assign_words(const char *variable, struct words *words);
void assign_word(const char *variable, const char *word);

#endif
