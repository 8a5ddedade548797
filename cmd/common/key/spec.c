#include "key/spec.h"

#include "key/fold.h"
#include "value/list.h"
#include "value/scalar.h"

#include <stdlib.h>

enum match { MATCH_EXACT, MATCH_LOOSE, MATCH_NUMBER };

static enum lookup_status find_name(const struct header *header, struct text word, bool loosely,
                                    size_t *column)
{
    struct buffer padded = {0}, folded_word = {0}, folded_name = {0};
    size_t found = 0;

    if (loosely) {
        buffer_set(&padded, text_trim(word));
        word = fold_case(&folded_word, buffer_text(&padded));
    }
    for (size_t i = 0; header && i < header->columns; i++) {
        struct text name = header_name(header, i);
        if (text_equal(word, loosely ? fold_case(&folded_name, text_trim(name)) : name) && !found++)
            *column = i;
    }
    buffer_free(&padded);
    buffer_free(&folded_word);
    buffer_free(&folded_name);
    return found == 1 ? LOOKUP_OK : found ? LOOKUP_AMBIGUOUS : LOOKUP_NO_SUCH_NAME;
}

static enum lookup_status find_number(struct columns columns, struct text word, size_t *column)
{
    size_t number = 0;

    word = text_trim(word);
    for (size_t at = 0; at < word.size; at++) {
        if (!is_digit(word.data[at]))
            return LOOKUP_NO_SUCH_NAME;
        number = min_size(number * 10 + (size_t)(word.data[at] - '0'), MAX_COLUMNS + 1);
    }
    if (word.size == 0)
        return LOOKUP_NO_SUCH_NAME;
    *column = number - 1;
    return *column < columns.count ? LOOKUP_OK : LOOKUP_NO_SUCH_NUMBER;
}

static enum lookup_status find(struct columns columns, struct text word, enum match match,
                               size_t *column)
{
    if (match == MATCH_NUMBER)
        return find_number(columns, word, column);
    return find_name(columns.header, word, match == MATCH_LOOSE, column);
}

bool is_number_or_time(const struct value_rules *rules, struct text text)
{
    struct scalar scalar;

    return text_trim(text).size &&
           scalar_parse(&scalar, rules, text, SCALAR_POSSIBLE) != FAULT_NOT_TIME;
}

/* Checks a column that was found. In the line 1,5 the word 1 is a name, but a number as well. */
static struct lookup check_name(struct columns columns, struct lookup lookup, const size_t *column)
{
    size_t numbered;

    if (lookup.status || !columns.doubting || find_number(columns, lookup.word, &numbered) ||
        numbered != *column ||
        !is_number_or_time(columns.doubting, header_name(columns.header, numbered)))
        return lookup;
    return (struct lookup){LOOKUP_NAME_IS_VALUE, header_name(columns.header, numbered)};
}

struct lookup column_find(struct columns columns, struct text word, size_t *column)
{
    enum lookup_status status = LOOKUP_NO_SUCH_NAME;

    for (enum match match = 0; match <= MATCH_NUMBER && status == LOOKUP_NO_SUCH_NAME; match++)
        status = find(columns, word, match, column);
    return check_name(columns, (struct lookup){status, word}, column);
}

/* Tries the item as a name alone, then less its flags, its leading '-', and both. */
static struct lookup read_item(struct columns columns, struct text item, enum match match,
                               struct key_part *part)
{
    struct lookup lookup = {LOOKUP_NO_SUCH_NAME, item};
    size_t colon = item.size;

    while (colon && item.data[colon - 1] != ':')
        colon--;
    for (unsigned reading = 0; reading < 4 && lookup.status == LOOKUP_NO_SUCH_NAME; reading++) {
        bool flagged = reading & 1, dashed = reading & 2;
        struct text word = {item.data, flagged && colon ? colon - 1 : item.size};
        struct text trimmed = text_trim(word);
        if ((flagged && !colon) || (dashed && (!trimmed.size || trimmed.data[0] != '-')))
            continue;
        *part = (struct key_part){.descending = dashed};
        lookup.word = dashed ? text_from(trimmed, 1) : word;
        lookup.status = find(columns, lookup.word, match, &part->column);
        if (!lookup.status && flagged && !key_flags_apply(part, text_trim(text_from(item, colon))))
            lookup = (struct lookup){LOOKUP_BAD_FLAGS, item};
    }
    return lookup;
}

static struct lookup read_item_any_way(struct columns columns, struct text item,
                                       struct key_part *part)
{
    struct lookup lookup = {LOOKUP_NO_SUCH_NAME, item};

    for (enum match match = 0; match <= MATCH_NUMBER && lookup.status == LOOKUP_NO_SUCH_NAME;
         match++)
        lookup = read_item(columns, item, match, part);
    return check_name(columns, lookup, &part->column);
}

/* Looks the item up as it is written, and failing that without its quotes. */
static struct lookup read_listed(struct columns columns, struct text item, struct key_part *part)
{
    struct lookup lookup = read_item_any_way(columns, item, part);
    struct buffer bare = {0};

    if (lookup.status == LOOKUP_NO_SUCH_NAME && list_first(item, &bare).size == item.size &&
        bare.size < item.size)
        lookup = (struct lookup){read_item_any_way(columns, buffer_text(&bare), part).status, item};
    buffer_free(&bare);
    return lookup;
}

struct lookup column_find_listed(struct columns columns, struct text word, size_t *column)
{
    struct lookup lookup = column_find(columns, word, column);
    struct buffer bare = {0};

    if (lookup.status == LOOKUP_NO_SUCH_NAME && list_first(word, &bare).size == word.size)
        lookup.status = column_find(columns, buffer_text(&bare), column).status;
    buffer_free(&bare);
    return lookup;
}

/* No item that names a column with a comma in its name is longer than this. */
static size_t longest_item_with_comma(struct columns columns)
{
    size_t longest = 0;

    for (size_t i = 0; columns.header && i < columns.header->columns; i++) {
        struct text name = header_name(columns.header, i);
        if (memchr(name.data, ',', name.size))
            longest = max_size(longest, name.size + sizeof "-:flags");
    }
    return longest;
}

struct text column_list_item(struct columns columns, struct text list)
{
    const char *comma = memchr(list.data, ',', list.size);
    struct text item = {list.data, min_size(list.size, longest_item_with_comma(columns))};
    struct text to_comma = {list.data, comma ? (size_t)(comma - list.data) : list.size};
    struct key_part part;

    for (; item.size > to_comma.size; item.size--)
        if ((item.size == list.size || list.data[item.size] == ',') &&
            !read_item(columns, item, MATCH_EXACT, &part).status)
            return item;
    item = list_first(list, NULL);
    /* What looks like an opening quote may be the first byte of a name. */
    if (item.size > to_comma.size && !read_item_any_way(columns, to_comma, &part).status)
        return to_comma;
    return item;
}

struct lookup key_spec_add(struct key_spec *spec, struct columns columns, const char *list)
{
    for (struct text rest = text_of(list);;) {
        struct text item = column_list_item(columns, rest);
        struct key_part part;
        struct lookup lookup = read_listed(columns, item, &part);

        if (lookup.status)
            return lookup;
        spec->parts = realloc(spec->parts, (spec->count + 1) * sizeof part);
        if (!spec->parts)
            allocation_failed();
        spec->parts[spec->count++] = part;
        if (item.size == rest.size)
            return lookup;
        rest = text_from(rest, item.size + 1);
    }
}

void key_spec_free(struct key_spec *spec)
{
    free(spec->parts);
    *spec = (struct key_spec){0};
}
