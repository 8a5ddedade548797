#include "csvsplit/by_value.h"

#include "csvsplit/scatter.h"
#include "value/timestamp.h"

#include <utf8proc.h>
#include <xxhash.h>

enum { LONGEST_NAME = 120, HASH_DIGITS = 32 };

/* The size of the letter, digit or accent beyond ASCII that the text begins with, or 0. */
static size_t wide_letter_size(struct text text)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);

    if (size < 2)
        return 0;
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND ? (size_t)size : 0;
}

static void percent_encode(struct buffer *out, struct text value)
{
    if (value.size == 0)
        buffer_format(out, "%%empty");
    for (size_t at = 0; at < min_size(value.size, LONGEST_NAME + 1);) {
        char c = value.data[at];
        bool plain = is_letter(c) || is_digit(c) || c == '_' || (at && (c == '.' || c == '-'));
        size_t kept = plain ? 1 : wide_letter_size(text_from(value, at));
        if (kept)
            buffer_add(out, (struct text){value.data + at, kept});
        else
            buffer_format(out, "%%%02X", (unsigned char)c);
        at += kept ? kept : 1;
    }
}

/* Cuts a name to at most size bytes, and not within a character. */
static void cut_name(struct buffer *name, size_t size)
{
    while (size < name->size && ((unsigned char)name->data[size] & 0xc0) == 0x80)
        size--;
    name->size = min_size(name->size, size);
}

/* The one spelling of all the values that are the same key. False if some of it was lost. */
static bool add_canonical(struct buffer *out, const struct key_part *part,
                          const struct value_rules *rules, struct text value)
{
    struct decimal number;
    struct timestamp stamp;
    unsigned clues;

    out->size = 0;
    if (part->folded) {
        key_fold(part, out, value);
    } else if (!key_type_of(part)->computable) {
        buffer_add(out, value);
    } else if (value_is_missing(rules, value)) {
        return true;
    } else if (part->type == KEY_TIME && !timestamp_parse(&stamp, &clues, rules, value) &&
               stamp.kind != TIMESTAMP_NUMBER) {
        stamp.kind = stamp.kind == TIMESTAMP_CLOCK ? TIMESTAMP_CLOCK : TIMESTAMP_UTC;
        timestamp_print(out, stamp, NULL);
    } else if (!decimal_parse(&number, &clues, rules, value)) {
        wide whole;
        if (number.rounded || !decimal_at_scale(&number, TICK_SCALE, &whole) ||
            decimal_compare(&number, &(struct decimal){whole, TICK_SCALE, false}) != 0) {
            buffer_format(out, "number");
            return false;
        }
        decimal_print(out, &(struct decimal){whole, TICK_SCALE, false}, '.');
    }
    return true;
}

struct namer {
    const struct split *split;
    struct splitter splitter;
    struct buffer canonical;
};

/* A name that is too long or has lost part of a value ends in a hash of the key. */
static void name_by_value(void *context, struct text key, struct buffer *out)
{
    struct namer *namer = context;
    const struct split *split = namer->split;
    const struct layout *layout = &split->table.layout;
    struct fields fields = cursor_fields(&split->feed.cursor, &namer->splitter);
    size_t start = out->size;
    bool whole = true;

    for (size_t i = 0; i < layout->keys.count; i++) {
        const struct key_part *part = &layout->keys.parts[i];
        whole &= add_canonical(&namer->canonical, part, layout_rules(layout, part->column),
                               field_value(&fields, part->column));
        if (i)
            buffer_add_byte(out, ',');
        percent_encode(out, buffer_text(&namer->canonical));
    }
    if (!whole || out->size - start > LONGEST_NAME) {
        XXH128_hash_t hash = XXH3_128bits(key.data, key.size);
        cut_name(out, start + LONGEST_NAME - HASH_DIGITS - 1);
        buffer_format(out, "=%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    }
}

void split_by_value(struct split *split)
{
    struct namer namer = {split};
    struct scatter scatter = {split, name_by_value, &namer};

    ignore_direction(split);
    scatter_start(&scatter, false);
    while (cursor_next(&split->feed.cursor))
        scatter_record(&scatter, cursor_key(&split->feed.cursor));
    scatter_finish(&scatter);
    splitter_free(&namer.splitter);
    buffer_free(&namer.canonical);
}
