#include "io/gzip_writer.h"

#include "io/deflate.h"
#include "sys/bytes.h"
#include "sys/threads.h"

#include <stdlib.h>
#include <zlib.h>

#define PART_SIZE (512 * KIB)

struct part {
    struct buffer text, compressed;
    uint32_t crc;
    bool done;
};

struct gzip_writer {
    struct part *parts; /* a ring */
    size_t part_count;
    uint32_t crc, size;        /* of the text of the parts given out; gzip keeps 32 bits of each */
    struct deflater *deflater; /* the caller's, for it helps while it would wait */
    pthread_t *threads;
    size_t started, most_started;

    pthread_mutex_t lock; /* over each part's done, and what follows */
    pthread_cond_t changed;
    uint64_t filled, taken, given_out; /* parts */
    bool ending;
};

static struct part *part_at(const struct gzip_writer *writer, uint64_t number)
{
    return &writer->parts[number % writer->part_count];
}

/* Compresses a part if one is waiting, else waits itself. It needs the lock. */
static void work_or_wait(struct gzip_writer *writer, struct deflater *deflater)
{
    if (writer->taken == writer->filled) {
        pthread_cond_wait(&writer->changed, &writer->lock);
        return;
    }
    struct part *part = part_at(writer, writer->taken++);
    pthread_mutex_unlock(&writer->lock);
    part->crc = deflate_part(deflater, buffer_text(&part->text), &part->compressed);
    pthread_mutex_lock(&writer->lock);
    part->done = true;
    pthread_cond_broadcast(&writer->changed);
}

static void *help(void *context)
{
    struct gzip_writer *writer = context;
    struct deflater *deflater = deflater_new();

    pthread_mutex_lock(&writer->lock);
    while (!writer->ending)
        work_or_wait(writer, deflater);
    pthread_mutex_unlock(&writer->lock);
    deflater_free(deflater);
    return NULL;
}

struct gzip_writer *gzip_writer_new(size_t threads)
{
    struct gzip_writer *writer = allocate(1, sizeof *writer);

    *writer = (struct gzip_writer){
        allocate(2 * threads, sizeof(struct part)), 2 * threads, .deflater = deflater_new(),
        .threads = allocate(threads, sizeof(pthread_t)), .most_started = threads - 1};
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    return writer;
}

static void give_out(struct gzip_writer *writer, struct part *part, struct buffer *out)
{
    /* The signature, deflate, no flags, no time, and an unknown system. */
    if (writer->given_out++ == 0)
        buffer_add(out, (struct text){"\x1f\x8b\x08\0\0\0\0\0\0\xff", 10});
    buffer_add(out, buffer_text(&part->compressed));
    writer->crc = (uint32_t)crc32_combine(writer->crc, part->crc, (z_off_t)part->text.size);
    writer->size += (uint32_t)part->text.size;
    part->text.size = 0;
    part->done = false;
}

/* Hands in the part being filled, and gives out older ones until the next is free, or all are. */
static void hand_in(struct gzip_writer *writer, bool last, struct buffer *out)
{
    if (!last && writer->started < writer->most_started)
        writer->threads[writer->started++] = thread_start(help, writer);
    pthread_mutex_lock(&writer->lock);
    writer->filled++;
    pthread_cond_broadcast(&writer->changed);
    while (writer->filled - writer->given_out >= (last ? 1 : writer->part_count)) {
        struct part *oldest = part_at(writer, writer->given_out);
        if (oldest->done)
            give_out(writer, oldest, out);
        else
            work_or_wait(writer, writer->deflater);
    }
    pthread_mutex_unlock(&writer->lock);
}

static void add_little_endian(struct buffer *out, uint32_t value)
{
    for (unsigned shift = 0; shift < 32; shift += 8)
        buffer_add_byte(out, (char)(value >> shift));
}

void gzip_writer_add(struct gzip_writer *writer, struct text text, bool last, struct buffer *out)
{
    while (text.size) {
        struct buffer *filling = &part_at(writer, writer->filled)->text;
        size_t size = min_size(text.size, PART_SIZE - filling->size);
        buffer_add(filling, (struct text){text.data, size});
        text = text_from(text, size);
        if (filling->size == PART_SIZE)
            hand_in(writer, false, out);
    }
    if (!last)
        return;
    hand_in(writer, true, out);
    buffer_add(out, (struct text){"\x03\0", 2}); /* an empty block that is marked as the last */
    add_little_endian(out, writer->crc);
    add_little_endian(out, writer->size);
}

void gzip_writer_free(struct gzip_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->ending = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    for (size_t i = 0; i < writer->started; i++)
        pthread_join(writer->threads[i], NULL);
    for (size_t i = 0; i < writer->part_count; i++) {
        buffer_free(&writer->parts[i].text);
        buffer_free(&writer->parts[i].compressed);
    }
    deflater_free(writer->deflater);
    free(writer->parts);
    free(writer->threads);
    free(writer);
}
