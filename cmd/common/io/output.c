#include "io/output.h"

#include "io/compress.h"
#include "io/rejects.h"

#include <fcntl.h>
#include <unistd.h>

static enum sharing sharing_of(int fd)
{
    struct stat status;

    if (fstat(fd, &status) == 0 && is_pipe(&status))
        return SHARED_PIPE;
    /* A device, too, is best given each text in one write. */
    return fcntl(fd, F_GETFL) & O_APPEND || !S_ISREG(status.st_mode) ? SHARED_APPENDING
                                                                     : SHARED_OFFSET;
}

static struct sink open_path(const char *path)
{
    struct sink sink = sink_on_fd(STDOUT_FILENO, path ? path : "standard output");

    if (path && !is_written_in_place(path))
        sink.fd = replacement_open(&sink.replacement, path);
    else if (path && (sink.fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        die_errno("%s: cannot write", path);
    sink.terminal = isatty(sink.fd);
    sink.sharing = sink.replacement.destination ? SHARED_NOT : sharing_of(sink.fd);
    enlarge_pipe(sink.fd);
    return sink;
}

struct sink standard_output(void)
{
    return open_path(NULL);
}

struct sink output_open(const struct settings *settings)
{
    struct sink sink = open_path(settings->output);

    sink.replacement.expected_version = settings->output_version;
    if (settings->output)
        sink.compressor = compressor_for_output(settings->output, settings->jobs, settings->memory);
    return sink;
}

void output_finish(const struct settings *settings, struct sink *out)
{
    rejects_close(settings->rejects_file);
    if (out)
        sink_close(out);
}
