/* The --rejects file. */
#include "table/compose.h"
#include "table/diagnose.h"

#include <fcntl.h>

static struct sink rejects;
static uint64_t rejected;

void rejects_check(const struct settings *settings)
{
    const char *path = settings->rejects, *output = settings->output;

    if (path && output && (strcmp(path, output) == 0 || same_file(path, output)))
        die("%s: --rejects names the output; give another file", path);
}

void rejects_open(const struct settings *settings)
{
    const char *path = settings->rejects;

    if (!path || rejects.name)
        return;
    rejects = sink_on_fd(open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666), path);
    rejects.sharing = SHARED_APPENDING;
    if (rejects.fd < 0)
        die_errno("%s: cannot write", path);
    rejects_check(settings); /* now that the file exists, under whatever name */
}

void rejects_add(struct place place, struct text reason, struct text record)
{
    const struct dialect comma = {',', true, false, false};
    struct buffer *row = &rejects.pending;

    field_encode(row, &comma, text_of(place.name));
    buffer_format(row, place.line ? ",%" PRIu64 "," : ",byte %" PRIu64 ",",
                  place.line ? place.line : place.offset);
    field_encode(row, &comma, reason);
    buffer_add_byte(row, ',');
    field_encode(row, &comma, record);
    sink_end_record(&rejects); /* writes hold whole rows, so processes can share the file */
    rejected++;
}

void rejects_flush(void)
{
    if (rejects.pending.size)
        sink_flush(&rejects);
}

void rejects_close(void)
{
    if (rejects.name)
        sink_close(&rejects);
    if (rejected)
        notice("set %" PRIu64 " bad record%s aside in %s", rejected, rejected == 1 ? "" : "s",
               rejects.name);
}
