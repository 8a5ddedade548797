/* What csvseek was asked, and its two jobs. */
#ifndef CSVSEEK_SEEK_H
#define CSVSEEK_SEEK_H

#include "table/table.h"

struct seek {
    struct settings *settings; /* a look-up adds the options that the index has */
    const char *path, *index_path;
    const char *from, *to;
    struct words equal;
    struct table table;
};

void make_index(struct seek *seek);
void look_up(struct seek *seek);

#endif
