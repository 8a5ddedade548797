#include "sys/report.h"

#include "sys/cleanup.h"
#include "sys/failure_line.h"
#include "sys/progress.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *program = "csvtape";
static enum loudness loudness = LOUDNESS_NORMAL;
static _Thread_local struct held_report *holding_in;
static _Atomic bool work_abandoned;

void report_as(const char *name, enum loudness level)
{
    program = name;
    loudness = level;
    on_allocation_failure(out_of_memory);
}

const char *program_name(void)
{
    return program;
}

const char *signature(void)
{
    const char *typed = getenv(SIGNATURE_VARIABLE);

    return typed && *typed ? typed : program;
}

/* One write, so that the lines of processes under xargs -P do not mingle. */
static void print_message(const char *message)
{
    progress_erase();
    dprintf(STDERR_FILENO, "%s: %s\n", signature(), message);
}

/* On the stack, since the message may be that memory has run out. */
#define FORMAT_MESSAGE(message, format)                                                            \
    char message[16384];                                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(message, sizeof(message), format, arguments);                                        \
    va_end(arguments)

static noreturn void fail(enum status status, const char *message)
{
    struct held_report *report = report_switch(NULL);

    if (report && !cleanup_is_locked()) {
        report->status = status;
        buffer_format(&report->fault, "%s", message);
        work_abandoned = true;
        longjmp(report->escape, 1);
    }
    cleanup_for_exit();
    print_message(message);
    failure_line_write();
    _exit((int)status);
}

static void say(const char *message)
{
    if (holding_in)
        buffer_format(&holding_in->notices, "%s%c", message, '\0');
    else
        print_message(message);
}

struct held_report *report_switch(struct held_report *report)
{
    struct held_report *before = holding_in;

    holding_in = report;
    return before;
}

bool report_hold(struct held_report *report, void (*work)(void *context), void *context)
{
    struct held_report *outer = report_switch(report);

    if (setjmp(report->escape) == 0)
        work(context);
    report_switch(outer);
    return report->fault.size == 0;
}

void report_release(struct held_report *report)
{
    for (size_t at = 0; at < report->notices.size; at += strlen(report->notices.data + at) + 1)
        say(report->notices.data + at);
    buffer_free(&report->notices);
    if (report->fault.size)
        fail(report->status, report->fault.data);
}

void die(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    fail(STATUS_TROUBLE, message);
}

void die_errno(const char *format, ...)
{
    int error = errno;

    FORMAT_MESSAGE(message, format);
    die("%s: %s", message, strerror(error));
}

void die_with(enum status status, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    fail(status, message);
}

void finish(enum status status)
{
    if (fflush(stdout) != 0)
        die_errno("cannot write standard output");
    cleanup_for_exit();
    if (status == STATUS_TROUBLE)
        failure_line_write();
    if (work_abandoned) /* a leak checker would report the memory that it had */
        _exit((int)status);
    exit((int)status);
}

void out_of_memory(void)
{
    report_switch(NULL);
    die("out of memory; give a smaller -S or -j");
}

void warn(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    say(message);
}

void notice(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    if (loudness >= LOUDNESS_NORMAL)
        say(message);
}

void statistic(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    if (loudness >= LOUDNESS_VERBOSE)
        say(message);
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
