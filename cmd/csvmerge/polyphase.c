/*
 * The polyphase schedule (Knuth, The Art of Computer Programming, 5.4.2).
 *
 * On T tapes, each phase merges T-1 runs at a time until one input tape is empty, and that tape
 * takes the next phase's output. So a run made in phase p is the merge of one run from each of
 * the phases p-1 to p-(T-1), where a phase below 1 means an initial run. That is the generalised
 * Fibonacci tree; for 3 tapes and 5 runs:
 *
 *            3
 *          /   \
 *         2     1
 *        / \   / \
 *       1   c d   e
 *      / \
 *     a   b
 *
 * Real tapes would deal the runs out and lose their order. Files need no dealing: the tree's leaves
 * go to the runs from left to right, which moves the same bytes and keeps the merge stable. Leaves
 * to spare are dummy runs. They go where they save most, which is deepest in the tree.
 */
#include "csvmerge/polyphase.h"

#include <stdlib.h>

enum { MAX_PHASES = 96 }; /* the Fibonacci numbers outgrow size_t before this */

#define DUMMY UINT32_MAX

struct tree {
    struct schedule *schedule;
    size_t ways;
    size_t real[MAX_PHASES + 1]; /* at each depth: first how many leaves, then how many get a run */
    uint32_t next_input;
};

static size_t child_phase(size_t phase, size_t child)
{
    return phase > child + 1 ? phase - child - 1 : 0;
}

static size_t phases_for(size_t runs, size_t ways)
{
    size_t leaves[MAX_PHASES + 1] = {1}, phase = 0;

    while (leaves[phase] < runs || phase == 0) {
        phase++;
        for (size_t child = 0; child < ways; child++)
            leaves[phase] += leaves[child_phase(phase, child)];
    }
    return phase;
}

static void count_leaves(struct tree *tree, size_t phase, size_t depth)
{
    tree->real[depth] += phase == 0;
    for (size_t child = 0; phase && child < tree->ways; child++)
        count_leaves(tree, child_phase(phase, child), depth + 1);
}

/* Adds the steps under a node, and returns its file. */
static uint32_t add_steps(struct tree *tree, size_t phase, size_t depth)
{
    if (phase == 0) {
        if (tree->real[depth] == 0)
            return DUMMY;
        tree->real[depth]--;
        return tree->next_input++;
    }
    uint32_t *files = allocate(tree->ways, sizeof *files);
    size_t count = 0;
    for (size_t child = 0; child < tree->ways; child++) {
        files[count] = add_steps(tree, child_phase(phase, child), depth + 1);
        count += files[count] != DUMMY;
    }
    uint32_t file = count ? schedule_add_step(tree->schedule, files, count, phase) : DUMMY;
    free(files);
    return file;
}

void schedule_polyphase(struct schedule *schedule, size_t tapes)
{
    struct tree tree = {.schedule = schedule, .ways = tapes - 1};
    size_t phases = phases_for(schedule->inputs, tree.ways), left = schedule->inputs;

    count_leaves(&tree, phases, 0);
    for (size_t depth = 0; depth <= phases; depth++) {
        tree.real[depth] = min_size(tree.real[depth], left);
        left -= tree.real[depth];
    }
    add_steps(&tree, phases, 0);
}
