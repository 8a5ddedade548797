/* One open input of a table. */
#ifndef TABLE_INPUT_H
#define TABLE_INPUT_H

#include "table/table.h"

struct input {
    struct source *source;
    struct reader reader;
    uint64_t footer_start; /* in a plain file, under --footer */
};

/*
 * Reads the header, and leaves the reader at the first record. The first header becomes the
 * table's, and later ones must match it. Returns false, and closes the input, if it has none.
 */
bool input_open(struct input *input, struct table *table, const char *path);

/* The same for held_pipe.c, which input_open calls for a pipe. */
bool input_open_directly(struct input *input, struct table *table, const char *path);

/* For looking ahead: opens all of a file, even under --range. Close it whatever the result. */
bool input_open_again(struct input *input, struct table *table, const char *path);

/* Opens a range of whole records, of a table whose header has been read. line is where it starts.
 */
void input_open_range(struct input *input, const struct table *table, struct file_range range,
                      uint64_t line);

/* Puts a layer on the input's source. What the reader had read ahead goes back into its held. */
void input_add_layer(struct input *input, struct source *layer);

/* Closing it again does nothing. */
void input_close(struct input *input);

/*
 * Appends whole records, about target bytes, to data. False at the end; dies of broken quoting.
 * If the table has pipes, data must then stay as it is until lookahead_block_parsed or
 * unread_block.
 */
bool read_block(struct reader *reader, struct scan *scan, struct buffer *data, size_t target,
                struct block *block);

/* Gives the latest block back from offset from of data on, now that the rest has been parsed. */
void unread_block(struct reader *reader, struct buffer *data, struct block *block, size_t from);

#endif
