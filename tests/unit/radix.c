/* The sort buffer's radix sort against qsort, on keys with few, many and shared bytes. */
#include "check.h"
#include "sort/sort_buffer.h"

struct item {
    struct text key;
    uint32_t number;
};

static int by_key_then_number(const void *left, const void *right)
{
    const struct item *a = left, *b = right;
    int order = memcmp(a->key.data, b->key.data, min_size(a->key.size, b->key.size));

    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* What the values of one key column are like. */
struct shape {
    size_t prefix, least, spread, alphabet;
};

static struct shape any_shape(void)
{
    static const size_t prefixes[] = {0, 0, 3, 17, 70}, spreads[] = {1, 1, 3, 20},
                        alphabets[] = {1, 2, 10, 255};

    return (struct shape){PICK(prefixes), below(9), PICK(spreads), PICK(alphabets)};
}

/* A 0 ends it, so that no key is a prefix of another. */
static void add_part(struct buffer *keys, struct shape shape)
{
    memset(buffer_extend(keys, shape.prefix), 'p', shape.prefix);
    for (size_t size = shape.least + below(shape.spread); size; size--)
        buffer_add_byte(keys, (char)(255 - below(shape.alphabet)));
    buffer_add_byte(keys, 0);
}

/* Each row's start is its number. */
static void fill(struct batch *batch, size_t count, struct shape first, struct shape second)
{
    batch_clear(batch);
    for (; batch->count < count; batch->count++) {
        uint32_t key = (uint32_t)batch->keys.size;
        add_part(&batch->keys, first);
        *BUFFER_PUSH(&batch->rows, struct row) =
            (struct row){(uint32_t)batch->count, 0, key, {(uint32_t)batch->keys.size - key}};
        add_part(&batch->keys, second);
    }
    *BUFFER_PUSH(&batch->rows, struct row) = (struct row){.key = (uint32_t)batch->keys.size};
}

static void check_order(const struct sort_buffer *sorted, const struct batch *batch)
{
    struct item *items = allocate(batch->count + 1, sizeof *items);

    for (uint32_t i = 0; i < batch->count; i++)
        items[i] = (struct item){row_key(batch, &batch_rows(batch)[i]), i};
    qsort(items, batch->count, sizeof *items, by_key_then_number);
    CHECK(sorted->count == batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t entry = BUFFER_ITEMS(&sorted->entries, uint64_t)[i];
        CHECK(entry_row(BUFFER_ITEMS(&sorted->pages, struct page), entry)->start ==
              items[i].number);
    }
    free(items);
}

int main(void)
{
    static const size_t most_rows[] = {3, 40, 300, 300, 3000, 20000};
    struct sort_buffer buffer = {0}; /* used again, since it learns from earlier sorts */
    struct batch batch = {0};

    for (size_t round = 0; round < 300; round++) {
        struct shape first = any_shape();
        fill(&batch, 1 + below(PICK(most_rows)), first, any_shape());
        for (size_t added = 0, count; added < batch.count; added += count) {
            count = min_size(1 + below(1000), batch.count - added);
            sort_buffer_add(&buffer, &batch, added, count);
        }
        if (below(3))
            sort_buffer_sort(&buffer);
        else
            sort_buffer_sort_from(&buffer, below(first.prefix + 1));
        check_order(&buffer, &batch);
        if (below(4))
            sort_buffer_clear(&buffer);
        else
            sort_buffer_free(&buffer), buffer = (struct sort_buffer){0};
    }
    sort_buffer_free(&buffer);
    batch_free(&batch);
    return 0;
}
