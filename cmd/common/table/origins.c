#include "table/origins.h"

#include "io/rejects.h"
#include "table/input.h"
#include "table/origin_log.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { ORIGINS_AT_ONCE = 4096 };

/* Records with the same bytes are bad for the same reason, so they are held once and counted. */
struct bad_record {
    size_t start, reason_size, record_size; /* in texts */
    uint64_t count;
};

const char *origins_create_log(struct origins *origins)
{
    origins->log_path =
        format_string("%s/origins", temp_directory(origins->settings->tmpdir, false));
    cleanup_lock();
    int fd = open(origins->log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    cleanup_unlock();
    if (fd < 0)
        die_errno("%s: cannot write", origins->log_path);
    close(fd);
    return origins->log_path;
}

static void log_block(struct sink *log, struct splitter *splitter, const struct buffer *data,
                      const struct block *block)
{
    struct scan *scan = &splitter->scan;
    const char *counted = data->data + block->start;
    uint64_t line = block->line;

    for (size_t at = block->start; at < block->end && !scan->fault; at += scan_size(scan)) {
        const char *base = data->data + at;
        scan_records(scan, &block->dialect, (struct text){base, block->end - at}, SCAN_WINDOW);
        for (size_t i = 0; i < scan->records; i++) {
            struct fields fields = fields_at(scan, splitter, base, i);
            struct text record = fields_record(&fields);
            line += count_lines(&block->dialect,
                                (struct text){counted, (size_t)(record.data - counted)});
            counted = record.data;
            origin_log_add(log, record, line);
        }
    }
}

/* It only frames the records, since the sort has said all that there was to say of them. */
static void log_file(struct origins *origins)
{
    struct settings quiet = *origins->settings;
    struct table table = {&quiet, origins->keys};
    struct sink log = origin_log_open(origins_create_log(origins));
    struct input input = {0};
    struct splitter splitter = {0};
    struct buffer data = {0};
    struct block block;

    quiet.quiet = true;
    if (input_open_again(&input, &table, origins->path))
        for (; read_block(&input.reader, &splitter.scan, &data, 256 * KIB, &block); data.size = 0)
            log_block(&log, &splitter, &data, &block);
    sink_close(&log);
    input_close(&input);
    table_free(&table);
    splitter_free(&splitter);
    buffer_free(&data);
}

/* Shows visit each origin in the log. One for which it returns true is struck out, by line 0. */
static void go_through_log(struct origins *origins,
                           bool (*visit)(void *context, struct origin origin), void *context)
{
    struct held_report *held = report_switch(NULL); /* a fault must not leave the lock taken */
    struct origin *some = allocate(ORIGINS_AT_ONCE, sizeof *some);

    pthread_mutex_lock(&origins->lock);
    if (!origins->log_path)
        log_file(origins);
    int fd = open(origins->log_path, O_RDWR | O_CLOEXEC);
    ssize_t got;
    for (off_t at = 0; (got = pread(fd, some, ORIGINS_AT_ONCE * sizeof *some, at)) > 0; at += got) {
        bool struck = false;
        for (struct origin *each = some; each < some + (size_t)got / sizeof *some; each++) {
            if (each->line && visit(context, *each)) {
                each->line = 0;
                struck = true;
            }
        }
        if (struck && pwrite(fd, some, (size_t)got, at) != got)
            die_errno("%s: cannot write", origins->log_path);
    }
    if (got < 0)
        die_errno("%s: cannot read", origins->log_path);
    close(fd);
    pthread_mutex_unlock(&origins->lock);
    report_switch(held);
    free(some);
}

static bool note_first_line(void *context, struct origin origin)
{
    struct origin *wanted = context;

    if (origin.hash == wanted->hash && (!wanted->line || origin.line < wanted->line))
        wanted->line = origin.line;
    return false;
}

static struct place trace(struct tracer *tracer, struct place place)
{
    struct origins *origins = (struct origins *)tracer;
    struct splitter splitter = {0};
    struct origin wanted = {0};

    scan_records(&splitter.scan, &origins->sorted->header.dialect, place.rest, SCAN_WINDOW);
    if (splitter.scan.records) {
        struct fields fields = fields_at(&splitter.scan, &splitter, place.rest.data, 0);
        wanted.hash = origin_hash(fields_record(&fields));
        go_through_log(origins, note_first_line, &wanted);
    }
    splitter_free(&splitter);
    return wanted.line ? (struct place){source_name(origins->path), wanted.line} : place;
}

static bool reject_if_waiting(void *context, struct origin origin)
{
    struct origins *origins = context;
    const uint64_t padded[1 + PADDING / sizeof(uint64_t)] = {origin.hash};
    size_t number =
        keymap_find(&origins->waiting, (struct text){(const char *)padded, sizeof *padded});
    struct bad_record *bad = number == NO_SUCH_KEY ? NULL : keymap_value(&origins->waiting, number);

    if (!bad || bad->count == 0)
        return false;
    const char *reason = origins->texts.data + bad->start;
    rejects_add(origins->settings->rejects_file,
                (struct place){source_name(origins->path), origin.line},
                (struct text){reason, bad->reason_size},
                (struct text){reason + bad->reason_size, bad->record_size});
    bad->count--;
    return true;
}

void origins_flush(struct origins *origins)
{
    if (origins->waiting.count)
        go_through_log(origins, reject_if_waiting, origins);
    for (size_t number = 0; number < origins->waiting.count; number++)
        if (((const struct bad_record *)keymap_value(&origins->waiting, number))->count)
            die("%s: the file has changed since it was sorted; run the command again when nothing "
                "writes to it",
                source_name(origins->path));
    keymap_free(&origins->waiting);
    buffer_free(&origins->texts);
}

/* Each pass over the log costs the same, so bad records wait until there are many. */
static void hold_bad_record(void *context, struct place place, struct text reason,
                            struct text record)
{
    struct origins *origins = context;
    const uint64_t padded[1 + PADDING / sizeof(uint64_t)] = {origin_hash(record)};
    size_t number =
        keymap_add(&origins->waiting, (struct text){(const char *)padded, sizeof *padded});
    struct bad_record *bad = keymap_value(&origins->waiting, number);

    (void)place;
    if (bad->count++)
        return;
    *bad = (struct bad_record){origins->texts.size, reason.size, record.size, 1};
    buffer_add(&origins->texts, reason);
    buffer_add(&origins->texts, record);
    if (keymap_memory(&origins->waiting) + origins->texts.size > origins->memory)
        origins_flush(origins);
}

void origins_attach(struct origins *origins, struct table *sorted)
{
    origins->tracer.trace = trace;
    origins->sorted = sorted;
    origins->waiting.value_size = sizeof(struct bad_record);
    pthread_mutex_init(&origins->lock, NULL);
    sorted->tracer = &origins->tracer;
    sorted->set_aside = hold_bad_record;
    sorted->context = origins;
}
