/* One open input of a table. */
#ifndef TABLE_INPUT_H
#define TABLE_INPUT_H

#include "table/table.h"

struct input {
    struct source *source;
    struct reader reader;
};

/*
 * Reads the header, and leaves the reader at the first record. The first header becomes the
 * table's, and later ones must match it. Returns false, and closes the input, if it has none.
 */
bool input_open(struct input *input, struct table *table, const char *path);

/* Opens a range of whole records, of a table whose header has been read. line is where it starts.
 */
void input_open_range(struct input *input, const struct table *table, struct file_range range,
                      uint64_t line);

/* Closing it again does nothing. */
void input_close(struct input *input);

/* Appends whole records, about target bytes, to data. False at the end; dies of broken quoting. */
bool read_block(struct reader *reader, struct scan *scan, struct buffer *data, size_t target,
                struct block *block);

#endif
