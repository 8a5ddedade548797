/* What the parts of csvwatch share. */
#ifndef CSVWATCH_WATCH_H
#define CSVWATCH_WATCH_H

#include "cli/settings.h"
#include "key/keymap.h"

#define OWN_PREFIX ".csvwatch." /* of the watcher's own files in the directory */
#define LOCK_NAME OWN_PREFIX "lock"

struct watch {
    const char *directory, *pattern;
    struct words command;
    uint64_t count;
    double max_wait, poll, settle; /* seconds; poll is 0 for inotify */
    bool once;

    struct keymap files;       /* by name, with its NUL; see arrivals.c */
    struct buffer padded_name; /* a copy of a name, for looking it up in files */
    int events;                /* inotify's descriptor, or -1 */
    double next_scan;
    bool failed;

    int lock_file, names_file;
    struct keymap used_names; /* of the batches that succeeded */
    size_t names_size;        /* of the whole names in names_file */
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

enum news { SEEN, CREATED, RENAMED_IN };

void arrivals_note(struct watch *watch, const char *name, enum news news);

/* events.c: starting sets watch->events, or else watch->poll. Reading notes what has happened. */
void events_start(struct watch *watch);
void events_read(struct watch *watch);

/* batches.c: a batch's way through work/. Starting takes the lock, and finishes what a crash left.
 */
void batches_start(struct watch *watch);
void batch_add(const struct watch *watch, const char *name);

/* Runs the command on what is in work/, if anything, and moves that on. */
void batch_run(struct watch *watch);

/* command.c: how many of these files in work/ leave spare bytes on a command line; at least 1. */
size_t command_capacity(const struct watch *watch, const struct words *names, size_t spare);

/* Returns 0, the exit status, or 128 plus the signal. */
int command_run(const struct watch *watch, const char *batch_name, const struct words *paths);

/* state.c: takes the lock, and reads the names that have been used. */
void state_open(struct watch *watch);
int open_own_file(const struct watch *watch, const char *name);

/* Dies unless the path still leads to the directory that was locked. */
void check_directory(const struct watch *watch);

enum stage { STAGE_RUNNING, STAGE_DONE, STAGE_FAILED };

/* The strings are from malloc. Where none were written they are NULL, and all of work/ is meant. */
struct batch_state {
    enum stage stage;
    char *name, *last_file;
};

struct batch_state state_read(const struct watch *watch);
void state_write(const struct watch *watch, const struct batch_state *state);
void state_clear(const struct watch *watch);

/* For a.csv and c.csv, the first of a-c, a-c~2 and so on that has not been used; from malloc. */
char *unused_batch_name(const struct watch *watch, const char *first, const char *last);
void use_batch_name(struct watch *watch, const char *name);

/* folders.c: the entries of a directory in name order, each from malloc. */
struct words list_directory(const char *path);
void free_listing(struct words *names);

/* The size of a name without its extension; a.csv.gz has two. */
int stem_size(const char *name);

/* Makes the folder if it is missing, since people clear done/ away. The path ends in a slash. */
char *folder_path(const struct watch *watch, const char *folder);
void move_file(const struct watch *watch, const char *from_folder, const char *name,
               const char *folder);

/* From malloc, or NULL if the path is no symbolic link. */
char *link_target(const char *path);

/* Mends a relative link that has been moved from the directory to this path. */
void make_link_absolute(const struct watch *watch, const char *path);

#endif
