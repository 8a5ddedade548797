/* How a tool starts: its inputs, its descriptors, its allocator and its background threads. */
#include "common/cleanup.h"
#include "common/settings.h"
#include "common/source.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void add_listed_inputs(struct settings *settings, const char *list)
{
    FILE *file = is_stdin(list) ? stdin : fopen(list, "rb");
    char *name = NULL;
    size_t room = 0, operands = settings->inputs.count;

    if (!file)
        die_errno("%s", list);
    for (ssize_t size; (size = getdelim(&name, &room, settings->nul ? '\0' : '\n', file)) > 0;) {
        if (!settings->nul && strlen(name) != (size_t)size)
            die("%s: the names end in NUL; give -0", list);
        while (!settings->nul && size && (name[size - 1] == '\n' || name[size - 1] == '\r'))
            name[--size] = '\0';
        if (*name)
            words_add(&settings->inputs, format_string("%s", name));
    }
    if (ferror(file))
        die_errno("%s", list);
    if (settings->inputs.count == operands)
        die("%s: the list names no file; check the command that made it", list);
    for (size_t i = 0; file == stdin && i < settings->inputs.count; i++)
        if (is_stdin(settings->inputs.items[i]))
            die("standard input cannot be both the list and an input; put the list in a file");
    if (file != stdin)
        fclose(file);
    free(name);
}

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
    words_add_all(&settings->inputs, &settings->line.operands);
    if (settings->files_from)
        add_listed_inputs(settings, settings->files_from);
    if (settings->inputs.count == 0)
        words_add(&settings->inputs, "-");
    if (settings->range.given && settings->inputs.count > 1)
        die("--range takes one file");
    cleanup_start();
    if (!settings->quiet)
        progress_start();
    return settings;
}
