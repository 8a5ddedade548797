#include "io/relay.h"

static void deliver(void *context, struct text text)
{
    struct relay *relay = context;

    pthread_mutex_lock(&relay->lock);
    relay->unread = text;
    pthread_cond_signal(&relay->changed);
    while (relay->unread.size)
        pthread_cond_wait(&relay->changed, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
}

struct sink relay_sink(struct relay *relay)
{
    struct sink sink = sink_in_memory();

    sink.full = SINK_BUFFER_SIZE;
    sink.deliver = deliver;
    sink.deliver_context = relay;
    return sink;
}

void relay_end(struct relay *relay, struct sink *sink)
{
    sink_flush(sink);
    buffer_free(&sink->pending);
    pthread_mutex_lock(&relay->lock);
    relay->ended = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
}

size_t relay_read(struct relay *relay, char *to, size_t room)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->unread.size == 0 && !relay->ended)
        pthread_cond_wait(&relay->changed, &relay->lock);
    size_t size = min_size(room, relay->unread.size);
    if (size) {
        memcpy(to, relay->unread.data, size);
        relay->unread = text_from(relay->unread, size);
    }
    if (relay->unread.size == 0)
        pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    return size;
}
