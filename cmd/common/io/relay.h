/*
 * A pipe between threads, which copies each byte once and not through the kernel. A write waits
 * until all of it has been read.
 */
#ifndef IO_RELAY_H
#define IO_RELAY_H

#include "io/sink.h"

#include <pthread.h>

/* One thread at a time may write, and one may read. It must not move. */
struct relay {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct text unread; /* of the write in progress */
    bool ended;
};

#define RELAY_INITIALIZER                                                                          \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER                                        \
    }

/* The way in. Finish it with relay_end, in place of sink_close. */
struct sink relay_sink(struct relay *relay);
void relay_end(struct relay *relay, struct sink *sink);

/* Waits for some bytes, and returns how many it copied: 0 at the end. */
size_t relay_read(struct relay *relay, char *to, size_t room);

#endif
