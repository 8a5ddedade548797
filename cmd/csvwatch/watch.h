/* What the parts of csvwatch share. */
#ifndef CSVWATCH_WATCH_H
#define CSVWATCH_WATCH_H

#include "cli/settings.h"
#include "key/keymap.h"

#define OWN_PREFIX ".csvwatch." /* of the watcher's own files in the directory */
#define LOCK_NAME OWN_PREFIX "lock"

struct watch {
    const char *directory;
    struct words patterns, command; /* with no patterns, *.csv is taken */
    uint64_t count;
    double max_wait, poll, settle; /* seconds; poll is 0 for inotify */
    bool once;

    struct keymap files;       /* by name, with its NUL; see arrivals.c */
    struct buffer padded_name; /* a copy of a name, for looking it up in files */
    int events;                /* inotify's descriptor, or -1 */
    double next_scan;
    bool failed, told_of_others;

    int lock_file, names_file;
    struct keymap used_names; /* of the batches that succeeded */
    size_t names_size;        /* of the whole names in names_file */
};

#endif
