/* csvrecon: which records were added, removed and changed between two files. */
#include "csvrecon/recon.h"
#include "io/start.h"
#include "key/keylist.h"

#include <assert.h>
#include <stdlib.h>

static struct recon recon;

static const struct option_spec options[] = {
    {0, "cells", NULL, read_flag, &recon.cells, "a row for each changed cell", 0},
    {0, "summary", NULL, read_flag, &recon.summary, "only the counts", 0},
    {0, "ignore", "COLS", read_words, &recon.ignored, "do not compare these columns", 0},
    {0, "map", "OLD=NEW", read_words, &recon.renamings, "the left's column OLD is the right's NEW",
     0},
    {0, "tolerance", "COL=X", read_words, &recon.tolerances,
     "equal within X: 0.01 for numbers, 0s or 2d for times", 0},
    {0, "translate", "COL=FILE", read_words, &recon.translations,
     "map the left's codes through FILE first", 0},
    PAIR_OPTIONS(recon.pair),
    {0},
};

static const struct tool tool = {
    "csvrecon",
    "usage: csvrecon [-k KEYS] [--cells | --summary] [OPTION...] LEFT RIGHT\n"
    "Compare two sorted CSV files by key. Exit 0 if they agree, 1 if they differ, 2 on "
    "trouble." SIDES_USAGE,
    OPTIONS_KEY | OPTIONS_FILTER | OPTIONS_SIDES,
    options,
    .example = "csvrecon -k id,time --sort --cells events.csv copy.csv",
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

static bool is_ignored(const struct table *left, size_t column)
{
    struct words names = {0};
    bool ignored = false;

    keylist_split(&names, &recon.ignored, table_columns(left));
    for (size_t i = 0, named; i < names.count; i++) {
        ignored |=
            !column_find_listed(table_columns(left), text_of(names.items[i]), &named).status &&
            named == column;
        free((char *)names.items[i]);
    }
    buffer_free(&names.storage);
    return ignored;
}

static bool has_tolerance(const struct table *left, size_t column)
{
    for (size_t i = 0, named; i < recon.tolerances.count; i++) {
        read_assignment(left, "--tolerance", recon.tolerances.items[i], &named);
        if (named == column)
            return true;
    }
    return false;
}

/* Without -k, records are matched by all the columns that must be the same. */
static bool must_be_same(const struct table *left, size_t column)
{
    return !is_ignored(left, column) && !has_tolerance(left, column) &&
           !is_trailing_column(left, column);
}

static void check_headers(const struct table *left, const struct table *right)
{
    check_columns(&recon, left, right);
}

static void reconcile(void *state)
{
    struct reconciler *reconciler = state;
    struct walk *walk = &reconciler->walk;
    const struct cursor *left = walk->left.cursor, *right = walk->right.cursor;

    walk_start(walk);
    while (left->row || right->row) {
        int order = walk_order(walk);
        assert((order > 0 || left->row) && (order < 0 || right->row));
        if (order) {
            struct walk_side *lone = order < 0 ? &walk->left : &walk->right;
            note_unpaired(reconciler, lone, cursor_record(lone->cursor));
            walk_step(walk, lone);
        } else if (records_identical(reconciler, cursor_record(left), cursor_record(right))) {
            reconciler->counts[CHANGE_NONE]++;
            walk_step(walk, &walk->left);
            walk_step(walk, &walk->right);
        } else {
            reconcile_groups(reconciler);
        }
    }
}

static void *begin(void *context, struct stretch *stretch)
{
    struct reconciler *reconciler = allocate(1, sizeof *reconciler);
    const struct pair *pair = &((struct recon *)context)->pair;

    *reconciler = (struct reconciler){walk_over(pair, stretch), context};
    repeats_start(&reconciler->repeats, pair->settings->tmpdir,
                  pair_memory(pair) / stretch->threads);
    return reconciler;
}

static void end(void *state)
{
    struct reconciler *reconciler = state;

    for (enum change change = 0; change < CHANGE_KINDS; change++)
        reconciler->recon->counts[change] += reconciler->counts[change];
    for (size_t side = 0; side < SIDES; side++) {
        spool_free(&reconciler->groups[side].records);
        buffer_free(&reconciler->groups[side].reader.window);
        buffer_free(&reconciler->groups[side].verdicts.window);
        buffer_free(&reconciler->numbers[side].digits);
    }
    walk_free(&reconciler->walk);
    repeats_free(&reconciler->repeats);
    buffer_free(&reconciler->essence);
    key_encoder_free(&reconciler->encoder);
    free(reconciler);
}

int main(int argc, char **argv)
{
    struct pair *pair = &recon.pair;

    pair->settings = tool_start(&tool, argc, argv);
    pair->self = argv[0];
    if (recon.cells && recon.summary)
        die("give --cells or --summary, not both");
    if (pair->settings->keys.count == 0 && pair->right_keys.count == 0)
        pair->is_key = must_be_same;
    if (recon.renamings.count || pair->is_key)
        pair->right_name = mapped_name;
    if (recon.translations.count)
        pair->left.relay = translate_left;
    pair->check_headers = check_headers;
    pair_open(pair);
    link_columns(&recon);
    write_header(&recon);
    walk_run(pair, (struct pipeline_tool){begin, reconcile, end, walk_compare_units}, &recon);
    if (recon.summary)
        write_summary(&recon);
    pair_close(pair);
    finish(recon.counts[CHANGE_ADDED] || recon.counts[CHANGE_REMOVED] ||
                   recon.counts[CHANGE_CHANGED]
               ? STATUS_NO
               : STATUS_DONE);
}
