/* From a field to its key: bytes that memcmp orders as the column's flags ask. */
#ifndef KEY_ENCODE_H
#define KEY_ENCODE_H

#include "key/encode_fast.h"
#include "key/spec.h"

#include <assert.h>

/* A field's key takes at most KEY_GROWTH times its size plus KEY_OVERHEAD. */
enum { KEY_GROWTH = 6, KEY_OVERHEAD = 48 };

/* One thread's state. Set rules; the rest starts as zeros. */
struct key_encoder {
    const struct value_rules *rules;
    struct buffer folded, aside; /* scratch space, for a folded value and for a long key */
    enum fault fault;            /* why NULL was returned */
    unsigned clues;              /* added to by each value */
};

/* The encode functions of the key types; struct key_type_row describes them. */
char *key_encode_auto(struct key_encoder *encoder, char *out, struct text value, uint64_t flip);
char *key_encode_text(struct key_encoder *encoder, char *out, struct text value, uint64_t flip);
char *key_encode_number(struct key_encoder *encoder, char *out, struct text value, uint64_t flip);
char *key_encode_time(struct key_encoder *encoder, char *out, struct text value, uint64_t flip);

/* key_encode without the fast path. */
char *key_encode_any(struct key_encoder *encoder, char *out, const struct key_part *part,
                     struct text value);

/* Writes the key of a padded, unquoted value and returns its end, or NULL after a fault. */
INLINE char *key_encode(struct key_encoder *encoder, char *out, const struct key_part *part,
                        struct text value)
{
    enum key_fast_path path = key_fast_path_of(part, encoder->rules);
    char *end = path == FAST_NONE
                    ? NULL
                    : key_encode_fast(encoder->rules, out, path, -(uint64_t)part->descending, value,
                                      &encoder->clues);
    return end ? end : key_encode_any(encoder, out, part, value);
}

/* key_encode onto the end of a buffer. False after a fault. */
bool key_append(struct key_encoder *encoder, struct buffer *key, const struct key_part *part,
                struct text value);
void key_encoder_free(struct key_encoder *encoder);

/* The order of two padded keys, given that they share their first from bytes. */
INLINE int key_compare_from(struct text a, struct text b, size_t from)
{
    size_t size = min_size(a.size, b.size);
    assert(from <= size);
    size_t same = from + common_prefix(a.data + from, b.data + from, size - from);

    return same == size ? 0 : (unsigned char)a.data[same] - (unsigned char)b.data[same];
}

INLINE int key_compare(struct text a, struct text b)
{
    return key_compare_from(a, b, 0);
}

#endif
