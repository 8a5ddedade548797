/* csvrecon: which records were added, removed and changed between two files. */
#include "csvrecon/recon.h"

static struct recon recon;

static const struct option_spec options[] = {
    {0, "cells", NULL, read_flag, &recon.cells, "a row for each changed cell", 0},
    {0, "summary", NULL, read_flag, &recon.summary, "only the counts", 0},
    {0, "ignore", "COLS", read_words, &recon.ignored, "do not compare these columns", 0},
    {0, "map", "OLD=NEW", read_words, &recon.renamings, "the left's column OLD is the right's NEW",
     0},
    {0, "tolerance", "COL=X", read_words, &recon.tolerances,
     "compare COL as numbers, equal within X", 0},
    {0, "translate", "COL=FILE", read_words, &recon.translations,
     "map the left's codes through FILE first", 0},
    PAIR_OPTIONS(recon.pair),
    {0},
};

static const struct tool tool = {
    "csvrecon",
    "usage: csvrecon -k KEYS [--cells | --summary] [OPTION...] LEFT RIGHT\n"
    "Compare two sorted CSV files by key. Exit 0 if they agree, 1 if they differ, 2 on trouble.",
    OPTIONS_KEY | OPTIONS_FILTER,
    options,
};

static void translate_left(struct side *left, struct sink *sort)
{
    write_translated(&recon, left, sort);
}

static const char *mapped_name(const struct table *left, size_t column)
{
    for (size_t i = 0, mapped; i < recon.renamings.count; i++) {
        const char *name = read_assignment(left, "--map", recon.renamings.items[i], &mapped);
        if (mapped == column)
            return name;
    }
    return NULL;
}

static void reconcile(struct pair *pair)
{
    struct cursor *left = &pair->left.feed.cursor, *right = &pair->right.feed.cursor;

    cursor_next(left);
    cursor_next(right);
    while (left->row || right->row) {
        int order = pair_order(pair);
        if (order) {
            struct side *lone = order < 0 ? &pair->left : &pair->right;
            note_unpaired(&recon, lone, cursor_record(&lone->feed.cursor));
            pair_step(pair, lone);
        } else if (records_identical(&recon, cursor_record(left), cursor_record(right))) {
            recon.counts[CHANGE_NONE]++;
            pair_step(pair, &pair->left);
            pair_step(pair, &pair->right);
        } else {
            reconcile_groups(&recon);
        }
    }
}

int main(int argc, char **argv)
{
    struct pair *pair = &recon.pair;

    pair->settings = tool_start(&tool, argc, argv);
    pair->self = argv[0];
    if (recon.cells && recon.summary)
        die("give --cells or --summary, not both");
    if (recon.renamings.count)
        pair->right_name = mapped_name;
    if (recon.translations.count)
        pair->left.relay = translate_left;
    pair_open(pair);
    link_columns(&recon);
    repeats_start(&recon.repeats, pair->settings->tmpdir, pair_memory(pair));
    write_header(&recon);
    reconcile(pair);
    if (recon.summary)
        write_summary(&recon);
    pair_close(pair);
    finish(recon.counts[CHANGE_ADDED] || recon.counts[CHANGE_REMOVED] ||
                   recon.counts[CHANGE_CHANGED]
               ? STATUS_NO
               : STATUS_DONE);
}
