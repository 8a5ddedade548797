#include "sys/progress.h"

#include "sys/report.h"
#include "sys/threads.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static _Atomic uint64_t done, expected;
static atomic_bool open_ended;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool drawn, stopped;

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

static void erase(bool for_good)
{
    pthread_mutex_lock(&lock);
    if (drawn)
        dprintf(STDERR_FILENO, "\r\033[K");
    drawn = false;
    stopped |= for_good;
    pthread_mutex_unlock(&lock);
}

void progress_erase(void)
{
    erase(false);
}

void progress_stop(void)
{
    erase(true);
}

static void draw(double seconds)
{
    double read = (double)done / (double)MIB, total = (double)expected / (double)MIB;
    double rate = read / seconds;
    long left = read > 0 && total > read ? (long)((total - read) / rate + 0.5) : 0;

    pthread_mutex_lock(&lock);
    if (!stopped && read > 0 && tcgetpgrp(STDERR_FILENO) == getpgrp()) {
        if (open_ended || read > total)
            dprintf(STDERR_FILENO, "\r%s: %.0f MiB, %.0f MiB/s\033[K", program_name(), read, rate);
        else
            dprintf(STDERR_FILENO, "\r%s: %.0f of %.0f MiB, %.0f MiB/s, %ld:%02ld left\033[K",
                    program_name(), read, total, rate, left / 60, left % 60);
        drawn = true;
    }
    pthread_mutex_unlock(&lock);
}

static void *keep_drawing(void *unused)
{
    const struct timespec pause = {.tv_nsec = 250000000};

    for (double start = seconds_now();;) {
        nanosleep(&pause, NULL);
        if (seconds_now() - start >= 1)
            draw(seconds_now() - start);
    }
    return unused;
}

void progress_start(void)
{
    if (isatty(STDERR_FILENO))
        pthread_detach(thread_start(keep_drawing, NULL));
}
