#include "key/keymap.h"

#include "key/encode.h"

#include <stdlib.h>
#include <xxhash.h>

uint64_t keymap_hash_long(struct text key)
{
    return XXH3_64bits(key.data, key.size);
}

static void fill_slot(struct keymap *map, size_t number)
{
    struct text key = keymap_key(map, number);
    uint64_t hash = keymap_hash(key);

    *keymap_slot(map, key, hash) = (hash & ~KEYMAP_NUMBERS) | (number + 1);
}

static void grow(struct keymap *map)
{
    free(map->slots);
    map->slot_count = max_size(2 * map->slot_count, 64);
    map->slots = allocate(map->slot_count, sizeof *map->slots);
    for (size_t number = 0; number < map->count; number++)
        fill_slot(map, number);
}

size_t keymap_insert(struct keymap *map, struct text key)
{
    assert(keymap_find(map, key) == NO_SUCH_KEY);
    /* Small tables are kept sparse, since each collision is a mispredicted branch. */
    if (map->count * (map->slot_count < 65536 ? 8 : 2) >= map->slot_count)
        grow(map);
    if (map->count == 0)
        *BUFFER_PUSH(&map->key_ends, size_t) = 0;
    buffer_add(&map->keys, key);
    *BUFFER_PUSH(&map->key_ends, size_t) = map->keys.size;
    memset(buffer_extend(&map->values, map->value_size), 0, map->value_size);
    fill_slot(map, map->count++);
    return map->count - 1;
}

static int by_key(const void *a, const void *b, void *map)
{
    return key_compare(keymap_key(map, *(const size_t *)a), keymap_key(map, *(const size_t *)b));
}

void keymap_sort(const struct keymap *map, size_t *numbers, size_t count)
{
    if (count)
        qsort_r(numbers, count, sizeof *numbers, by_key, (void *)map);
}

size_t keymap_memory(const struct keymap *map)
{
    return (map->keys.size + map->key_ends.size + map->values.size) * 2 +
           2 * map->slot_count * sizeof *map->slots;
}

void keymap_clear(struct keymap *map)
{
    if (map->count)
        memset(map->slots, 0, map->slot_count * sizeof *map->slots);
    map->count = map->keys.size = map->key_ends.size = map->values.size = 0;
}

void keymap_free(struct keymap *map)
{
    buffer_free(&map->keys);
    buffer_free(&map->key_ends);
    buffer_free(&map->values);
    free(map->slots);
    *map = (struct keymap){.value_size = map->value_size};
}
