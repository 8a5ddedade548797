/*
 * The scanner finds the delimiters and line ends that stand outside quotes. It alone decides where
 * the fields and records below the header end, so no two tools can disagree about that.
 */
#ifndef LIB_SCAN_H
#define LIB_SCAN_H

#include "lib/bytes.h"
#include "lib/fault.h"

struct dialect {
    char delimiter;
    bool quotes;              /* false: a quote is a byte like any other */
    bool bare_cr;             /* a CR alone ends a record too */
    bool keep_blank;          /* blank lines are records, as in a one-column file */
    const char *resume_after; /* optional: line ends, at which to go on after a fault of quoting */
};

/*
 * For "a,b\nc\n":  marks = {-1, 1, 3, 5}, ends = {0, 2, 3}, records = 2.
 * A field lies between two neighbouring marks; record i has marks ends[i] to ends[i + 1].
 */
struct scan {
    uint32_t *marks;
    uint32_t *ends;
    size_t records;
    size_t marked;    /* how many marks there are, including those of an unfinished record */
    bool quoted;      /* some field may be quoted */
    enum fault fault; /* in the record after the last whole one */
};

enum { SCAN_WINDOW = 16384 };

/* What one quick pass over a text finds, without regard to quoting. */
struct census {
    size_t line_feeds;
    bool has_quote;
};

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#endif

/* One instruction set's build of scan_kernel.h. */
struct scan_path {
    const char *name;
    bool (*usable)(void);
    void (*scan)(struct scan *, const struct dialect *, struct text, size_t window);
    struct census (*census)(struct text);
};

/* Fastest first, ending in NULL. */
extern const struct scan_path *const scan_paths[];

/* The fastest usable path, or the one that $CSVTAPE_SCANNER names. */
const struct scan_path *scan_path(void);

/*
 * Scans text, which begins at a record, for window bytes (at most SCAN_WINDOW) and then on to the
 * end of the first record. A last record with no line end is not counted. The text must have
 * PADDING readable bytes after it, as the contents of a buffer do.
 */
void scan_records(struct scan *scan, const struct dialect *dialect, struct text text,
                  size_t window);
void scan_free(struct scan *scan);

/* The bytes that the whole records found take up. */
INLINE size_t scan_size(const struct scan *scan)
{
    return (uint32_t)(scan->marks[scan->ends[scan->records]] + 1);
}

/* Where the faulty field begins. */
INLINE size_t scan_fault_at(const struct scan *scan)
{
    return (uint32_t)(scan->marks[scan->marked - 1] + 1);
}

/* The physical line ends in text, those inside quotes too. */
size_t count_lines(const struct dialect *dialect, struct text text);

#endif
