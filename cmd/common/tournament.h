/* Merges one slice of sorted rows, already in memory, through a tree of losers. */
#ifndef COMMON_TOURNAMENT_H
#define COMMON_TOURNAMENT_H

#include "common/sink.h"
#include "key/batch.h"

enum { MAX_PLAYERS = 1024, MAX_STRETCHES = 3 };

/* Some rows of one batch. */
struct stretch {
    const struct row *row, *end;
    const char *data, *keys;
};

/* One input's share of the slice. */
struct player {
    struct stretch next; /* begins at the row after the current one */
    uint64_t next_code;
    struct text record, key;
    size_t later_count;
    struct stretch later[MAX_STRETCHES - 1]; /* the last comes first */
};

struct tournament {
    struct player *players; /* on a tie the earlier wins; give each its next and later stretches */
    size_t count;
    uint64_t *losers; /* room for count */
    struct line_end line_end;
    bool unique;

    size_t prefix; /* how many bytes all keys share */
    uint64_t winner;
};

/* before is the key that came before the slice, or empty; last is the slice's last key. */
void tournament_start(struct tournament *tournament, struct text before, struct text last);

/* Appends records to out until it has size bytes or *quota is used up. False once none is left. */
bool tournament_play(struct tournament *tournament, struct buffer *out, size_t size,
                     uint64_t *quota);

#endif
