#include "table/origin_log.h"

#include "sys/report.h"
#include "table/line_counter.h"

#include <fcntl.h>
#include <xxhash.h>

uint64_t origin_hash(struct text record)
{
    return XXH3_64bits(record.data, record.size);
}

struct sink origin_log_open(const char *path)
{
    struct sink log = sink_on_fd(open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666), path);

    if (log.fd < 0)
        die_errno("%s: cannot write", path);
    log.sharing = SHARED_APPENDING;
    return log;
}

void origin_log_add(struct sink *log, struct text record, uint64_t line)
{
    *BUFFER_PUSH(&log->pending, struct origin) = (struct origin){origin_hash(record), line};
    if (UNLIKELY(log->pending.size >= 64 * KIB))
        sink_flush(log);
}

void origin_log_add_rows(struct sink *log, const struct batch *batch, size_t first)
{
    if (first == batch->count)
        return;
    const struct row *row = batch_rows(batch) + first, *last = batch_rows(batch) + batch->count - 1;
    struct line_counter lines = {0};
    uint64_t line = line_counter_at(&lines, batch, row);
    struct line_counter ahead = lines;
    /* Most often each row is one line, and they need not be counted one by one. */
    bool one_line_each = line_counter_at(&ahead, batch, last) - line == (uint64_t)(last - row);

    for (; row <= last; row++)
        origin_log_add(log, row_record(batch, row),
                       one_line_each ? line++ : line_counter_at(&lines, batch, row));
}
