#include "cli/budget.h"

#include "lib/bytes.h"

/* So many parts of the memory, plus some bytes that keep a tiny -S workable. */
struct fraction {
    size_t parts, of, extra;
};

/* clang-format off */
static const struct fraction fractions[] = {
    /* The blocks that every tool but the sort and the merge reads ahead, with their rows. */
    [SHARE_READING]              = {1, 4},

    /* In any tool whose -o is compressed. One thread fits in the 16 MiB allowed beyond -S. */
    [SHARE_COMPRESSION]          = {1, 8},

    /* csvgroup, csvwindow, and csvresample on sorted input: 1/4 for reading + 1/2 = 3/4. */
    [SHARE_GROUP]                = {1, 2},           /* what is kept of the current groups */

    /*
     * The same with --sort: 3/8 + 1/16 throughout, besides reading. Then 1/4 while the input
     * is read, and 3/16 + 1/8 after that.
     */
    [SHARE_UNSORTED_GROUPS]      = {3, 8},           /* the hash tables of all threads */
    [SHARE_UNSORTED_RUNS]        = {1, 16, MIB},     /* runs that stay in memory */
    [SHARE_UNSORTED_CHUNKS]      = {1, 4},           /* the rows that are being sorted into runs */
    [SHARE_UNSORTED_MERGE]       = {3, 16},
    [SHARE_SORTED_GROUP]         = {1, 8},           /* in place of SHARE_GROUP */

    /* csvresample --interleaved: 5/8 + 1/4 + 1/8 = 1, besides reading. */
    [SHARE_RESAMPLE_IDS]         = {5, 8, 4 * MIB},  /* the state of each id */
    [SHARE_RESAMPLE_INTERLEAVED] = {1, 4},           /* the values kept for percentiles */
    [SHARE_RESAMPLE_OVERFLOW]    = {1, 8},           /* the -S of two sorts, which use half each */

    /* csvmjoin and csvrecon: 2 sides x 1/2 x 1/4 for reading + 1/2 + 1/4 = 1. */
    [SHARE_PAIR_SIDE]            = {1, 2},           /* what one side's reading is a share of */
    [SHARE_PAIR_GROUP]           = {1, 2},           /* the rows of one key */
    [SHARE_TRANSLATION]          = {1, 4, MIB},      /* the most for a table of --translate */

    /* The two with --sort: 2 x 5/16 + 2 x 1/4 x 1/4 + 1/8 + 2 x 1/16 = 1, besides --translate. */
    [SHARE_SORTED_PAIR_SORT]     = {5, 16},          /* the -S of one side's csvxsort */
    [SHARE_SORTED_PAIR_SIDE]     = {1, 4},
    [SHARE_SORTED_PAIR_GROUP]    = {1, 8},
    [SHARE_SORTED_PAIR_REJECTS]  = {1, 16},          /* bad records that wait for their lines */

    /* csvmjoin --lookup: 2 sides x 1/2 x 1/4 for reading + 3/4 = 1. */
    [SHARE_LOOKUP]               = {3, 4, MIB},      /* the right's records */

    /* csvsplit by key: 1/4 for reading + 1/2 = 3/4. The sample is freed before that begins. */
    [SHARE_SPLIT_PIECES]         = {1, 2, 2 * MIB},  /* records on their way to their files */
    [SHARE_SPLIT_SAMPLE]         = {1, 1, 10 * MIB}, /* beyond this, --by-range is refused */

    /* csvsplit --exec: 1/4 for reading + 1/2 + 1/4 = 1. */
    [SHARE_EXEC_PIECES]          = {1, 2},           /* pieces on their way to the commands */
    [SHARE_EXEC_PRINTED]         = {1, 4},           /* output that waits for its turn */

    /* csvload's first pass: 1/4 for reading + 1/4 = 1/2. */
    [SHARE_LOAD_WIDE_ROWS]       = {1, 4, MIB},      /* on their way to --rejects */

    /* Its second: 1/8 + 1/4 = 3/8. The rest is for the blocks' rows and the client library. */
    [SHARE_LOAD_BLOCKS]          = {1, 8},           /* one block for each connection */
    [SHARE_LOAD_CACHE]           = {1, 4},           /* SQLite's page cache */

    /* A thread that forms runs: 6/16 + 6/16 + 3/16 = 15/16 of its part. */
    [SHARE_RUN_RECORDS]          = {6, 16},          /* the chunk of input */
    [SHARE_RUN_ROWS]             = {6, 16},          /* its rows, and their sort buffer */
    [SHARE_RUN_KEYS]             = {3, 16},

    /* csvsortrun in memory: this forms and merges the runs, which have what it leaves. */
    [SHARE_SORT_WORKING]         = {1, 12},

    /* Long runs: 1/6 + 5/8 + 1/8 = 11/12. The rest is for short runs that are not yet counted. */
    [SHARE_LONG_RUN_SORT]        = {1, 6},           /* forming the short runs */
    [SHARE_LONG_RUN_HELD]        = {5, 8},
    [SHARE_LONG_RUN_MERGE]       = {1, 8},

    /* A merge: 13/16 + 4 x 1/24 = 47/48. A slice and its sort buffer may each be twice the aim. */
    [SHARE_MERGE_BLOCKS]         = {13, 16},         /* the batches of all inputs */
    [SHARE_MERGE_SLICES]         = {1, 24},          /* the aim, for one slice on each thread */
    [SHARE_MERGE_LONG_RECORDS]   = {1, 2, 2 * MIB},  /* the batches, once long records swell them */
};
/* clang-format on */

size_t budget_share(size_t memory, enum budget_item item)
{
    const struct fraction *fraction = &fractions[item];

    return memory / fraction->of * fraction->parts + fraction->extra;
}
