/*
 * The table of the functions that --agg knows. Each works from a tally, the running state that it
 * keeps in every group. Functions of one column share a tally of one type, as sum and mean do.
 */
#ifndef CALC_FUNCTIONS_H
#define CALC_FUNCTIONS_H

#include "calc/aggregate.h"

/*
 * A tally is a struct that begins with a uint64_t, the count of its values. It starts as zeros.
 * Between groups only the count is zeroed, so add must start afresh when it finds 0 there.
 */
struct tally_type {
    size_t size;

    /* The sample has a value. That of a weighted function is followed by its weight's sample. */
    void (*add)(struct aggregator *, void *tally, const struct sample *, const char *record);

    /* Optional: takes in another tally, which has values. The caller then adds up the counts. */
    void (*combine)(struct aggregator *, void *tally, const void *other);

    void (*clear)(void *tally);                        /* optional: between groups */
    void (*release)(struct aggregator *, void *tally); /* optional: frees what it holds */
    bool uses_sets;                                    /* so the aggregator must give them memory */

    /*
     * For a tally that may have to round: whether it will not, with fewer than 2^row_bits values of
     * bits[0] bits each, and weights of bits[1].
     */
    bool (*is_exact)(const unsigned *bits, unsigned row_bits);

    /* Optional: add_each, with a fast path. */
    void (*add_many)(struct aggregator *, const struct additions *, struct tally_slot);

    /* Optional: takes back a sample that was added. False, with no change, if that is not exact. */
    bool (*subtract)(void *tally, const struct sample *);
};

/* Adds each row to one tally of its group. add_fast, which may be NULL, may decline a sample. */
INLINE void add_each(struct aggregator *aggregator, const struct additions *additions,
                     struct tally_slot slot, bool (*add_fast)(void *tally, const struct sample *))
{
    for (const struct addition *each = additions->list, *end = additions->end; each < end; each++) {
        const struct sample *sample = &each->samples[slot.measure];
        void *tally = each->group->tallies + slot.offset;
        if (sample->size && UNLIKELY(!add_fast || !add_fast(tally, sample)))
            slot.type->add(aggregator, tally, sample,
                           aggregator_move_to(aggregator, additions, each));
    }
}

/* What a function's column must hold. */
enum operand { OPERAND_ANY, OPERAND_NUMBER, OPERAND_NUMBER_OR_TIME };

/* What its result is, which decides how an empty group is printed or filled in. */
enum outcome {
    OUTCOME_COMPUTED, /* a number in the output's spelling */
    OUTCOME_TOTAL,    /* the same, but it says nothing about a neighbouring group */
    OUTCOME_COUNT,    /* 0 if there are no values, where the others are empty */
    OUTCOME_FIELD,    /* one of the values, in the input's spelling */
};

struct aggregate {
    const char *name;
    enum operand operand;
    enum outcome outcome;
    const struct tally_type *tally;

    /* Called only if the tally has values. */
    void (*print)(struct aggregator *, struct buffer *out, const void *tally,
                  const struct result *);

    bool weighted;        /* it takes a second column, as in wmean:price:size */
    bool column_optional; /* with no column, it gives the number of rows */

    /* Optional: recognises a family of names, such as p95. name is then only for messages. */
    bool (*read_name)(const char *name, struct decimal *argument);

    /* In place of tally and print: the functions that this stands for, up to one with no name. */
    const struct aggregate_part {
        const char *name, *function;
    } * parts;
};

/* For a tool that keeps its own tallies: has aggregation_extract read the column into a sample, and
 * returns which. */
size_t aggregation_add_measure(struct aggregation *aggregation, enum operand operand,
                               size_t column);

/* Dies if there is none. *argument is set if the name holds one. */
const struct aggregate *aggregate_named(const char *name, struct decimal *argument);

#endif
