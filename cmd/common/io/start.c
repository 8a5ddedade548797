#include "io/start.h"

#include "io/input_list.h"
#include "io/rejects.h"
#include "sys/cleanup.h"
#include "sys/progress.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A file opened later must not be taken for a standard stream that was closed. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) != fd)
            die_errno("/dev/null");
}

struct settings *tool_start(const struct tool *tool, int argc, char **argv)
{
#ifdef __GLIBC__
    /* Freed buffers must go back to the system, or -S would not hold. */
    mallopt(M_MMAP_THRESHOLD, 128 * KIB);
    mallopt(M_ARENA_MAX, 1);
#endif
    fill_standard_descriptors();
    struct settings *settings = settings_parse(tool, argc, argv);
    settings->inputs = list_inputs(settings);
    if (settings->range.given && settings->inputs.count > 1)
        die("--range takes one file");
    if (tool->groups & OPTIONS_FORMAT)
        refuse_writing_to_inputs(settings);
    settings->output_version = version_to_replace(settings, &settings->inputs);
    settings->rejects_file = rejects_new();
    cleanup_start();
    if (!settings->quiet)
        progress_start();
    return settings;
}
