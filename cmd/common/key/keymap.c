#include "key/keymap.h"

#include "key/encode.h"

#include <stdlib.h>
#include <xxhash.h>

uint64_t keymap_hash_long(struct text key)
{
    return XXH3_64bits(key.data, key.size);
}

#define CACHED_SLOTS (64 * KIB / sizeof(uint64_t)) /* a map with no more needs no prefetching */

INLINE const uint64_t *first_slot(const struct keymap *map, uint64_t hash)
{
    return &map->slots[hash & (map->slot_count - 1)];
}

void keymap_prefetch(const struct keymap *map, const uint64_t *hashes, size_t count)
{
    const size_t *ends[KEYMAP_PREFETCH];

    assert(count <= KEYMAP_PREFETCH);
    if (map->slot_count <= CACHED_SLOTS || map->count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(first_slot(map, hashes[i]));
    for (size_t i = 0; i < count; i++) {
        /* Most keys are in their first slot or the next. A wrong guess costs only time. */
        uint64_t first = *first_slot(map, hashes[i]), next = *first_slot(map, hashes[i] + 1);
        size_t number = ((first ^ hashes[i]) <= KEYMAP_NUMBERS ? first : next) & KEYMAP_NUMBERS;
        ends[i] = BUFFER_ITEMS(&map->key_ends, size_t) + number - (number > 0);
        __builtin_prefetch(ends[i]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(map->keys.data + ends[i][0]);
        __builtin_prefetch(map->keys.data + ends[i][1]);
    }
}

/* Gives slots to the keys from first on. */
static void fill_slots(struct keymap *map, size_t first)
{
    uint64_t hashes[KEYMAP_PREFETCH];

    for (size_t count; (count = min_size(KEYMAP_PREFETCH, map->count - first)); first += count) {
        for (size_t i = 0; i < count; i++) {
            hashes[i] = keymap_hash(keymap_key(map, first + i));
            __builtin_prefetch(first_slot(map, hashes[i]), 1);
        }
        for (size_t i = 0; i < count; i++)
            *keymap_slot(map, keymap_key(map, first + i), hashes[i]) =
                (hashes[i] & ~KEYMAP_NUMBERS) | (first + i + 1);
    }
}

static void grow(struct keymap *map)
{
    struct buffer slots = {0};

    free(map->slots);
    map->slot_count = max_size(2 * map->slot_count, 64);
    /* Not calloc, whose pages would fault once when they are read and again when written. */
    const size_t size = map->slot_count * sizeof *map->slots;
    map->slots = memset(buffer_extend(&slots, size), 0, size);
    fill_slots(map, 0);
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
    fill_slots(map, map->count++);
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
