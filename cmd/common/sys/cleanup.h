/*
 * What must not outlive the process: temporary files and child processes. They are made and listed
 * under one lock. Whoever ends the process (an error on any thread, or the thread that waits for
 * signals) takes that lock for good, so nothing new can appear behind the cleanup.
 */
#ifndef SYS_CLEANUP_H
#define SYS_CLEANUP_H

#include <stdbool.h>
#include <stdnoreturn.h>
#include <sys/types.h>

/* One thing for the cleanup to remove. */
struct leftover {
    char *path;                  /* a file, or a directory of files, in memory from malloc */
    pid_t child;                 /* or a process */
    void (*undo)(void *context); /* or a function to call; set it after cleanup_list */
    void *context;
    struct leftover *older, *newer;
};

/* Has the kernel send TERM when the parent dies, where it can. This lasts through exec. */
void end_with_parent(void);

/* Call once, before any other thread starts. */
void cleanup_start(void);

/* Hold the lock while making, renaming or reaping the thing, and while listing or dropping it. */
void cleanup_lock(void);
void cleanup_unlock(void);
bool cleanup_is_locked(void); /* by this thread */
struct leftover *cleanup_list(char *path, pid_t child);
void cleanup_drop(struct leftover *leftover);

/* Ends and removes all that is listed. A second thread to call this never returns. */
void cleanup_for_exit(void);

/* Cleans up, then dies of the signal, so that the parent sees what happened. */
noreturn void cleanup_and_raise(int signal_number);

#endif
