#include "common/report.h"

#include "common/cleanup.h"
#include "common/progress.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *program = "csvtape";
static enum loudness loudness = LOUDNESS_NORMAL;

void report_as(const char *name, enum loudness level)
{
    program = name;
    loudness = level;
}

const char *program_name(void)
{
    return program;
}

/* One write, so that the lines of processes under xargs -P do not mingle. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments,
                                                      const char *cause)
{
    char message[16384];

    vsnprintf(message, sizeof message, format, arguments);
    progress_erase();
    dprintf(STDERR_FILENO, "%s: %s%s%s\n", program, message, cause ? ": " : "", cause ? cause : "");
}

#define SAY(format, cause)                                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(format, arguments, cause);                                                             \
        va_end(arguments);                                                                         \
    } while (0)

void die(const char *format, ...)
{
    cleanup_for_exit();
    SAY(format, NULL);
    _exit(STATUS_TROUBLE);
}

void die_errno(const char *format, ...)
{
    int error = errno;

    cleanup_for_exit();
    SAY(format, strerror(error));
    _exit(STATUS_TROUBLE);
}

void die_with(enum status status, const char *format, ...)
{
    cleanup_for_exit();
    SAY(format, NULL);
    _exit((int)status);
}

void finish(enum status status)
{
    if (fflush(stdout) != 0)
        die_errno("cannot write standard output");
    cleanup_for_exit();
    exit((int)status);
}

void out_of_memory(void)
{
    die("out of memory; give a smaller -S or -j");
}

void warn(const char *format, ...)
{
    SAY(format, NULL);
}

void notice(const char *format, ...)
{
    if (loudness >= LOUDNESS_NORMAL)
        SAY(format, NULL);
}

void statistic(const char *format, ...)
{
    if (loudness >= LOUDNESS_VERBOSE)
        SAY(format, NULL);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(buffer_extend(buffer, size), size + 1, format, again);
    va_end(again);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

char *format_string(const char *format, ...)
{
    struct buffer buffer = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&buffer, format, arguments);
    va_end(arguments);
    return buffer.data;
}

struct excerpt excerpt_of(struct text text)
{
    struct excerpt excerpt = {"'"};
    size_t shown = min_size(text.size, 60), used = 1;

    while (shown && shown < text.size && (text.data[shown] & 0xc0) == 0x80)
        shown--; /* not in the middle of a UTF-8 character */
    for (size_t at = 0; at < shown; at++) {
        unsigned char c = (unsigned char)text.data[at];
        if (c < ' ' || c == 0x7f)
            used += (size_t)snprintf(excerpt.string + used, sizeof "\\x00", "\\x%02x", c);
        else
            excerpt.string[used++] = (char)c;
    }
    snprintf(excerpt.string + used, sizeof "...'", "%s'", shown < text.size ? "..." : "");
    return excerpt;
}
