#include "csvmjoin/spellings.h"

/* A right record with some spelling. The spelling's bytes follow this, and then the field's. */
struct example {
    uint64_t line;
    uint32_t spelling_size, field_size;
};

struct spellings spellings_new(void)
{
    return (struct spellings){{sizeof(size_t)}, {sizeof(size_t)}};
}

void spellings_free(struct spellings *spellings)
{
    keymap_free(&spellings->values);
    keymap_free(&spellings->others);
    buffer_free(&spellings->examples);
}

size_t spellings_memory(const struct spellings *spellings)
{
    return keymap_memory(&spellings->values) + keymap_memory(&spellings->others) +
           spellings->examples.size;
}

/* Returns where the example's spelling is, or NULL if the map does not have the value. */
static const char *find_example(const struct spellings *spellings, const struct keymap *map,
                                struct text value, struct example *example)
{
    size_t number = keymap_find(map, value);

    if (number == NO_SUCH_KEY)
        return NULL;
    const char *at = spellings->examples.data + *(const size_t *)keymap_value(map, number);
    memcpy(example, at, sizeof *example);
    return at + sizeof *example;
}

static void add_example(struct spellings *spellings, struct keymap *map, struct text value,
                        struct text spelling, struct walk_side *right, size_t column)
{
    const struct cursor *cursor = right->cursor;
    struct fields fields = side_fields(right);
    struct text field = field_value(&fields, column);
    struct example example = {line_counter_at(&spellings->lines, cursor->batch, cursor->row),
                              (uint32_t)spelling.size, (uint32_t)field.size};
    size_t number = keymap_insert(map, value);

    *(size_t *)keymap_value(map, number) = spellings->examples.size;
    buffer_add(&spellings->examples, (struct text){(const char *)&example, sizeof example});
    buffer_add(&spellings->examples, spelling);
    buffer_add(&spellings->examples, field);
}

void spellings_add(struct spellings *spellings, struct walk_side *right)
{
    const struct key_spec *keys = &right->table->layout.keys;
    struct text key = cursor_key(right->cursor);
    struct key_span span = {0};

    for (const struct key_part *part = keys->parts; part < keys->parts + keys->count; part++) {
        span = key_span_at(part, key, span.end);
        if (span.value_end == span.end)
            continue;
        struct text value = {key.data, span.value_end},
                    spelling = {key.data + span.value_end, span.end - span.value_end};
        struct example known;
        const char *first = find_example(spellings, &spellings->values, value, &known);
        if (!first)
            add_example(spellings, &spellings->values, value, spelling, right, part->column);
        else if (!text_equal(spelling, (struct text){first, known.spelling_size}) &&
                 keymap_find(&spellings->others, value) == NO_SUCH_KEY)
            add_example(spellings, &spellings->others, value, spelling, right, part->column);
    }
}

void spellings_check(const struct spellings *spellings, struct walk *walk)
{
    const struct key_spec *keys = &walk->left.table->layout.keys;
    struct text key = cursor_key(walk->left.cursor);
    struct key_span span = {0};

    for (const struct key_part *part = keys->parts; part < keys->parts + keys->count; part++) {
        span = key_span_at(part, key, span.end);
        if (span.value_end == span.end)
            continue;
        struct text value = {key.data, span.value_end},
                    spelling = {key.data + span.value_end, span.end - span.value_end};
        struct example example;
        const char *other = find_example(spellings, &spellings->values, value, &example);
        if (!other)
            return;
        if (text_equal(spelling, (struct text){other, example.spelling_size}))
            other = find_example(spellings, &spellings->others, value, &example);
        if (other)
            walk_refuse_spelling(
                &walk->left, part->column,
                excerpt_of((struct text){other + example.spelling_size, example.field_size}),
                (struct place){walk->right.name, example.line});
    }
}
