/*
 * For "make test-musl" only. Debian's static libraries were compiled against glibc's headers, and
 * so call a few functions by names that musl lacks. Each is given its name by a label, since C
 * reserves those with leading underscores.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *checked_memcpy(void *to, const void *from, size_t size, size_t room) __asm__("__memcpy_chk");
void *checked_memset(void *to, int byte, size_t size, size_t room) __asm__("__memset_chk");
int checked_fprintf(FILE *file, int level, const char *format, ...) __asm__("__fprintf_chk");
int checked_vsnprintf(char *to, size_t size, int level, size_t room, const char *format,
                      va_list arguments) __asm__("__vsnprintf_chk");
int checked_snprintf(char *to, size_t size, int level, size_t room, const char *format,
                     ...) __asm__("__snprintf_chk");
int large_file_fcntl(int fd, int command, ...) __asm__("fcntl64");

static size_t within(size_t size, size_t room)
{
    if (size > room)
        abort();
    return size;
}

void *checked_memcpy(void *to, const void *from, size_t size, size_t room)
{
    return memcpy(to, from, within(size, room));
}

void *checked_memset(void *to, int byte, size_t size, size_t room)
{
    return memset(to, byte, within(size, room));
}

int checked_fprintf(FILE *file, int level, const char *format, ...)
{
    va_list arguments;

    (void)level;
    va_start(arguments, format);
    int written = vfprintf(file, format, arguments);
    va_end(arguments);
    return written;
}

int checked_vsnprintf(char *to, size_t size, int level, size_t room, const char *format,
                      va_list arguments)
{
    (void)level;
    return vsnprintf(to, within(size, room), format, arguments);
}

int checked_snprintf(char *to, size_t size, int level, size_t room, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int written = checked_vsnprintf(to, size, level, room, format, arguments);
    va_end(arguments);
    return written;
}

int large_file_fcntl(int fd, int command, ...)
{
    va_list arguments;

    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return fcntl(fd, command, argument);
}
