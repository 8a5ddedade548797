#include "calc/text_set.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    PARTS = 32,            /* into which a list that is too long is divided */
    WORTH_EMPTYING = 1024, /* entries of sets that have ended */
};

struct text_set {
    struct text_sets *sets;
    struct spool list;
    uint64_t listed;
    uint64_t number, generation; /* as they were at its first member */
    bool has_members, may_repeat;
};

#define LONGEST_QUEUE (8 * KIB)

struct waiting_text {
    struct text_set *set;
    size_t start, size; /* of its entry, in the queue */
};

static void forget_seen(struct text_sets *sets)
{
    /* A table that one large set has left would be slow to empty after each small one. */
    if (sets->seen.slot_count > 64 * sets->seen.count)
        keymap_free(&sets->seen);
    else
        keymap_clear(&sets->seen);
    sets->generation++;
}

static bool is_full(const struct text_sets *sets)
{
    return keymap_memory(&sets->seen) > sets->budget && sets->seen.count > 1;
}

struct text_set *text_set_new(struct text_sets *sets)
{
    struct text_set *set = allocate(1, sizeof *set);

    *set = (struct text_set){sets, {sets->spill}};
    return set;
}

static void begin(struct text_set *set)
{
    struct text_sets *sets = set->sets;

    if (sets->in_use++ == 0 && sets->seen.count >= WORTH_EMPTYING)
        forget_seen(sets);
    set->number = sets->begun++;
    set->generation = sets->generation;
    set->has_members = true;
}

static void add_member(struct text_set *set, struct text entry)
{
    struct text_sets *sets = set->sets;

    keymap_insert(&sets->seen, entry);
    spool_add_text(&set->list, (struct text){entry.data, entry.size - sizeof set->number});
    set->listed++;
    set->may_repeat |= set->generation != sets->generation;
    if (is_full(sets))
        forget_seen(sets);
}

static void empty_queue(struct text_sets *sets)
{
    const struct waiting_text *waiting = BUFFER_ITEMS(&sets->waiting, struct waiting_text);
    const size_t count = BUFFER_COUNT(&sets->waiting, struct waiting_text);
    const char *queue = sets->queue.data;
    uint64_t hashes[KEYMAP_PREFETCH];

    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        hashes[i] = keymap_hash((struct text){queue + waiting[i].start, waiting[i].size});
    keymap_prefetch(&sets->seen, hashes, count);
    for (size_t i = 0; i < count; i++) {
        struct text entry = {queue + waiting[i].start, waiting[i].size};
        if (keymap_find_hashed(&sets->seen, entry, hashes[i]) == NO_SUCH_KEY)
            add_member(waiting[i].set, entry);
    }
    sets->queue.size = sets->waiting.size = 0;
}

void text_set_add(struct text_set *set, struct text text)
{
    struct text_sets *sets = set->sets;
    const size_t size = text.size + sizeof set->number;

    if (!set->has_members)
        begin(set);
    *BUFFER_PUSH(&sets->waiting, struct waiting_text) =
        (struct waiting_text){set, sets->queue.size, size};
    char *entry = buffer_extend(&sets->queue, size);
    copy_padded(entry, text);
    memcpy(entry + text.size, &set->number, sizeof set->number);
    if (BUFFER_COUNT(&sets->waiting, struct waiting_text) == KEYMAP_PREFETCH ||
        sets->queue.size >= LONGEST_QUEUE)
        empty_queue(sets);
}

void text_sets_hand_over(struct text_sets *sets)
{
    empty_queue(sets);
    keymap_free(&sets->seen);
    sets->generation++;
}

void text_set_add_all(struct text_set *set, const struct text_set *other)
{
    struct spool_reader reader = {&other->list};
    struct text text;

    if (other->sets->waiting.size) /* so it is this thread's */
        empty_queue(other->sets);
    while (spool_read_text(&reader, &text))
        text_set_add(set, text);
    buffer_free(&reader.window);
}

/* Counts the different texts of a list in the table. False if they do not fit. */
static bool count_in_memory(struct text_sets *sets, const struct spool *list, uint64_t *count)
{
    struct text text;

    forget_seen(sets);
    for (spool_rewind(&sets->reader, list);
         !is_full(sets) && spool_read_text(&sets->reader, &text);)
        keymap_add(&sets->seen, text);
    *count = sets->seen.count;
    forget_seen(sets);
    return sets->reader.offset == spool_size(list);
}

/* Each depth has its own hash function, so that texts which met in one part are divided again. */
static uint64_t count_different(struct text_sets *sets, const struct spool *list, uint64_t depth)
{
    struct spool parts[PARTS];
    struct text text;
    uint64_t count;

    if (count_in_memory(sets, list, &count))
        return count;
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = (struct spool){sets->spill};
    for (spool_rewind(&sets->reader, list); spool_read_text(&sets->reader, &text);) {
        buffer_set(&sets->entry, text); /* adding to a part may free the list's memory */
        spool_add_text(&parts[XXH3_64bits_withSeed(text.data, text.size, depth) % PARTS],
                       buffer_text(&sets->entry));
    }
    count = 0;
    for (size_t i = 0; i < PARTS; i++) {
        count += count_different(sets, &parts[i], depth + 1);
        spool_free(&parts[i]);
    }
    return count;
}

uint64_t text_set_count(const struct text_set *set)
{
    empty_queue(set->sets);
    return set->may_repeat ? count_different(set->sets, &set->list, 1) : set->listed;
}

void text_set_clear(struct text_set *set)
{
    empty_queue(set->sets);
    set->sets->in_use -= set->has_members;
    set->listed = 0;
    set->has_members = set->may_repeat = false;
    spool_clear(&set->list);
}

void text_set_free(struct text_set *set)
{
    text_set_clear(set);
    spool_free(&set->list);
    free(set);
}

void text_sets_free(struct text_sets *sets)
{
    assert(sets->in_use == 0);
    keymap_free(&sets->seen);
    buffer_free(&sets->entry);
    buffer_free(&sets->queue);
    buffer_free(&sets->waiting);
    buffer_free(&sets->reader.window);
}
