#include "sys/cleanup.h"

#include "sys/bytes.h"
#include "sys/descendants.h"
#include "sys/failure_line.h"
#include "sys/progress.h"
#include "sys/threads.h"

#include <assert.h>
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holding; /* this thread has the lock */
static _Atomic bool ending;
static struct leftover *newest;
static sigset_t fatal_signals;

void cleanup_lock(void)
{
    assert(!holding);
    while (ending) /* a busy thread could otherwise keep the lock from the one that cleans up */
        pause();
    pthread_mutex_lock(&lock);
    holding = true;
}

void cleanup_unlock(void)
{
    assert(holding);
    holding = false;
    pthread_mutex_unlock(&lock);
}

bool cleanup_is_locked(void)
{
    return holding;
}

struct leftover *cleanup_list(char *path, pid_t child)
{
    struct leftover *leftover = allocate(1, sizeof *leftover);

    assert(holding);
    leftover->path = path;
    leftover->child = child;
    leftover->older = newest;
    if (newest)
        newest->newer = leftover;
    return newest = leftover;
}

void cleanup_drop(struct leftover *leftover)
{
    assert(holding);
    if (leftover->older)
        leftover->older->newer = leftover->newer;
    *(leftover->newer ? &leftover->newer->older : &newest) = leftover->older;
    free(leftover->path);
    free(leftover);
}

static void end_children(void)
{
    struct buffer children = {0};

    for (const struct leftover *each = newest; each; each = each->older)
        if (each->child)
            *BUFFER_PUSH(&children, pid_t) = each->child;
    if (children.size)
        end_descendants(&children);
    buffer_free(&children);
}

static void remove_with_files(const char *path)
{
    DIR *directory = remove(path) == 0 ? NULL : opendir(path);

    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        unlinkat(dirfd(directory), entry->d_name, 0);
    closedir(directory);
    rmdir(path);
}

void cleanup_for_exit(void)
{
    ending = true;
    if (!holding)
        pthread_mutex_lock(&lock);
    holding = true;
    progress_stop();
    end_children();
    for (const struct leftover *each = newest; each; each = each->older) {
        if (each->undo)
            each->undo(each->context);
        if (each->path)
            remove_with_files(each->path);
    }
}

void cleanup_and_raise(int signal_number)
{
    sigset_t only;

    cleanup_for_exit();
    if (signal_number != SIGPIPE)
        failure_line_write();
    signal(signal_number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
    _exit(128 + signal_number);
}

static void *await_signal(void *unused)
{
    int signal_number;

    while (sigwait(&fatal_signals, &signal_number) != 0)
        continue;
    cleanup_and_raise(signal_number);
    return unused;
}

void end_with_parent(void)
{
#ifdef PR_SET_PDEATHSIG
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
}

/* Whether one of csvtape's scripts, or a plan, started this process and waits for it. */
static bool is_script_stage(void)
{
    const char *script = getenv("CSVTAPE_SCRIPT_PID");
    return script && strtol(script, NULL, 10) == getppid();
}

void cleanup_start(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};

    /* A closed pipe and a file size limit then show as failed writes. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&fatal_signals);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&fatal_signals, fatal[i]); /* nohup stays in force */
    }
    pthread_sigmask(SIG_BLOCK, &fatal_signals, NULL);
    pthread_detach(thread_start(await_signal, NULL));
    /* A killed script has failed, so its stage must not go on to replace the output. */
    if (is_script_stage())
        end_with_parent();
}
