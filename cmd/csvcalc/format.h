/* The formats of the output. A new one is a row of the table in main.c, and a file of its own. */
#ifndef CSVCALC_FORMAT_H
#define CSVCALC_FORMAT_H

#include "csvcalc/machine.h"
#include "csvcalc/plan.h"

/* What all threads know about the output. */
struct target {
    const struct format *format;
    const struct plan *plan;
    const struct table *table;
    void *prepared; /* by the format's begin */
};

struct format {
    const char *name;
    char delimiter; /* of CSV; 0 keeps the input's */
    /* Writes whatever stands above the rows. */
    void (*begin)(struct target *target, struct sink *out);
    /* Appends rows of the machine's chunk to out->pending. It may refuse some of them instead. */
    void (*write)(const struct target *target, struct machine *machine, struct rows rows,
                  struct sink *out);
    /* Optional: writes what it has held back. Such a format is written by one thread. */
    void (*end)(const struct target *target, struct sink *out);
};

void csv_begin(struct target *target, struct sink *out);
void csv_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                    struct sink *out);

void json_begin(struct target *target, struct sink *out);
void json_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                     struct sink *out);

void aligned_begin(struct target *target, struct sink *out);
void aligned_write_rows(const struct target *target, struct machine *machine, struct rows rows,
                        struct sink *out);
void aligned_end(const struct target *target, struct sink *out);

/*
 * Where a record's fields beyond the plan's input_width end. Without --select they follow the
 * other columns, so that none is lost. Blank ones that the header has no room for do not count.
 */
INLINE size_t end_of_extra_fields(const struct target *target, const struct fields *fields)
{
    return target->plan->select.count ? 0 : min_size(fields->count, target->table->layout.width);
}

#endif
