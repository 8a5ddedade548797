/* Threads, and turns by which they finish their work in the order that they took it. */
#ifndef SYS_THREADS_H
#define SYS_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many processors this process may use, and has the quota to keep busy. */
size_t processor_count(void);

/* On a clock that only goes forward. */
double seconds_now(void);

pthread_t thread_start(void *(*work)(void *), void *argument);

/* Runs work on count threads, this one among them, until all have returned. */
void threads_run(size_t count, void *(*work)(void *), void *argument);

/* For assertions: whether any thread holds the lock. */
bool is_locked(pthread_mutex_t *lock);

/* Each piece of work gets a number, waits for that turn before it writes, and then passes it on. */
struct turns {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    _Atomic uint64_t current;
};

#define TURNS_INITIALIZER                                                                          \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0                                     \
    }

/* Turns count from 0. Waiting returns at once if the turn has come, and has not yet been passed. */
void turn_wait(struct turns *turns, uint64_t turn);
void turn_pass(struct turns *turns);

#endif
