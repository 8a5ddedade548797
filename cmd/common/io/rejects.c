#include "io/rejects.h"

#include "io/sink.h"
#include "lib/fields.h"

#include <assert.h>
#include <fcntl.h>

struct rejects {
    struct sink file; /* its name is NULL until it is open */
    uint64_t count;
};

struct rejects *rejects_new(void)
{
    return allocate(1, sizeof(struct rejects));
}

void rejects_check(const struct settings *settings)
{
    const char *path = settings->rejects, *output = settings->output;

    if (path && output && (strcmp(path, output) == 0 || same_file(path, output)))
        die("%s: --rejects names the output; give another file", path);
}

void rejects_open(const struct settings *settings)
{
    const char *path = settings->rejects;
    struct rejects *rejects = settings->rejects_file;

    if (!path || rejects->file.name)
        return;
    rejects->file = sink_on_fd(open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666), path);
    rejects->file.sharing = SHARED_APPENDING;
    if (rejects->file.fd < 0)
        die_errno("%s: cannot write", path);
    rejects_check(settings); /* now that the file exists, under whatever name */
}

void rejects_add(struct rejects *rejects, struct place place, struct text reason,
                 struct text record)
{
    const struct dialect comma = {',', true, false, false};
    struct buffer *row = &rejects->file.pending;

    assert(rejects->file.name);
    field_encode(row, &comma, text_of(place.name));
    buffer_format(row, place.line ? ",%" PRIu64 "," : ",byte %" PRIu64 ",",
                  place.line ? place.line : place.offset);
    field_encode(row, &comma, reason);
    buffer_add_byte(row, ',');
    field_encode(row, &comma, record);
    sink_end_record(&rejects->file); /* writes hold whole rows, so processes can share the file */
    rejects->count++;
}

void rejects_flush(struct rejects *rejects)
{
    if (rejects->file.pending.size)
        sink_flush(&rejects->file);
}

void rejects_close(struct rejects *rejects)
{
    if (rejects->file.name)
        sink_close(&rejects->file);
    if (rejects->count)
        notice("set %" PRIu64 " bad record%s aside in %s", rejects->count,
               rejects->count == 1 ? "" : "s", rejects->file.name);
}
