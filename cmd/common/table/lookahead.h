/*
 * Looking through one column of a table ahead of the tool, to learn how the column is to be read.
 * Regular files are opened again, and seen from their start. Of a pipe, it sees the blocks that are
 * not parsed yet and all that follows; so before the tool's first row, it sees everything in order.
 */
#ifndef TABLE_LOOKAHEAD_H
#define TABLE_LOOKAHEAD_H

#include "table/table.h"

struct look {
    size_t column;
    /* Gets each padded value, empty ones too. Returns false to stop. */
    bool (*visit)(void *context, struct text value);
    void *context;
    /* Optional: stop after about so many bytes, and when a pipe pauses. */
    size_t most_bytes;
    /* Optional: asked while a pipe is waited for. Returns true to stop. */
    bool (*is_answered)(void *context);
};

/* Any thread may call it. It stops in silence at a fault, which the tool will come to itself. */
void look_ahead(struct table *table, const struct look *look);

/* Names the table's inputs, before the first is opened. Later calls do nothing. */
void lookahead_start(struct table *table, const struct words *paths, bool may_have_pipes);
void lookahead_free(struct table *table);
bool lookahead_has_pipes(const struct table *table);

/* Adds regular files with the table's columns, to be looked through after its inputs. */
void lookahead_add_files(struct table *table, const struct words *paths);

/* For input.c. The pipe is NULL if the path needs none. */
struct held_pipe *lookahead_claim_pipe(struct table *table, const char *path);
void lookahead_block_read(struct table *table, const struct buffer *data,
                          const struct block *block);
void lookahead_block_parsed(struct table *table, const struct buffer *data);

#endif
