/* Key lists for a table whose header has been read. Only key/spec.c knows how to read one. */
#ifndef KEY_KEYLIST_H
#define KEY_KEYLIST_H

#include "key/spec.h"
#include "sys/argv.h"

/* Appends each item of the lists to items, in new memory. The columns decide where items end. */
void keylist_split(struct words *items, const struct words *lists, struct columns columns);

/* A list that reads back as this spec, for a sort or for advice, in new memory. */
char *keylist_of(const struct key_spec *spec, struct columns columns);

#endif
