/*
 * Reads CSV a record at a time, and quotes values for writing. See csvtape(3).
 *
 * Open, call csvtape_header if the file has a header, call csvtape_next until it returns 0 or -1,
 * and close. No function prints anything or ends the program. Use each handle from one thread at
 * a time.
 */
#ifndef CSVTAPE_H
#define CSVTAPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct csvtape;

/*
 * A delimiter of 0 is taken from the first line. These return NULL and set errno on failure.
 * The descriptor stays the caller's to close.
 */
struct csvtape *csvtape_open(const char *path, char delimiter);
struct csvtape *csvtape_open_fd(int fd, char delimiter);

/* These make the header, or the next record, current. They return 1, 0 at the end, or -1. */
int csvtape_header(struct csvtape *csv);
int csvtape_next(struct csvtape *csv);

/* The first column, from 0, that the header gives exactly this name, or -1. */
long csvtape_column(const struct csvtape *csv, const char *name);

/* The number of fields in the current record. */
size_t csvtape_count(const struct csvtape *csv);

/*
 * A field of the current record without its quotes, as a string that lasts until the next record
 * is read. One beyond the record's end is empty. Its length goes in *size, unless size is NULL.
 */
const char *csvtape_field(const struct csvtape *csv, size_t column, size_t *size);

/* The line, from 1, on which the current record or the faulty field begins. */
uint64_t csvtape_line(const struct csvtape *csv);

/* After -1, a message such as "line 7: the quote that opens here is never closed"; else NULL. */
const char *csvtape_error(const struct csvtape *csv);

/* Writes a value as a field, in quotes if it needs them. Truncates and returns as snprintf does. */
size_t csvtape_quote(char *to, size_t room, const char *value, size_t size, char delimiter);

void csvtape_close(struct csvtape *csv);

#ifdef __cplusplus
}
#endif

#endif
