/*
 * The # lines at the top of an input. They are comments, but the header may begin with # too:
 *
 *     ##fileformat=VCFv4.2        # exported in May, by hand
 *     #CHROM,POS                  id,name
 *     1,5                         7,Ada
 */
#ifndef TABLE_COMMENTS_H
#define TABLE_COMMENTS_H

#include "lib/header.h"
#include "value/rules.h"

/* In a job's own run this line ends the comments, so that no record can change their reading. */
#define END_OF_COMMENTS "#csvtape header follows"

enum fitness {
    UNFIT,
    FITS_BY_WIDTH, /* no column is asked for by name */
    FITS_BY_NAMES,
};

struct comment_search {
    struct reader *reader;
    struct dialect asked; /* its delimiter is 0 if that is to be guessed */
    const struct value_rules *rules;
    const char *dropped; /* the prefix of --comment, or NULL */
    bool headless;       /* then only the lines with that prefix are comments */
    /* Whether a line has the columns that the tool needs. */
    enum fitness (*judge)(void *context, const struct header *line);
    void *context;
};

/* Moves the reader past the comments. Those to be kept go to comments, each ending in LF. */
void pass_comments(const struct comment_search *search, struct buffer *comments);

#endif
