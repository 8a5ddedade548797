/*
 * The top of a file: a BOM, a sep= line, lines to skip, and the header, which fixes the dialect.
 * Call header_skip_preamble once, then header_peek for each line that might be the header.
 */
#ifndef LIB_HEADER_H
#define LIB_HEADER_H

#include "lib/fields.h"
#include "lib/reader.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define GUESSED_DELIMITERS "\t;|," /* in the order that settles ties */

struct preamble {
    bool bom;
    char separator; /* from a sep= line, else 0 */
};

struct header {
    struct dialect dialect;
    struct text line_end;
    size_t start, end;    /* within the bytes read ahead, line end included */
    size_t columns;       /* 0 if the stream has no more records */
    struct buffer record; /* as it stands in the file */
    struct buffer names;  /* decoded, end to end */
    struct buffer name_ends;
    struct splitter splitter; /* used only within header_peek */
};

/* Consumes a BOM, a sep= line, and the given number of lines, of which a sep= line is one. */
struct preamble header_skip_preamble(struct reader *reader, uint64_t lines);

/*
 * Parses the first record that is not blank, from offset from of the bytes read ahead, without
 * consuming it. A delimiter of 0 in dialect is guessed.
 */
enum fault header_peek(struct header *header, struct reader *reader, struct dialect dialect,
                       size_t from);

struct text header_name(const struct header *header, size_t column);
void header_free(struct header *header);

#endif
