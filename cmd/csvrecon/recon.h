/* What the parts of csvrecon share. */
#ifndef CSVRECON_RECON_H
#define CSVRECON_RECON_H

#include "csvrecon/exact.h"
#include "csvrecon/repeats.h"
#include "table/walk_two.h"
#include "value/duration.h"

#define NO_COLUMN SIZE_MAX

enum change { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED, CHANGE_NONE, CHANGE_KINDS };

/* Codes and what they become. */
struct translation {
    struct keymap codes; /* of struct span */
    struct buffer values;
};

/* One of the left's columns. */
struct link {
    size_t right;  /* its partner, or NO_COLUMN */
    bool compared; /* neither a key nor ignored */
    bool tolerant;
    struct decimal tolerance;
    struct exact exact_tolerance;
    struct duration time_tolerance; /* if it is given, the values are times */
    struct translation *translation;
};

/* One side's records with the key in hand. */
struct held_group {
    struct spool records;
    struct spool_reader reader, verdicts;
};

struct recon {
    struct pair pair;
    struct words ignored, renamings, tolerances, translations; /* the options */
    bool cells, summary;

    struct link *links;
    size_t columns;
    struct buffer tolerant_columns; /* of size_t */
    bool same_bytes_agree;          /* records with the same bytes are sure to be unchanged */
    uint64_t counts[CHANGE_KINDS];  /* of all threads, once they have ended */
};

/* What one thread needs to reconcile its stretches. */
struct reconciler {
    struct walk walk;
    struct recon *recon;
    uint64_t counts[CHANGE_KINDS];

    struct held_group groups[SIDES];
    struct repeats repeats;
    struct buffer essence;       /* what record_essence returns */
    struct exact numbers[SIDES]; /* room for numbers_differ */
    struct key_encoder encoder;  /* for add_number_essence */
    bool met_symbol;             /* it has met a currency sign or % */
    bool symbols_count;          /* it is to tell $5 from €5 */
};

/* columns.c: matches the two headers, and applies the options that name columns. */
void link_columns(struct recon *recon);

/* Dies of what link_columns would refuse, and changes nothing. */
void check_columns(const struct recon *recon, const struct table *left, const struct table *right);

/* A delimiter at the end of every line makes a last column with no name and nothing in it. */
bool is_trailing_column(const struct table *table, size_t column);

/* Splits COL=REST at the '=' that leaves a column's name; returns REST. */
const char *read_assignment(const struct table *table, const char *option, const char *text,
                            size_t *column);

/* tolerance.c */
void apply_tolerances(struct recon *recon);

/* Puts each --tolerance into its link. */
void read_tolerances(struct recon *recon, const struct table *left);

/* These take values that the parsers have found to be numbers, or missing. */
bool numbers_differ(struct reconciler *reconciler, struct text old, struct text new,
                    const struct link *link);

/* Appends to the essence bytes that are equal just for equal numbers. */
void add_number_essence(struct reconciler *reconciler, const struct value_rules *rules,
                        struct text value);

/* Whether the same bytes are the same value in both files, as 1.250 and 03/04/2024 may not be. */
bool is_read_alike(const struct recon *recon, size_t column);

/* times.c: the same two for a tolerance that is a duration. */
bool times_differ(const struct recon *recon, struct text old, struct text new, size_t column);
void add_time_essence(struct buffer *essence, const struct value_rules *rules, struct text value);

/* translate.c. Under --sort none is applied, since the left file is translated on its way there. */
void apply_translations(struct recon *recon);
struct text translate(const struct translation *translation, struct text code);

/* Writes the left file with its codes translated, for a sort. */
void write_translated(const struct recon *recon, struct side *left, struct sink *out);

/* compare.c */
struct text left_value(const struct recon *recon, const struct fields *left, size_t column);

size_t right_column(const struct recon *recon, size_t column);

/* The left's columns, and any that ragged records have beyond them. Either record may be NULL. */
size_t columns_to_compare(const struct recon *recon, const struct fields *left,
                          const struct fields *right);

/* Whether two records are sure to agree, by their bytes. */
bool records_identical(struct reconciler *reconciler, struct text left, struct text right);

/* Bytes that are equal for records, of either side, just when those are identical. */
struct text record_essence(struct reconciler *reconciler, struct walk_side *side,
                           struct text record);

bool cell_changed(struct reconciler *reconciler, const struct fields *left,
                  const struct fields *right, size_t column);

/* changes.c: these count a change and write it. */
void write_header(struct recon *recon);
void note_unpaired(struct reconciler *reconciler, struct walk_side *side, struct text record);
void note_pair(struct reconciler *reconciler, struct text left, struct text right);
void write_summary(struct recon *recon);

/* groups.c: settles the groups at both cursors, and moves past them. */
void reconcile_groups(struct reconciler *reconciler);

#endif
