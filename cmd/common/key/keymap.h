/* A hash table that numbers distinct keys from 0, and keeps a value of a fixed size for each. */
#ifndef KEY_KEYMAP_H
#define KEY_KEYMAP_H

#include "sys/bytes.h"

#include <assert.h>

/* Set value_size; the rest starts as zeros. Values start as zeros, and move as the map grows. */
struct keymap {
    size_t value_size;
    size_t count;
    struct buffer keys, key_ends, values;
    uint64_t *slots; /* 0 if free; else the top bits of the hash, then the key's number plus 1 */
    size_t slot_count;
};

#define NO_SUCH_KEY SIZE_MAX

#define KEYMAP_NUMBERS ((UINT64_C(1) << 40) - 1) /* the bits of a slot that hold the number */

/* The slow paths of the inline functions below. keymap_insert takes only a new key. */
uint64_t keymap_hash_long(struct text key);
size_t keymap_insert(struct keymap *map, struct text key);

/*
 * Brings into the cache what looking up so many hashes will read. A look-up in a large map waits
 * for memory three times, and this lets the waits of many overlap.
 */
enum { KEYMAP_PREFETCH = 64 }; /* the most at once */
void keymap_prefetch(const struct keymap *map, const uint64_t *hashes, size_t count);

/* Sorts key numbers by their keys, none of which may be a prefix of another. */
void keymap_sort(const struct keymap *map, size_t *numbers, size_t count);

/* The bytes that it takes, with room to grow once more. */
size_t keymap_memory(const struct keymap *map);

/* Both leave an empty map; keymap_clear keeps its memory. */
void keymap_clear(struct keymap *map);
void keymap_free(struct keymap *map);

INLINE struct text keymap_key(const struct keymap *map, size_t number)
{
    assert(number < map->count);
    const size_t *ends = BUFFER_ITEMS(&map->key_ends, size_t);
    return (struct text){map->keys.data + ends[number], ends[number + 1] - ends[number]};
}

INLINE void *keymap_value(const struct keymap *map, size_t number)
{
    return map->values.data + number * map->value_size;
}

/* Of the 16 bytes at an offset in a padded key, or as many as it has. */
INLINE uint64_t hash_sixteen(struct text key, size_t at, uint64_t seed)
{
    const char *valid = leading_ones(key.size) + at, *bytes = key.data + at;
    __extension__ unsigned __int128 product = (load_word(bytes) & load_word(valid)) ^ seed;

    product *= (load_word(bytes + 8) & load_word(valid + 8)) ^ 0xbf58476d1ce4e5b9;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* A short key, as ids are, takes one or two multiplications. */
INLINE uint64_t keymap_hash(struct text key)
{
    if (key.size > 32)
        return keymap_hash_long(key);
    uint64_t hash = hash_sixteen(key, 0, 0x9e3779b97f4a7c15);
    return key.size > 16 ? hash_sixteen(key, 16, hash) : hash;
}

/* NO_SUCH_KEY for a free slot. */
INLINE size_t keymap_number(const uint64_t *slot)
{
    return (*slot & KEYMAP_NUMBERS) - 1;
}

/* The slot that holds the key, or the free one where it would go. */
INLINE uint64_t *keymap_slot(const struct keymap *map, struct text key, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (UNLIKELY(*slot == 0))
            return slot;
        if (LIKELY((*slot ^ hash) <= KEYMAP_NUMBERS &&
                   padded_equal(key, keymap_key(map, keymap_number(slot)))))
            return slot;
    }
}

INLINE size_t keymap_find_hashed(const struct keymap *map, struct text key, uint64_t hash)
{
    return map->count ? keymap_number(keymap_slot(map, key, hash)) : NO_SUCH_KEY;
}

/* The number of a padded key, or NO_SUCH_KEY. */
INLINE size_t keymap_find(const struct keymap *map, struct text key)
{
    return keymap_find_hashed(map, key, keymap_hash(key));
}

/* Finds a padded key, or adds it with the next number. */
INLINE size_t keymap_add(struct keymap *map, struct text key)
{
    size_t number = keymap_find(map, key);
    return LIKELY(number != NO_SUCH_KEY) ? number : keymap_insert(map, key);
}

#endif
