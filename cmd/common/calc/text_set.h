/*
 * Sets of texts that can be counted exactly, however large they grow.
 *
 * A set lists its members in a spool. One hash table, which a thread's sets share, keeps repeats
 * out of the lists. When that table is full it is emptied, so repeats may get in after all. Such a
 * list is counted by dividing it by hash until each part fits the table.
 *
 * New texts wait in a short queue, so that their places in the table can be prefetched together.
 */
#ifndef CALC_TEXT_SET_H
#define CALC_TEXT_SET_H

#include "io/spool.h"
#include "key/keymap.h"

/* What the sets of one thread share. Set the first two fields. It must not move. */
struct text_sets {
    struct spill *spill;
    size_t budget; /* of the table */

    struct keymap seen;  /* of texts, each followed by the number of its set */
    uint64_t generation; /* how often it has been emptied */
    uint64_t begun;      /* how many sets have had a first member */
    size_t in_use;       /* how many have members now */
    struct buffer entry; /* scratch space */
    struct spool_reader reader;

    struct buffer queue;   /* of entries for the table, end to end */
    struct buffer waiting; /* of struct waiting_text, one for each of them */
};

struct text_set;

struct text_set *text_set_new(struct text_sets *sets);
void text_set_add(struct text_set *set, struct text text); /* which is padded */

/* Completes the lists and frees the table, so that other threads can read the sets. */
void text_sets_hand_over(struct text_sets *sets);

/* other stays as it is. It may be another thread's, once that has handed it over. */
void text_set_add_all(struct text_set *set, const struct text_set *other);

uint64_t text_set_count(const struct text_set *set);
void text_set_clear(struct text_set *set);
void text_set_free(struct text_set *set);

/* Call text_set_free on each of the sets first. */
void text_sets_free(struct text_sets *sets);

#endif
