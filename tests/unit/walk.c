/* The key walk against the encoder, which knows where each part and its spelling begin. */
#include "key/walk.h"
#include "encoding.h"

enum { MOST_PARTS = 4 };

static const struct value_rules rules = {
    .decimal = '.', .dates = DATES_DAY_FIRST, .missing = DEFAULT_MISSING};

/* A value is one of these, or two joined. */
static const char *const pieces[] = {"",
                                     "",
                                     "0",
                                     "-",
                                     "7",
                                     "007",
                                     ".50",
                                     "1,234",
                                     "e99",
                                     "e-99",
                                     "inf",
                                     " kg",
                                     "$5",
                                     "NA",
                                     "a",
                                     "File",
                                     "É",
                                     "\1",
                                     "\xff",
                                     "2024-01-31",
                                     "31/01/2024",
                                     "2024-01-31 12:00",
                                     "2024-01-31T12:00:00",
                                     "2024-01-31T12:00:00.123456789",
                                     "Z",
                                     "+05:30",
                                     "-0800",
                                     "+01",
                                     "12345678901234567890"};

static void choose_value(struct buffer *value)
{
    buffer_set(value, text_of(PICK(pieces)));
    if (below(2))
        buffer_add(value, text_of(PICK(pieces)));
    if (below(20) == 0) { /* around the length at which a run of digits gets a longer count */
        size_t count = 250 + below(10);
        memset(buffer_extend(value, count), (int)('0' + below(2)), count);
    }
}

/* The size of the part before its spelling: that of the same value under the flag t, which has
 * none. */
static size_t size_of_value(struct key_part part, struct text value, struct text encoded)
{
    struct buffer key = {0};

    if ((unsigned char)encoded.data[0] >= HEAD_TEXT)
        return encoded.size;
    part.type = KEY_TIME;
    if (value.size > 3 && !memcmp(value.data + value.size - 3, " kg", 3))
        value.size -= 3;
    size_t size = add_checked_key(&key, &rules, &part, value) ? 0 : key.size;
    CHECK(!size || (size < encoded.size && !memcmp(key.data, encoded.data, size)));
    buffer_free(&key);
    return size;
}

struct encoded {
    struct key_part parts[MOST_PARTS];
    size_t spellings[MOST_PARTS], ends[MOST_PARTS];
    struct buffer key, value;
    bool has_empty;
};

/* False if the chosen value does not suit the chosen flags. */
static bool add_part(struct encoded *encoded, size_t index)
{
    struct key_part *part = &encoded->parts[index];
    size_t start = encoded->key.size;

    *part = below(2) ? PICK(every_flag) : (struct key_part){0};
    part->descending = below(2);
    choose_value(&encoded->value);
    struct text value = subjects[0] = buffer_text(&encoded->value);
    if (add_checked_key(&encoded->key, &rules, part, value))
        return false;
    struct text bytes = text_from(buffer_text(&encoded->key), start);
    size_t size = part->type == KEY_AUTO ? size_of_value(*part, value, bytes) : bytes.size;
    if (size == 0) {
        encoded->key.size = start;
        return false;
    }
    encoded->spellings[index] = start + size;
    encoded->ends[index] = encoded->key.size;
    encoded->has_empty |= (unsigned char)bytes.data[0] == HEAD_EMPTY;
    return true;
}

static void check_walk(const struct encoded *encoded, const struct key_spec *spec)
{
    struct text key = buffer_text(&encoded->key);

    CHECK(key_has_empty_part(spec, key) == encoded->has_empty);
    for (size_t at = 0, index = 0; at < key.size; at++) {
        index += at == encoded->ends[index];
        const struct key_part *wanted =
            at >= encoded->spellings[index] ? &spec->parts[index] : NULL;
        CHECK(key_spelling_at(spec, key, at) == wanted);
        CHECK(!wanted || key_may_be_spelling_at(spec, key, at));
    }
}

int main(void)
{
    struct encoded encoded = {0};

    for (size_t round = 0; round < 20000; round++) {
        struct key_spec spec = {encoded.parts, 1 + below(MOST_PARTS), false};
        encoded.key.size = 0;
        encoded.has_empty = false;
        for (size_t index = 0; index < spec.count;)
            index += add_part(&encoded, index);
        check_walk(&encoded, &spec);
    }
    buffer_free(&encoded.key);
    buffer_free(&encoded.value);
    return 0;
}
