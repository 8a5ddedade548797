/* The rows of a join, and the three ways of finding matches. */
#ifndef CSVMJOIN_JOIN_H
#define CSVMJOIN_JOIN_H

#include "calc/timeline.h"
#include "io/spool.h"
#include "table/walk_two.h"

enum join_type { JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL, JOIN_SEMI, JOIN_ANTI };
enum direction { ASOF_BACKWARD, ASOF_FORWARD, ASOF_NEAREST };

/* What the parsing threads note of a record. Without --asof there is only the width. */
struct noted {
    size_t width;
    struct timestamp stamps[];
};

/* The tails of the right's records with one key. */
struct held {
    struct buffer first; /* usually the only one */
    struct spill spill;
    struct spool rest;
    struct spool_reader reader;
};

struct join {
    struct pair pair;
    enum join_type type;
    enum direction direction;
    struct duration within;

    struct buffer carried;               /* of size_t: the right's columns that are not keys */
    struct buffer nothing;               /* their part of a row with no match */
    const struct held_right *held_right; /* under --lookup */
};

/* What one thread needs to join its stretches. */
struct joiner {
    struct walk walk;
    const struct join *join;
    struct buffer tail; /* room for join_take_tail */
    struct held held;
};

INLINE bool join_only_filters(const struct join *join)
{
    return join->type == JOIN_SEMI || join->type == JOIN_ANTI;
}

/* Has the parsing threads fill in the left's struct noted, for a join without --asof. */
void join_note_widths(struct join *join);

/* It also finds the columns to carry, so it comes before any row. */
void join_write_header(struct join *join);

/* A pipeline_tool's begin and end. The context is the join. */
void *joiner_begin(void *context, struct stretch *stretch);
void joiner_end(void *state);

/* Writes the header, and runs work on the stretches. With no compare_units there is just one. */
void join_run(struct join *join, void (*work)(void *joiner),
              int (*compare_units)(void *, const struct cursor *, const struct cursor *));

/* Puts the right cursor's part of a row in tail: each carried field after a delimiter. */
void join_take_tail(struct joiner *joiner, struct buffer *tail);

/* Writes what the type wants for the left cursor's record with a match, or with none (NULL). */
void join_write_left(struct joiner *joiner, const struct text *tail);

/* Writes what the type wants for the right cursor's record with no match. */
void join_write_right(struct joiner *joiner);

void join_equal(struct join *join);
void join_by_lookup(struct join *join);
void join_as_of(struct join *join);

#endif
