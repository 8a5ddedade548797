/* The functions on text. Where a result is a part of an argument, it is not copied. */
#include "csvcalc/arithmetic.h"
#include "csvcalc/characters.h"

#include <utf8proc.h>

static struct value refuse_long_text(const struct call *call)
{
    call->machine->scratch.size = 0;
    return refuse_call(call, "a text would be longer than the limit of 64 MiB", "make it shorter");
}

struct value apply_concat(const struct call *call)
{
    size_t size = 0;

    for (size_t i = 0; i < call->node->count; i++)
        size += argument(call, i).size;
    if (size > MAX_RECORD_SIZE)
        return refuse_long_text(call);
    char *start = arena_take(&call->machine->arena, size), *end = start;
    for (size_t i = 0; i < call->node->count; i++)
        end = copy_padded(end, text_argument(call, i));
    return text_value((struct text){start, size});
}

struct value apply_text(const struct call *call)
{
    return argument(call, 0);
}

struct value apply_length(const struct call *call)
{
    return short_value((int64_t)count_characters(text_argument(call, 0)), 0);
}

/* The fast path, for ASCII: changes the case of the 26 letters from first on. */
static struct value flip_letters(struct arena *arena, struct text text, unsigned char first)
{
    char *copy = arena_take(arena, text.size);

    for (size_t at = 0; at < text.size; at += sizeof(lanes)) {
        lanes bytes = *(const lanes *)(text.data + at);
        *(lanes *)(copy + at) = bytes ^ ((lanes)(bytes - first < 26) & 0x20);
    }
    return text_value((struct text){copy, text.size});
}

static struct value in_case(const struct call *call, bool upper)
{
    struct buffer *out = &call->machine->scratch;
    struct text text = text_argument(call, 0);

    if (!text_has_between(text, 0x80, 0xff))
        return flip_letters(&call->machine->arena, text, upper ? 'a' : 'A');
    while (text.size) {
        struct character character = first_character(text);
        if (character.code < 0) {
            buffer_add_byte(out, text.data[0]);
        } else {
            int32_t code = (upper ? utf8proc_toupper : utf8proc_tolower)(character.code);
            uint8_t *room = (uint8_t *)buffer_room(out, 4);
            out->size += (size_t)utf8proc_encode_char(code, room);
        }
        text = text_from(text, character.size);
    }
    return scratch_value(call->machine);
}

struct value apply_lower(const struct call *call)
{
    return in_case(call, false);
}

struct value apply_upper(const struct call *call)
{
    return in_case(call, true);
}

static bool is_space(char c)
{
    return is_blank(c) || c == '\n' || c == '\r';
}

/* The result keeps its column, and so that column's way of reading. */
struct value apply_trim(const struct call *call)
{
    struct value text = argument(call, 0);

    for (; text.size && is_space(text.bytes[0]); text.size--)
        text.bytes++;
    while (text.size && is_space(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

struct value apply_substr(const struct call *call)
{
    struct text text = text_argument(call, 0);
    int64_t start = whole_argument(call, 1);

    if (start < 0)
        start += (int64_t)count_characters(text) + 1;
    text = skip_characters(text, start > 1 ? (uint64_t)start - 1 : 0);
    if (call->node->count > 2) {
        int64_t length = whole_argument(call, 2) - (start < 1 ? 1 - start : 0);
        text.size -= skip_characters(text, length > 0 ? (uint64_t)length : 0).size;
    }
    return text_value(text);
}

/* The offset of the first part in the text, or SIZE_MAX. */
static size_t find(struct text text, struct text part)
{
    const char *found = memmem(text.data, text.size, part.data, part.size);
    return found ? (size_t)(found - text.data) : SIZE_MAX;
}

struct value apply_replace(const struct call *call)
{
    struct text text = text_argument(call, 0), old = text_argument(call, 1);
    struct buffer *out = &call->machine->scratch;
    size_t at = old.size ? find(text, old) : SIZE_MAX;

    if (at == SIZE_MAX)
        return text_value(text);
    for (; at != SIZE_MAX; at = find(text, old)) {
        buffer_add(out, (struct text){text.data, at});
        buffer_add(out, text_argument(call, 2));
        text = text_from(text, at + old.size);
        if (out->size + text.size > MAX_RECORD_SIZE)
            return refuse_long_text(call);
    }
    buffer_add(out, text);
    return scratch_value(call->machine);
}

struct value apply_contains(const struct call *call)
{
    return known_truth(find(text_argument(call, 0), text_argument(call, 1)) != SIZE_MAX);
}

struct value apply_starts_with(const struct call *call)
{
    struct text text = text_argument(call, 0), part = text_argument(call, 1);

    return known_truth(
        padded_equal((struct text){text.data, min_size(text.size, part.size)}, part));
}

struct value apply_ends_with(const struct call *call)
{
    struct text text = text_argument(call, 0), part = text_argument(call, 1);

    return known_truth(
        padded_equal(text_from(text, text.size - min_size(text.size, part.size)), part));
}

/* Takes the text's first part off it. False if that was the last. */
static bool take_part(struct text *text, struct text separator, struct text *part)
{
    size_t at = separator.size ? find(*text, separator) : SIZE_MAX;

    *part = (struct text){text->data, min_size(at, text->size)};
    if (at != SIZE_MAX)
        *text = text_from(*text, at + separator.size);
    return at != SIZE_MAX;
}

struct value apply_split_part(const struct call *call)
{
    struct text text = text_argument(call, 0), separator = text_argument(call, 1), part;
    int64_t number = whole_argument(call, 2);

    if (number < 0) {
        number += 2;
        for (struct text rest = text; take_part(&rest, separator, &part);)
            number++;
    }
    for (; number > 1; number--)
        if (!take_part(&text, separator, &part))
            return empty_text();
    take_part(&text, separator, &part);
    return number == 1 ? text_value(part) : empty_text();
}
