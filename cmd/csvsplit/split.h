/* What csvsplit's modes share. */
#ifndef CSVSPLIT_SPLIT_H
#define CSVSPLIT_SPLIT_H

#include "table/diagnose.h"
#include "table/feed.h"
#include "value/decimal.h"

enum { NUMBER_DIGITS = 9 };

struct request {
    uint64_t rows, bytes, count;
    uint64_t by_hash, by_range;
    bool by_value, ranges, print_bounds;
    const char *by_width, *bounds, *prefix, *command;
};

struct split {
    const struct request *request;
    const struct settings *settings;
    struct table table;
    struct feed feed;
};

/* In new memory. */
char *numbered_piece(const char *prefix, uint64_t number);

/* Makes the prefix's directories, and dies if it has pieces already. */
void claim_prefix(const char *prefix, bool numbered);

/* Dies unless every input is a regular file. Call before the feed is open. */
void need_regular_files(const struct settings *settings, const char *option);

/* The modes. Each takes an open feed. */
void split_consecutive(struct split *split);
void print_ranges(struct split *split);
void split_by_value(struct split *split);
void split_by_hash(struct split *split);
void split_by_width(struct split *split);
void split_by_range(struct split *split);
void print_bounds(struct split *split);

#endif
