/* Printing shell assignments, such as name=value, for a script to eval. */
#ifndef CSVTAPE_ARGS_ASSIGN_H
#define CSVTAPE_ARGS_ASSIGN_H

#include "sys/argv.h"

/* A NULL value is empty. */
void assign(const char *variable, const char *value);

/* The value is itself shell words, for eval. assign_words frees the list. */
void assign_words(const char *variable, struct words *words);
void assign_word(const char *variable, const char *word);

#endif
