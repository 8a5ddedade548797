/* A hash table that numbers distinct keys from 0, and keeps a value of a fixed size for each. */
#ifndef COMMON_KEYMAP_H
#define COMMON_KEYMAP_H

#include "csv/buffer.h"

/* Set value_size; the rest starts as zeros. Values start as zeros, and move as the map grows. */
struct keymap {
    size_t value_size;
    size_t count;
    struct buffer keys, key_ends, values;
    uint64_t *slots; /* some bits of the hash above the key's number plus 1 */
    size_t slot_count;
};

#define NO_SUCH_KEY SIZE_MAX

/* Both take padded keys. keymap_add gives a new key the number that count had. */
size_t keymap_find(const struct keymap *map, struct text key);
size_t keymap_add(struct keymap *map, struct text key);

/* Puts numbers in the order of their encoded keys. */
void keymap_sort(const struct keymap *map, size_t *numbers, size_t count);

/* With room for the table to grow once more. */
size_t keymap_memory(const struct keymap *map);

/* Leaves an empty map. */
void keymap_free(struct keymap *map);

INLINE struct text keymap_key(const struct keymap *map, size_t number)
{
    const size_t *ends = BUFFER_ITEMS(&map->key_ends, size_t);
    return (struct text){map->keys.data + ends[number], ends[number + 1] - ends[number]};
}

INLINE void *keymap_value(const struct keymap *map, size_t number)
{
    return map->values.data + number * map->value_size;
}

#endif
