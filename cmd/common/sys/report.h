/* Messages and the end of the process. Any thread may call these. */
#ifndef SYS_REPORT_H
#define SYS_REPORT_H

#include "sys/bytes.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#define PRINTF(first) __attribute__((format(printf, first, (first) + 1)))

enum status { STATUS_DONE, STATUS_NO, STATUS_TROUBLE };
enum loudness { LOUDNESS_QUIET, LOUDNESS_NORMAL, LOUDNESS_VERBOSE };

void report_as(const char *program, enum loudness loudness);
const char *program_name(void);

/* The tool that the user typed, which signs messages. It tells its stages in this variable. */
#define SIGNATURE_VARIABLE "CSVTAPE_SIGNATURE"
const char *signature(void);

/* These remove temporary files, end child processes and exit. die_errno adds errno's text. */
PRINTF(1) noreturn void die(const char *format, ...);
PRINTF(1) noreturn void die_errno(const char *format, ...);
PRINTF(2) noreturn void die_with(enum status status, const char *format, ...);
noreturn void finish(enum status status);
noreturn void out_of_memory(void);

PRINTF(1) void warn(const char *format, ...);      /* always shown */
PRINTF(1) void notice(const char *format, ...);    /* unless -q */
PRINTF(1) void statistic(const char *format, ...); /* under -v */

/*
 * What some work would have reported. A thread that works ahead holds its messages back, since
 * the job may fail or end before it gets that far.
 */
struct held_report {
    struct buffer notices; /* strings, end to end */
    struct buffer fault;   /* the message that the work died with, if it did */
    enum status status;
    jmp_buf escape;
};

/* Calls work, and returns false if it died. It must not die with a lock of its own taken. */
bool report_hold(struct held_report *report, void (*work)(void *context), void *context);

/* Prints what was held, and dies of the fault if there is one. */
void report_release(struct held_report *report);

/* Makes this thread hold its messages in another report, or in none. Returns the one before. */
struct held_report *report_switch(struct held_report *report);

/* sprintf into new memory, or onto the end of a buffer. */
PRINTF(1) char *format_string(const char *format, ...);
PRINTF(2) void buffer_format(struct buffer *buffer, const char *format, ...);

__attribute__((format(printf, 2, 0))) void buffer_vformat(struct buffer *buffer, const char *format,
                                                          va_list arguments);

/* Users' text made fit for a message: in quotes, short, and with control bytes escaped. */
struct excerpt {
    char string[256];
};
struct excerpt excerpt_of(struct text text);
#define QUOTED(text) (excerpt_of(text).string)

#endif
