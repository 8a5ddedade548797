#include "sys/progress.h"

#include "sys/report.h"
#include "sys/threads.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static _Atomic uint64_t done, expected;
static atomic_bool open_ended, gave_way;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool drawn, stopped;

/*
 * csvxsort's stages show one line between them, on which forming the runs is the first half and
 * merging them the second. Each stage leaves this for the next in the file $CSVTAPE_PROGRESS.
 */
static struct job {
    double start;
    uint64_t merged, to_merge; /* in bytes, over all the steps of a plan; 0 without one */
} job;
static const char *job_file;
static const char *step; /* $CSVTAPE_STEP: which of csvdsort's steps this is, or NULL */
static enum { ALONE, SORTING, MERGING } stage;

void progress_expect(uint64_t bytes)
{
    if (bytes == PROGRESS_UNKNOWN)
        open_ended = true;
    else
        expected += bytes;
}

void progress_add(uint64_t bytes)
{
    atomic_fetch_add_explicit(&done, bytes, memory_order_relaxed);
}

static bool read_job(void)
{
    int fd = open(job_file, O_RDONLY | O_CLOEXEC);
    bool known = fd >= 0 && read(fd, &job, sizeof job) == sizeof job;

    if (fd >= 0)
        close(fd);
    return known;
}

static void join_job(void)
{
    job.start = seconds_now();
    step = getenv("CSVTAPE_STEP");
    job_file = getenv("CSVTAPE_PROGRESS");
    if (job_file)
        stage = read_job() ? MERGING : SORTING;
}

/* A failure here spoils only the progress line, so it is not reported. */
static void hand_job_on(void)
{
    int fd = open(job_file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    if (job.to_merge && read_job()) /* again, since a step beside this one may have ended */
        job.merged += done;
    else if (stage == MERGING) /* this stage wrote the plan */
        job.to_merge = expected;
    if (fd < 0)
        return;
    if (write(fd, &job, sizeof job) != sizeof job)
        unlink(job_file);
    close(fd);
}

/*
 * The tools of a pipeline share a process group and a terminal. They agree through locks on two
 * bytes of the terminal, numbered after the group, which the system releases when a tool ends.
 */
enum claim { CLAIM_LINE, CLAIM_SILENCE, CLAIMS };

static struct flock region_of(enum claim claim, short type)
{
    return (struct flock){.l_type = type, .l_start = (off_t)getpgrp() * CLAIMS + claim, .l_len = 1};
}

static void set_claim(enum claim claim, short type)
{
    struct flock region = region_of(claim, type);

    fcntl(STDERR_FILENO, F_SETLK, &region);
}

static bool claimed_by_another(enum claim claim)
{
    struct flock region = region_of(claim, F_WRLCK);

    return fcntl(STDERR_FILENO, F_GETLK, &region) == 0 && region.l_type != F_UNLCK;
}

static bool in_foreground(void)
{
    return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

static void clear_line(void)
{
    dprintf(STDERR_FILENO, "\r\033[K");
    drawn = false;
}

void progress_erase(void)
{
    pthread_mutex_lock(&lock);
    if (drawn || (in_foreground() && claimed_by_another(CLAIM_LINE) &&
                  !claimed_by_another(CLAIM_SILENCE) && !gave_way))
        clear_line();
    pthread_mutex_unlock(&lock);
}

void progress_stop(void)
{
    pthread_mutex_lock(&lock);
    if (drawn && !claimed_by_another(CLAIM_SILENCE))
        clear_line();
    if (!stopped && job_file)
        hand_job_on();
    if (!stopped && in_foreground())
        set_claim(CLAIM_LINE, F_UNLCK);
    drawn = false;
    stopped = true;
    pthread_mutex_unlock(&lock);
}

void progress_give_way(void)
{
    if (gave_way)
        return;
    if (in_foreground())
        set_claim(CLAIM_SILENCE, F_WRLCK);
    progress_erase();
    progress_stop();
    gave_way = true;
}

/* From 0 to just under 1. Only for work whose size is known. */
static double share_done(void)
{
    uint64_t total = job.to_merge ? job.to_merge : expected;
    double share = total ? (double)(job.merged + done) / (double)total : 0;

    share = share < 0.99 ? share : 0.99;
    return stage == ALONE ? share : stage == SORTING ? share / 2 : 0.5 + share / 2;
}

static void draw(double seconds)
{
    double read = (double)done / (double)MIB, total = (double)expected / (double)MIB;
    double share = share_done();
    long left = share > 0 ? (long)(seconds * (1 - share) / share + 0.5) : 0;

    if (step)
        dprintf(STDERR_FILENO, "\r%s: %s, %d%% done\033[K", signature(), step, (int)(share * 100));
    else if (stage != MERGING && (open_ended || (stage == ALONE && read > total)))
        dprintf(STDERR_FILENO, "\r%s: %s%.0f MiB, %.0f MiB/s\033[K", signature(),
                stage == SORTING ? "sorting, " : "", read, read / seconds);
    else if (stage == ALONE)
        dprintf(STDERR_FILENO, "\r%s: %.0f of %.0f MiB, %.0f MiB/s, %ld:%02ld left\033[K",
                signature(), read, total, read / seconds, left / 60, left % 60);
    else
        dprintf(STDERR_FILENO, "\r%s: %s, %d%% done, %ld:%02ld left\033[K", signature(),
                stage == SORTING ? "sorting" : "merging", (int)(share * 100), left / 60, left % 60);
    drawn = true;
}

/* A tool that knows its total claims the line early, and so wins it from one that reads a pipe. */
static void update(void)
{
    double seconds = seconds_now() - job.start;
    bool due = seconds >= 1;

    if (stopped || (!done && stage != MERGING) || (open_ended && !due) || !in_foreground())
        return;
    set_claim(CLAIM_LINE, F_WRLCK);
    if (claimed_by_another(CLAIM_SILENCE)) {
        drawn = false; /* the tool that asked for silence has erased the line */
        stopped = true;
    } else if (due && !claimed_by_another(CLAIM_LINE)) {
        draw(seconds);
    }
}

static void *keep_drawing(void *unused)
{
    const struct timespec pause = {.tv_nsec = 250000000};

    for (;;) {
        pthread_mutex_lock(&lock);
        update();
        pthread_mutex_unlock(&lock);
        nanosleep(&pause, NULL);
    }
    return unused;
}

void progress_start(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    join_job();
    pthread_detach(thread_start(keep_drawing, NULL));
}
