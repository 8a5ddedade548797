#include "key/fold.h"

#include <assert.h>
#include <stdatomic.h>
#include <utf8proc.h>

_Static_assert(UTF8PROC_VERSION_MAJOR * 100 + UTF8PROC_VERSION_MINOR >= 207,
               "folding needs Unicode 14, which came with utf8proc 2.7");

/*
 * Whether Unicode 14.0 may fold a character. These ranges hold all that it does fold, and none that
 * it leaves unassigned. Unicode never changes the folding or the decomposition of an assigned
 * character, so any later utf8proc gives the same answers within them.
 */
static bool may_fold(utf8proc_int32_t point)
{
    static const utf8proc_int32_t ranges[][2] = {
        {0x00b5, 0x0376},   {0x037f, 0x037f},   {0x0386, 0x038a},   {0x038c, 0x038c},
        {0x038e, 0x03a1},   {0x03a3, 0x052e},   {0x0531, 0x0556},   {0x0587, 0x0587},
        {0x10a0, 0x10c5},   {0x10c7, 0x10c7},   {0x10cd, 0x10cd},   {0x13f8, 0x13fd},
        {0x1c80, 0x1c88},   {0x1c90, 0x1cba},   {0x1cbd, 0x1cbf},   {0x1e00, 0x1f15},
        {0x1f18, 0x1f1d},   {0x1f20, 0x1f45},   {0x1f48, 0x1f4d},   {0x1f50, 0x1f57},
        {0x1f59, 0x1f59},   {0x1f5b, 0x1f5b},   {0x1f5d, 0x1f5d},   {0x1f5f, 0x1f7d},
        {0x1f80, 0x1fb4},   {0x1fb6, 0x1fc4},   {0x1fc6, 0x1fd3},   {0x1fd6, 0x1fdb},
        {0x1fe0, 0x1fec},   {0x1ff2, 0x1ff4},   {0x1ff6, 0x1ffc},   {0x2126, 0x2183},
        {0x24b6, 0x24cf},   {0x2c00, 0x2cf2},   {0xa640, 0xa69a},   {0xa722, 0xa7c9},
        {0xa7d0, 0xa7d0},   {0xa7d6, 0xa7d8},   {0xa7f5, 0xa7f5},   {0xab70, 0xabbf},
        {0xfb00, 0xfb06},   {0xfb13, 0xfb17},   {0xff21, 0xff3a},   {0x10400, 0x10427},
        {0x104b0, 0x104d3}, {0x10570, 0x1057a}, {0x1057c, 0x1058a}, {0x1058c, 0x10592},
        {0x10594, 0x10595}, {0x10c80, 0x10cb2}, {0x118a0, 0x118bf}, {0x16e40, 0x16e5f},
        {0x1e900, 0x1e921}};

    for (size_t i = 0; i < COUNT_OF(ranges) && point >= ranges[i][0]; i++)
        if (point <= ranges[i][1])
            return true;
    return false;
}

/* For the small letters that Unicode does not take apart, such as o with a stroke; else NULL. */
static const char *plain_spelling(utf8proc_int32_t point)
{
    static const struct {
        utf8proc_int32_t point;
        const char *plain;
    } letters[] = {{0xe6, "ae"}, {0xf0, "d"},   {0xf8, "o"},  {0xfe, "th"},
                   {0x111, "d"}, {0x127, "h"},  {0x131, "i"}, {0x140, "l"},
                   {0x142, "l"}, {0x153, "oe"}, {0x167, "t"}};

    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (point == letters[i].point)
            return letters[i].plain;
    return NULL;
}

static char *put_point(char *out, utf8proc_int32_t point)
{
    return out + utf8proc_encode_char(point, (utf8proc_uint8_t *)out);
}

/* Only Latin, Greek and Cyrillic letters lose their marks: in other scripts those are often vowels.
 */
static char *put_unaccented(char *out, utf8proc_int32_t point)
{
    utf8proc_int32_t parts[4] = {point};

    if (point >= 0x300 && point < 0x370) /* an accent on its own */
        return out;
    if ((point < 0x530 || (point >= 0x1e00 && point < 0x2000)) && may_fold(point) &&
        utf8proc_category(point) == UTF8PROC_CATEGORY_LL)
        utf8proc_decompose_char(point, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL);
    const char *plain = plain_spelling(parts[0]);
    return plain ? stpcpy(out, plain) : put_point(out, parts[0]);
}

/* Folds the character that text begins with, and moves past it. */
static char *fold_character(char *out, struct text *text, bool accents)
{
    utf8proc_int32_t point, folded[4];
    utf8proc_ssize_t count = 1,
                     size = utf8proc_iterate((const utf8proc_uint8_t *)text->data,
                                             (utf8proc_ssize_t)min_size(text->size, 4), &point);

    if (size < 1) {
        *out++ = text->data[0];
        *text = text_from(*text, 1);
        return out;
    }
    folded[0] = point;
    if (may_fold(point))
        count = utf8proc_decompose_char(point, folded, COUNT_OF(folded), UTF8PROC_CASEFOLD, NULL);
    for (utf8proc_ssize_t i = 0; i < count; i++)
        out = accents ? put_unaccented(out, folded[i]) : put_point(out, folded[i]);
    *text = text_from(*text, (size_t)size);
    return out;
}

/*
 * utf8proc is slow, so its answers for characters of two and three bytes are cached: up to seven
 * folded bytes, then their count. The index is the character's payload bits. Threads share the
 * cache with no lock, since a slot is one atomic word and can only ever get one value.
 */
static _Atomic uint64_t answers[2][(1 << 11) + (1 << 16)]; /* with accents, and without */

/* fold_character, through the cache. */
INLINE char *fold_cached(char *out, struct text *text, bool accents)
{
    const unsigned char *c = (const unsigned char *)text->data;
    size_t size = c[0] >> 5 == 6 ? 2 : 3, slot = (c[0] & 0x1fU) << 6 | (c[1] & 0x3fU);

    if (size > text->size || c[1] >> 6 != 2 || (size == 3 && (c[0] >> 4 != 14 || c[2] >> 6 != 2)))
        return fold_character(out, text, accents);
    slot = size == 2 ? slot : (1 << 11) + (slot << 6 | (c[2] & 0x3fU));
    uint64_t answer = atomic_load_explicit(&answers[accents][slot], memory_order_relaxed);
    if (answer) {
        store_word(out, big_endian(answer));
        *text = text_from(*text, size);
        return out + (answer & 0xff);
    }
    char *end = fold_character(out, text, accents);
    size_t folded = (size_t)(end - out);
    if (text->data == (const char *)c + size && folded < 8)
        atomic_store_explicit(&answers[accents][slot],
                              (big_endian(load_word(out)) & ~(UINT64_MAX >> 8 * folded)) | folded,
                              memory_order_relaxed);
    return end;
}

INLINE struct text fold(struct buffer *scratch, struct text text, bool accents)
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
            out = fold_cached(out, &text, accents);
    }
    buffer_end_at(scratch, out);
    return buffer_text(scratch);
}

struct text fold_case(struct buffer *scratch, struct text text)
{
    return fold(scratch, text, false);
}

struct text fold_accents(struct buffer *scratch, struct text text)
{
    return fold(scratch, text, true);
}
