/* csvmjoin: the merge join and the as-of join of two sorted files, and the look-up in a small one.
 */
#include "csvmjoin/join.h"
#include "io/start.h"

static struct join join;
static const char *type, *direction;

static const struct option_spec options[] = {
    {0, "type", "inner|left|right|full|semi|anti", read_string, &type,
     "which rows to keep (default inner)", 0},
    {0, "asof", "backward|forward|nearest", read_string, &direction,
     "match the last key to the closest time that way", 0},
    {0, "within", "DUR", read_duration, &join.within, "how far apart --asof's times may be", 0},
    {0, "lookup", NULL, read_flag, &join.pair.any_order,
     "hold RIGHT in memory; neither need be sorted", 0},
    PAIR_OPTIONS(join.pair),
    {0},
};

static const struct tool tool = {
    "csvmjoin",
    "usage: csvmjoin -k KEYS [--type TYPE] [--asof DIRECTION] [OPTION...] LEFT RIGHT\n"
    "Join two sorted CSV files of any size, or look up any file's keys in a small one." SIDES_USAGE,
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_SIDES,
    options,
    .example = "csvmjoin -k id --type left --sort events.csv owners.csv",
};

static void read_choices(void)
{
    int chosen_type = find_choice("inner|left|right|full|semi|anti", type        ? type
                                                                     : direction ? "left"
                                                                                 : "inner");
    int chosen_direction = direction ? find_choice("backward|forward|nearest", direction) : 0;

    if (chosen_type < 0)
        die("--type needs inner, left, right, full, semi or anti");
    if (chosen_direction < 0)
        die("--asof needs backward, forward or nearest");
    join.type = (enum join_type)chosen_type;
    join.direction = (enum direction)chosen_direction;
    if (direction && (join.type == JOIN_RIGHT || join.type == JOIN_FULL))
        die("--asof looks for each left record's match; use --type left, inner, semi or anti");
    if (join.within.text && !direction)
        die("--within goes with --asof");
    if (join.pair.any_order && join.pair.sort)
        die("give --lookup or --sort, not both");
    if (join.pair.any_order && (direction || join.type == JOIN_RIGHT || join.type == JOIN_FULL))
        die("--lookup is for the types inner, left, semi and anti, without --asof; give --sort "
            "instead");
}

int main(int argc, char **argv)
{
    struct pair *pair = &join.pair;

    pair->settings = tool_start(&tool, argc, argv);
    pair->self = argv[0];
    read_choices();
    pair->ends_in_time = direction != NULL;
    pair_open(pair);
    if (direction)
        join_as_of(&join);
    else if (pair->any_order)
        join_by_lookup(&join);
    else
        join_equal(&join);
    pair_close(pair);
    finish(STATUS_DONE);
}
