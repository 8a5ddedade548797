/*
 * Each node of the tree holds the loser of the match played there. When the winner leaves, its
 * successor plays only the losers on its way to the root.
 *
 * Matches are played on offset-value codes, not on keys. A code says where a key first differs
 * from the one that beat it, counted in words of six bytes, and what its word there is:
 *
 *     63      58 57             10 9      0
 *     | nearness |  the word      | player |      nearness falls as the keys share more
 *
 * All the keys on the winner's path were beaten by that winner, so of two codes the smaller has
 * the smaller key, and the loser's code stays true. A match is thus a minimum and a maximum with
 * no branch, however long the keys. Only equal codes send us to the keys, and the loser's code
 * then moves further along. A repeated key has the code 0, and the player's number settles it,
 * which keeps the merge stable.
 */
#include "common/tournament.h"

enum {
    WORD = 6,
    PLAYER_BITS = 10,
    NEARNESS_SHIFT = 58,
    FIRST_WORD = 62, /* the nearness of a key that differs in its first word */
    FAR = 1,         /* and of one that differs too late to be coded */
    FINISHED = 63,
};

INLINE size_t player_of(uint64_t code)
{
    return code % MAX_PLAYERS;
}

INLINE uint64_t code_of(size_t prefix, size_t player, struct text key, size_t shared)
{
    size_t word = (uint32_t)(shared - prefix) / WORD, at = prefix + word * WORD;
    size_t spare = 8 - min_size(key.size - at, WORD); /* bytes that belong to the next key */
    uint64_t value = big_endian(load_word(key.data + at)) & UINT64_MAX << 8 * (spare % 8);
    uint64_t code =
        (uint64_t)(FIRST_WORD - word) << NEARNESS_SHIFT | value >> (64 - NEARNESS_SHIFT);

    if (UNLIKELY(word >= FIRST_WORD - FAR))
        code = (uint64_t)FAR << NEARNESS_SHIFT;
    return (code & -(uint64_t)(shared < key.size)) | player;
}

INLINE struct text first_key(const struct stretch *stretch)
{
    return (struct text){stretch->keys + stretch->row->key,
                         stretch->row[1].key - stretch->row->key};
}

/* Makes the player's next row its current one, and works out the code of the row after. */
INLINE uint64_t step(struct player *player, size_t number, size_t prefix)
{
    struct stretch *next = &player->next;
    uint64_t code = player->next_code;

    if (UNLIKELY(next->row == next->end))
        return code;
    player->record = (struct text){next->data + next->row->start, next->row->size};
    player->key = first_key(next);
    /* There are more streams here than the processor would follow by itself. */
    __builtin_prefetch(player->record.data + player->record.size + 64);
    __builtin_prefetch(player->record.data + player->record.size + 128);
    __builtin_prefetch(player->key.data + 2 * player->key.size + 64);
    __builtin_prefetch(next->row + 6);
    if (UNLIKELY(++next->row == next->end)) {
        if (player->later_count == 0) {
            player->next_code =
                (uint64_t)FINISHED << NEARNESS_SHIFT | number << PLAYER_BITS | number;
            return code;
        }
        *next = player->later[--player->later_count];
    }
    player->next_code = code_of(prefix, number, first_key(next), next->row->shared);
    return code;
}

/* Plays two equal codes on their keys. Returns the winner, and gives the loser its new code. */
INLINE uint64_t break_tie(const struct player *players, size_t prefix, uint64_t first,
                          uint64_t second, uint64_t *loser)
{
    struct text a = players[player_of(first)].key, b = players[player_of(second)].key;
    size_t size = min_size(a.size, b.size);
    size_t from = prefix + WORD * (FIRST_WORD - (first >> NEARNESS_SHIFT));
    size_t shared = from + common_prefix(a.data + from, b.data + from, size - from);
    bool upset = (shared < size) & ((unsigned char)b.data[shared] < (unsigned char)a.data[shared]);
    uint64_t swap = (first ^ second) & -(uint64_t)upset;
    size_t beaten = player_of(second ^ swap);

    *loser = code_of(prefix, beaten, players[beaten].key, shared);
    return first ^ swap;
}

/* Leaves the loser in *node. */
INLINE uint64_t play_match(const struct player *players, size_t prefix, uint64_t code,
                           uint64_t *node)
{
    uint64_t other = *node, low = min_size(code, other), high = code ^ other ^ low;

    if (UNLIKELY((code ^ other) < min_size(low & ~(uint64_t)(MAX_PLAYERS - 1), MAX_PLAYERS)))
        return break_tie(players, prefix, low, high, node);
    *node = high;
    return low;
}

void tournament_start(struct tournament *tournament, struct text before, struct text last)
{
    size_t count = tournament->count;
    size_t prefix = common_prefix(before.data, last.data, min_size(before.size, last.size));
    uint64_t winners[2 * MAX_PLAYERS];

    if (count == 0)
        __builtin_unreachable(); /* a slice has at least its last row */
    for (size_t i = 0; i < count; i++) {
        struct player *player = &tournament->players[i];
        struct text key = first_key(&player->next);
        size_t shared = common_prefix(before.data, key.data, min_size(before.size, key.size));
        player->next_code = code_of(prefix, i, key, shared);
        winners[count + i] = step(player, i, prefix);
    }
    for (size_t node = count; --node;) {
        tournament->losers[node] = winners[2 * node + 1];
        winners[node] =
            play_match(tournament->players, prefix, winners[2 * node], &tournament->losers[node]);
    }
    tournament->prefix = prefix;
    tournament->winner = winners[1];
}

bool tournament_play(struct tournament *tournament, struct buffer *out, size_t size,
                     uint64_t *quota)
{
    const struct tournament game = *tournament;
    const uint64_t least_kept = game.unique ? MAX_PLAYERS : 0;
    uint64_t winner = game.winner, left = *quota;
    struct buffer records = *out;

    while (winner >> NEARNESS_SHIFT != FINISHED && records.size < size && left) {
        size_t number = player_of(winner);
        struct player *player = &game.players[number];
        if (winner >= least_kept) {
            buffer_add_record(&records, player->record, game.line_end);
            left--;
        }
        winner = step(player, number, game.prefix);
        for (size_t node = (game.count + number) / 2; node; node /= 2)
            winner = play_match(game.players, game.prefix, winner, &game.losers[node]);
    }
    *out = records;
    *quota = left;
    tournament->winner = winner;
    return winner >> NEARNESS_SHIFT != FINISHED && left;
}
