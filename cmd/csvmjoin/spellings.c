#include "csvmjoin/spellings.h"

/* A right record with some spelling. The spelling's bytes follow this, and then the field's. */
struct example {
    uint64_t line;
    uint32_t spelling_size, field_size;
};

/* Steps through the parts of a key that have a spelling. */
struct spelled_part {
    const struct key_spec *keys;
    struct text key;
    size_t parts_done, bytes_done;
    size_t column;
    struct text value; /* the key up to the end of this part's value */
    struct text spelling;
};

static struct spelled_part before_first_part(const struct walk_side *side)
{
    return (struct spelled_part){&side->table->layout.keys, cursor_key(side->cursor)};
}

INLINE bool next_spelled_part(struct spelled_part *at)
{
    while (at->parts_done < at->keys->count) {
        const struct key_part *part = &at->keys->parts[at->parts_done++];
        struct key_span span = key_span_at(part, at->key, at->bytes_done);
        at->bytes_done = span.end;
        at->column = part->column;
        at->value = (struct text){at->key.data, span.value_end};
        at->spelling = (struct text){at->key.data + span.value_end, span.end - span.value_end};
        if (at->spelling.size)
            return true;
    }
    return false;
}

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

static void add_example(struct spellings *spellings, struct keymap *map,
                        const struct spelled_part *part, struct walk_side *right)
{
    const struct cursor *cursor = right->cursor;
    struct fields fields = side_fields(right);
    struct text field = field_value(&fields, part->column);
    struct example example = {line_counter_at(&spellings->lines, cursor->batch, cursor->row),
                              (uint32_t)part->spelling.size, (uint32_t)field.size};
    size_t number = keymap_insert(map, part->value);

    *(size_t *)keymap_value(map, number) = spellings->examples.size;
    buffer_add(&spellings->examples, (struct text){(const char *)&example, sizeof example});
    buffer_add(&spellings->examples, part->spelling);
    buffer_add(&spellings->examples, field);
}

void spellings_add(struct spellings *spellings, struct walk_side *right)
{
    for (struct spelled_part part = before_first_part(right); next_spelled_part(&part);) {
        struct example known;
        const char *first = find_example(spellings, &spellings->values, part.value, &known);
        if (!first)
            add_example(spellings, &spellings->values, &part, right);
        else if (!text_equal(part.spelling, (struct text){first, known.spelling_size}) &&
                 keymap_find(&spellings->others, part.value) == NO_SUCH_KEY)
            add_example(spellings, &spellings->others, &part, right);
    }
}

void spellings_check(const struct spellings *spellings, struct walk *walk)
{
    for (struct spelled_part part = before_first_part(&walk->left); next_spelled_part(&part);) {
        struct example example;
        const char *other = find_example(spellings, &spellings->values, part.value, &example);
        if (!other)
            return;
        if (text_equal(part.spelling, (struct text){other, example.spelling_size}))
            other = find_example(spellings, &spellings->others, part.value, &example);
        if (other)
            walk_refuse_spelling(
                &walk->left, part.column,
                excerpt_of((struct text){other + example.spelling_size, example.field_size}),
                (struct place){walk->right.name, example.line});
    }
}
