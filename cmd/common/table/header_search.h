/* Trying a line as an input's header, and saying why it will not do. */
#ifndef TABLE_HEADER_SEARCH_H
#define TABLE_HEADER_SEARCH_H

#include "table/table.h"

enum { LINES_SEARCHED = 100 };

struct search {
    struct table *table;
    struct reader *reader;
    const struct settings *settings; /* those that apply to this input */
    struct dialect asked;            /* its delimiter is 0 if that is to be guessed */
    struct header header;            /* the line that is being tried */
    bool replaced;                   /* the input is the file of -o */
};

/* The lines of the file above the header. */
uint64_t lines_above(const struct search *search, const struct header *header);

struct place place_of(const struct search *search);

/* Parses the next line into search->header, or dies. */
void peek_first(struct search *search, struct dialect dialect);

/* Looks up the keys and the tool's other columns. */
struct lookup bind_columns(struct table *table, struct columns columns);

/* Whether the line would do as the header. */
struct lookup try_header(const struct search *search, const struct header *header);

/* Dies of a failed lookup, with a list of the columns that there are. */
noreturn void refuse_column(const char *file, struct columns columns, struct lookup lookup);

/* Looks up the tool's columns in a header that was not found by find_header, or dies. */
void bind_header(struct table *table);

/* Dies unless the header, which is found at where, has the table's delimiter. */
void check_same_delimiter(const struct table *table, const struct header *other, const char *where);

noreturn void refuse_other_header(const struct search *search);

#endif
