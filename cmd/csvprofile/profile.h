/*
 * Threads go through batches column by column, and append what they found to the table's profile in
 * input order. Until a column has shown text, its range is kept both by value and by bytes.
 */
#ifndef CSVPROFILE_PROFILE_H
#define CSVPROFILE_PROFILE_H

#include "calc/kinds.h"
#include "csvprofile/range.h"
#include "table/feed.h"

/* Fields that are not blank, and the most characters in one. */
struct tally {
    uint64_t count;
    size_t longest;
};

struct counts {
    struct tally values;
    struct tally words; /* such as NA, which are values only if the column proves to be text */
};

/* A column under one of the views. */
struct column_profile {
    struct survey survey;
    struct counts counts;
    struct kept_range by_bytes;
    struct kept_range by_value;
    struct kept_range *by_guess; /* GUESSES of them in place of by_value, after a value in doubt */
};

struct profile {
    struct table table;
    struct feed feed;
    struct views views;
    size_t width;
    struct column_profile *columns; /* views.count for each column */

    pthread_mutex_t lock;
    pthread_cond_t appended;
    uint64_t rows; /* appended so far */
};

/* Reads all the rows of the feed, which is open. */
void profile_take(struct profile *profile, struct sink *out);

void profile_print(const struct profile *profile, struct sink *out);

#endif
