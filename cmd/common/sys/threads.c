#include "sys/threads.h"

#include "sys/cpu_quota.h"
#include "sys/report.h"

#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static size_t allowed_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t processor_count(void)
{
    return min_size(allowed_processors(), cpu_quota());
}

double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

pthread_t thread_start(void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MIB); /* the default would eat into ulimit -v */
    errno = pthread_create(&thread, &attributes, work, argument);
    if (errno)
        die_errno("cannot start a thread");
    pthread_attr_destroy(&attributes);
    return thread;
}

void threads_run(size_t count, void *(*work)(void *), void *argument)
{
    pthread_t *threads = allocate(count, sizeof(pthread_t));

    for (size_t i = 1; i < count; i++)
        threads[i] = thread_start(work, argument);
    work(argument);
    for (size_t i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

bool is_locked(pthread_mutex_t *lock)
{
    if (pthread_mutex_trylock(lock) != 0)
        return true;
    pthread_mutex_unlock(lock);
    return false;
}

void turn_wait(struct turns *turns, uint64_t turn)
{
    assert(turns->current <= turn);
    if (turns->current == turn)
        return;
    pthread_mutex_lock(&turns->lock);
    while (turns->current != turn)
        pthread_cond_wait(&turns->passed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
}

void turn_pass(struct turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    turns->current++;
    pthread_cond_broadcast(&turns->passed);
    pthread_mutex_unlock(&turns->lock);
}
