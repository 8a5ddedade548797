/* Finds the name that a mistyped word was most likely meant to be. */
#ifndef SYS_NEAREST_H
#define SYS_NEAREST_H

#include "sys/bytes.h"

/* Set word, and show it each name that would have been right. The names must outlive it. */
struct nearest {
    struct text word;
    struct text best; /* empty while no name is near */
    size_t distance;
};

void nearest_consider(struct nearest *nearest, struct text name);

/* The end of a message: "; did you mean 'speed'?" in new memory, or "" if no name was near. */
const char *nearest_hint(const struct nearest *nearest);

/* Gives the names of a table in turn, and NULL after the last. */
typedef const char *name_source(size_t index);

/* The same hint, for a word that should have been one of a table's names. */
const char *nearest_hint_among(struct text word, name_source *names);

#endif
