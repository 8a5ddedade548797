/*
 * A table is the inputs of a tool seen as one: the first one's header, which the others must
 * match, and the layout that follows from it. Set the fields above first_name, then open
 * inputs (input.h, or feed.h for their records).
 */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "cli/settings.h"
#include "io/place.h"
#include "io/sink.h"
#include "io/source_file.h"
#include "key/batch.h"

struct table {
    const struct settings *settings;
    const struct words *keys; /* as -k gives them; NULL for no key at all */
    /*
     * Optional: looks up the tool's other columns. It is called for each line that may be the
     * header.
     */
    struct lookup (*bind)(void *context, struct columns columns);
    void *context;                 /* for bind and set_aside */
    const struct words *sorted_by; /* the keys that a message about disorder names; default keys */
    const char *order_remedy;      /* optional: a further way out of disorder */
    bool never_wide;               /* --ragged lets only short rows through */
    bool forgiving;                /* after a fault of quoting, the next line begins a record */
    bool no_comments;              /* the first line is the header, even if it begins with # */
    bool may_lack_columns;         /* it is one input of a --union */

    bool merged;  /* the inputs are merged, not read end to end, so each is sorted on its own */
    bool adds_up; /* so a last row of totals must not pass for a record; see totals_row.h */
    /* Optional: takes the bad records that would go to --rejects, one call at a time. */
    void (*set_aside)(void *context, struct place, struct text reason, struct text record);
    const struct packing *packing; /* for a merge: the inputs are packed rows, not CSV */
    struct tracer *tracer;         /* optional: see origins.h */

    struct lookahead *lookahead;
    struct settling *settling;
    struct buffer output_marks; /* a byte for each column, up to the last that has one */
    const char *first_name;     /* NULL until an input has had a header */
    struct preamble preamble;
    struct buffer comments; /* the first input's # lines, each ending in LF */
    struct header header;
    uint64_t first_line;           /* the one below the first input's header */
    bool told_of_repeats;          /* the notice about a repeated header has been given */
    bool surveyed;                 /* --union has read all the headers */
    struct buffer waiting_members; /* see union.c */
    struct line_end line_end;
    CACHE_GAP(before_layout);
    struct layout layout;
    CACHE_GAP(after_layout);
    struct buffer clues; /* an unsigned for each column: the clues that it has given */

    /* Optional, once both are open: a table whose first keys are compared with this one's. */
    struct table *partner;
    size_t partnered_keys;
};

/* Frees what opening inputs has put in the table. */
void table_free(struct table *table);

/* How the names of a job's own runs end. No file of the user's is taken for one, and removed. */
#define SCRATCH_ENDING ".csvtape-run"

/* Whether the path is one of this job's own runs, to which --skip and --encoding do not apply. */
bool is_scratch(const struct settings *settings, const char *path);

struct columns table_columns(const struct table *table);

/* The column's name, or its number if it has none, fit for a message. */
struct excerpt table_column_label(const struct table *table, size_t column);

/* Writes the BOM and the sep= line, if the first input had them, and takes its line end. */
void table_begin_output(const struct table *table, struct sink *sink);

/* table_begin_output, the comments and the header. A run or a piece takes table_write_piece_header.
 */
void table_write_header(const struct table *table, struct sink *sink);

/* The same for a job's own run, in which a line marks the end of the comments. */
void table_write_run_header(const struct table *table, struct sink *sink);

#endif
