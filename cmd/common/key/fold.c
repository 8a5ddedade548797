#include "key/fold.h"

#include <assert.h>
#include <stdatomic.h>
#include <utf8proc.h>

/* Folds the character that text begins with, and moves past it. */
static char *fold_character(char *out, struct text *text)
{
    utf8proc_int32_t point, folded[4];
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text->data,
                                             (utf8proc_ssize_t)min_size(text->size, 4), &point);

    if (size < 1) {
        *out++ = text->data[0];
        *text = text_from(*text, 1);
        return out;
    }
    utf8proc_ssize_t count = utf8proc_decompose_char(point, folded, 4, UTF8PROC_CASEFOLD, NULL);
    for (utf8proc_ssize_t i = 0; i < count; i++)
        out += utf8proc_encode_char(folded[i], (utf8proc_uint8_t *)out);
    *text = text_from(*text, (size_t)size);
    return out;
}

/*
 * utf8proc is slow, so its answers for characters of two and three bytes are cached: up to seven
 * folded bytes, then their count. The index is the character's payload bits. Threads share the
 * cache with no lock, since a slot is one atomic word and can only ever get one value.
 */
static _Atomic uint64_t answers[(1 << 11) + (1 << 16)];

/* fold_character, through the cache. */
INLINE char *fold_cached(char *out, struct text *text)
{
    const unsigned char *c = (const unsigned char *)text->data;
    size_t size = c[0] >> 5 == 6 ? 2 : 3, slot = (c[0] & 0x1fU) << 6 | (c[1] & 0x3fU);

    if (size > text->size || c[1] >> 6 != 2 || (size == 3 && (c[0] >> 4 != 14 || c[2] >> 6 != 2)))
        return fold_character(out, text);
    slot = size == 2 ? slot : (1 << 11) + (slot << 6 | (c[2] & 0x3fU));
    uint64_t answer = atomic_load_explicit(&answers[slot], memory_order_relaxed);
    if (answer) {
        store_word(out, big_endian(answer));
        *text = text_from(*text, size);
        return out + (answer & 0xff);
    }
    char *end = fold_character(out, text);
    size_t folded = (size_t)(end - out);
    if (text->data == (const char *)c + size && folded < 8)
        atomic_store_explicit(&answers[slot],
                              (big_endian(load_word(out)) & ~(UINT64_MAX >> 8 * folded)) | folded,
                              memory_order_relaxed);
    return end;
}

struct text fold_case(struct buffer *scratch, struct text text)
{
    assert(!scratch->data || text.data != scratch->data);
    scratch->size = 0;
    char *out = buffer_room(scratch, FOLD_GROWTH * text.size);

    while (text.size) {
        /* ASCII is folded 16 bytes at a time, in a loop that the compiler vectorises. */
        char sixteen[16] = {0};
        memcpy(sixteen, text.data, sizeof sixteen);
        size_t ascii = min_size(lowest_bit(~bytes_between(sixteen, 0, 0x7f)), text.size);
        for (size_t i = 0; i < sizeof sixteen; i++)
            sixteen[i] = (char)(sixteen[i] | ((unsigned char)(sixteen[i] - 'A') < 26 ? 0x20 : 0));
        memcpy(out, sixteen, sizeof sixteen);
        out += ascii;
        text = text_from(text, ascii);
        while (text.size && (unsigned char)text.data[0] >= 0x80)
            out = fold_cached(out, &text);
    }
    buffer_end_at(scratch, out);
    return buffer_text(scratch);
}
