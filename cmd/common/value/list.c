#include "value/list.h"

#include "lib/fields.h"

/*
 * If text begins with a part in quotes, which a comma, a colon or the end must follow, appends its
 * value and returns its size as written. Otherwise returns 0.
 */
static size_t take_quoted(struct buffer *value, struct text text)
{
    size_t blanks = 0, taken = 0;

    while (blanks < text.size && is_blank(text.data[blanks]))
        blanks++;
    if (blanks == text.size || text.data[blanks] != '"')
        return 0;
    for (const char *follower = ",:"; *follower && !taken; follower++) {
        struct splitter splitter = {0};
        size_t size;
        if (!field_read_quoted(&splitter, text_from(text, blanks), *follower, &size)) {
            buffer_add(value, buffer_text(&splitter.value));
            taken = blanks + size;
        }
        splitter_free(&splitter);
    }
    return taken;
}

/* Whether a part of the item begins after this much of it. */
static bool part_may_follow(struct text before)
{
    return before.size == 0 || before.data[before.size - 1] == ':' ||
           text_equal(text_trim(before), text_of("-"));
}

struct text list_first(struct text list, struct buffer *value)
{
    struct buffer unwanted = {0};
    struct text item = {list.data, 0};

    value = value ? value : &unwanted;
    value->size = 0;
    while (item.size < list.size && list.data[item.size] != ',') {
        size_t quoted = part_may_follow(item) ? take_quoted(value, text_from(list, item.size)) : 0;
        if (!quoted)
            buffer_add_byte(value, list.data[item.size]);
        item.size += quoted ? quoted : 1;
    }
    buffer_free(&unwanted);
    return item;
}
