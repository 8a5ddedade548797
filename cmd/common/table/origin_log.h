/* A file that pairs the hash of each record of an input with the line on which it begins. */
#ifndef TABLE_ORIGIN_LOG_H
#define TABLE_ORIGIN_LOG_H

#include "io/sink.h"
#include "key/batch.h"

/* The file is these, in any order. */
struct origin {
    uint64_t hash, line;
};

uint64_t origin_hash(struct text record);

/* Several threads may each have such a sink on one file. End with sink_close. */
struct sink origin_log_open(const char *path);

void origin_log_add(struct sink *log, struct text record, uint64_t line);

/* Adds the batch's rows from first on, which must all lie in its current block. */
void origin_log_add_rows(struct sink *log, const struct batch *batch, size_t first);

#endif
