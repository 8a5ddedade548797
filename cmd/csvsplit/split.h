/* What csvsplit's modes share. */
#ifndef CSVSPLIT_SPLIT_H
#define CSVSPLIT_SPLIT_H

#include "table/diagnose.h"
#include "table/feed.h"
#include "value/decimal.h"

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
    struct feed feed; /* open by the time a mode is called */
    struct sink out;  /* -o or standard output, for the modes that make no files */
};

#endif
