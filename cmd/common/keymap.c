#include "common/keymap.h"

#include "key/encode.h"

#include <stdlib.h>
#include <xxhash.h>

#define NUMBER_MASK ((UINT64_C(1) << 40) - 1)

/* The slot that holds the key, or the free one where it would go. */
static uint64_t *find_slot(const struct keymap *map, struct text key, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (*slot == 0)
            return slot;
        if ((*slot ^ hash) > NUMBER_MASK)
            continue;
        struct text other = keymap_key(map, (*slot & NUMBER_MASK) - 1);
        if (other.size == key.size && common_prefix(other.data, key.data, key.size) == key.size)
            return slot;
    }
}

static void grow(struct keymap *map)
{
    free(map->slots);
    map->slot_count = max_size(2 * map->slot_count, 64);
    map->slots = allocate(map->slot_count, sizeof *map->slots);
    if (map->count == 0)
        *BUFFER_PUSH(&map->key_ends, size_t) = 0;
    for (size_t number = 0; number < map->count; number++) {
        struct text key = keymap_key(map, number);
        uint64_t hash = XXH3_64bits(key.data, key.size);
        *find_slot(map, key, hash) = (hash & ~NUMBER_MASK) | (number + 1);
    }
}

size_t keymap_find(const struct keymap *map, struct text key)
{
    return map->count ? (*find_slot(map, key, XXH3_64bits(key.data, key.size)) & NUMBER_MASK) - 1
                      : NO_SUCH_KEY;
}

size_t keymap_add(struct keymap *map, struct text key)
{
    /* Small tables are kept sparse, since each collision is a mispredicted branch. */
    if (map->count * (map->slot_count < 65536 ? 8 : 2) >= map->slot_count)
        grow(map);
    uint64_t hash = XXH3_64bits(key.data, key.size), *slot = find_slot(map, key, hash);
    if (*slot == 0) {
        buffer_add(&map->keys, key);
        *BUFFER_PUSH(&map->key_ends, size_t) = map->keys.size;
        memset(buffer_extend(&map->values, map->value_size), 0, map->value_size);
        *slot = (hash & ~NUMBER_MASK) | ++map->count;
    }
    return (*slot & NUMBER_MASK) - 1;
}

static _Thread_local const struct keymap *sorting; /* qsort has no context */

static int by_key(const void *a, const void *b)
{
    return key_compare(keymap_key(sorting, *(const size_t *)a),
                       keymap_key(sorting, *(const size_t *)b));
}

void keymap_sort(const struct keymap *map, size_t *numbers, size_t count)
{
    sorting = map;
    if (count)
        qsort(numbers, count, sizeof *numbers, by_key);
    sorting = NULL;
}

size_t keymap_memory(const struct keymap *map)
{
    return (map->keys.size + map->key_ends.size + map->values.size) * 2 +
           2 * map->slot_count * sizeof *map->slots;
}

void keymap_free(struct keymap *map)
{
    buffer_free(&map->keys);
    buffer_free(&map->key_ends);
    buffer_free(&map->values);
    free(map->slots);
    *map = (struct keymap){.value_size = map->value_size};
}
