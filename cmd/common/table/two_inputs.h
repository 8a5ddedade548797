/* Opening the two sorted inputs of a join or a reconciliation, and sorting them under --sort. */
#ifndef TABLE_TWO_INPUTS_H
#define TABLE_TWO_INPUTS_H

#include "table/diagnose.h"
#include "table/feed.h"
#include "table/origins.h"

/* One of the two inputs. */
struct side {
    const char *path;
    struct words keys;         /* as they were asked for */
    struct words settled_keys; /* with all their flags, once the header has been read */
    struct settings original;  /* with this side's own options, for the file as the user has it */
    struct settings settings;  /* a copy, with this input alone and its share of memory */
    struct words paths;        /* only one: path, or a name for the output of its sort */
    struct table table;
    struct feed feed;

    /* The rest is for --sort. The table and the feed above then read the sort's output. */
    struct words unsorted_paths;
    struct table unsorted_table;
    struct feed unsorted;
    /* Optional: passes the unsorted feed, header and all, to the sort, on a thread of its own. */
    void (*relay)(struct side *, struct sink *sort);
    struct leftover *sort;  /* the csvxsort process */
    struct attachment pipe; /* from it */
    struct sink to_sort;    /* to it, if there is a relay */
    struct sink origin_log; /* to which a relay adds each record that it passes */
    struct origins origins;
};

/* Set the fields above left, then call pair_open. */
struct pair {
    const struct settings *settings;
    struct words right_keys; /* --right-key */
    bool sort;
    bool any_order;    /* the tool needs neither input sorted */
    const char *self;  /* argv[0] */
    bool ends_in_time; /* the last key has the flag t, unless it has another type */
    /* Optional: the right's name for one of the left's columns, or NULL if it is the same. */
    const char *(*right_name)(const struct table *left, size_t column);
    /* Optional, with right_name: in place of -k, whether one of the left's columns is a key. */
    bool (*is_key)(const struct table *left, size_t column);
    /* Optional: refuses what is wrong with the columns, before --sort spends time on the files. */
    void (*check_headers)(const struct table *left, const struct table *right);

    struct side left, right;
    struct words right_items; /* -k with the right's names */
    struct sink out;
    bool may_be_spelled; /* some key has no flag, so it may tell 1 from 1.0 */
};

/* For the usage of both tools, which take OPTIONS_SIDES. */
#define SIDES_USAGE                                                                                \
    "\nEach option of reading also comes for one file, as --left-skip or --right-decimal."

/* The options that both tools have. */
#define PAIR_OPTIONS(pair)                                                                         \
    {0,          "right-key",        "KEYS",                                                       \
     read_words, &(pair).right_keys, "the right file's key columns, if they differ",               \
     0},                                                                                           \
    {                                                                                              \
        0, "sort", NULL, read_flag, &(pair).sort, "sort both files with csvxsort first", 0         \
    }

/* Starts the sorts, reads the headers and opens the output. The cursors have not moved yet. */
void pair_open(struct pair *pair);

/* Finishes the output and the rejects. Call it once both inputs have been read to the end. */
void pair_close(struct pair *pair);

/* The memory that is left for the tool's own use. */
size_t pair_memory(const struct pair *pair);

#endif
