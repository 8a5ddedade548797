/* What the parts of csvwatch share. */
#ifndef CSVWATCH_WATCH_H
#define CSVWATCH_WATCH_H

#include "common/keymap.h"
#include "common/settings.h"

#define LOCK_NAME ".csvwatch.lock"

struct watch {
    const char *directory, *pattern;
    struct words command;
    uint64_t count;
    double max_wait, poll, settle; /* seconds; poll is 0 for inotify */
    bool once;

    struct keymap files; /* by name, with its NUL; see arrivals.c */
    int events;          /* inotify's descriptor, or -1 */
    double next_scan;
    bool failed;
};

/* arrivals.c: which files are there, and which of them are complete. */
void arrivals_start(struct watch *watch);

/* Sleeps until a file may have come, or until deadline, which may be INFINITY. */
void arrivals_await(struct watch *watch, double deadline);

struct survey {
    struct words complete; /* in name order, until the next arrivals_await */
    double oldest;         /* when the first of them became complete */
    double next_look;      /* when another might, or INFINITY */
};

void arrivals_survey(struct watch *watch, struct survey *survey);

/* Looks at a file once more just before it is taken, and forgets it if it is still complete. */
bool arrivals_take(struct watch *watch, const char *name);

/* batches.c: work/, done/ and failed/. Starting takes the lock, and finishes what a crash left. */
void batches_start(struct watch *watch);
void batch_add(const struct watch *watch, const char *name);

/* Runs the command on what is in work/, if anything, and moves that on. */
void batch_run(struct watch *watch);

/* The entries of a directory in name order, each from malloc. */
struct words list_directory(const char *path);
void free_listing(struct words *names);

#endif
