#include "key/types.h"

#include "key/encode.h"
#include "key/fold.h"
#include "key/natural.h"
#include "key/size.h"
#include "key/walk.h"

#include <assert.h>

const struct key_type_row key_types[] = {
    [KEY_AUTO] = {0, key_encode_auto, key_skip_spelled, .fast_path = FAST_AUTO},
    [KEY_BYTES] = {'s', key_encode_text, key_skip_value, .fast_path = FAST_TEXT,
                   .help = "text, byte by byte"},
    [KEY_NATURAL] = {'v', key_encode_natural, key_skip_natural,
                     .help = "text with numbers in it: file9 before file10"},
    [KEY_NUMBER] = {'n', key_encode_number, key_skip_value, .by_value = true, .computable = true,
                    .fast_path = FAST_NUMBER, .help = "numbers only"},
    [KEY_TIME] = {'t', key_encode_time, key_skip_value, .by_value = true, .computable = true,
                  .fast_path = FAST_TIME, .help = "dates and times only"},
    [KEY_SIZE] = {'h', key_encode_size, key_skip_value, .by_value = true,
                  .help = "sizes with a unit: 900K before 2G"},
};

/* A folding with no type beside it implies KEY_BYTES. None may outgrow FOLD_GROWTH. */
static const struct {
    char letter;
    struct text (*fold)(struct buffer *scratch, struct text text);
    const char *help;
} foldings[] = {
    [FOLD_CASE] = {'i', fold_case, .help = "text, ignoring case"},
    [FOLD_ACCENTS] = {'a', fold_accents, .help = "text, ignoring case and accents"},
};

struct text key_fold(const struct key_part *part, struct buffer *scratch, struct text text)
{
    assert(part->folded);
    return foldings[part->folded].fold(scratch, text);
}

static bool apply_flag(struct key_part *part, char letter)
{
    if (letter == 'r') {
        part->descending = true;
        return true;
    }
    for (enum key_type type = 0; type < COUNT_OF(key_types); type++) {
        if (letter == key_types[type].letter && part->type == KEY_AUTO) {
            part->type = type;
            return true;
        }
    }
    for (enum key_folding folding = 0; folding < COUNT_OF(foldings); folding++) {
        if (letter == foldings[folding].letter) {
            part->folded = folding > part->folded ? folding : part->folded;
            return true;
        }
    }
    return false;
}

bool key_flags_apply(struct key_part *part, struct text flags)
{
    for (size_t at = 0; at < flags.size; at++)
        if (!apply_flag(part, flags.data[at]))
            return false;
    if (part->folded && part->type == KEY_AUTO)
        part->type = KEY_BYTES;
    return flags.size && !(part->folded && key_type_of(part)->by_value);
}

void key_flags_print(struct buffer *out, const struct key_part *part)
{
    if (key_flags_equal(part, &(struct key_part){0}))
        return;
    buffer_add_byte(out, ':');
    if (part->type != KEY_AUTO && !(part->folded && part->type == KEY_BYTES))
        buffer_add_byte(out, key_type_of(part)->letter);
    if (part->folded)
        buffer_add_byte(out, foldings[part->folded].letter);
    if (part->descending)
        buffer_add_byte(out, 'r');
}

struct key_flag key_flag_at(size_t index)
{
    for (size_t type = 0; type < COUNT_OF(key_types); type++) {
        if (type != KEY_AUTO && index-- == 0)
            return (struct key_flag){key_types[type].letter, key_types[type].help};
        for (size_t folding = 0; type == KEY_BYTES && folding < COUNT_OF(foldings); folding++)
            if (folding != FOLD_NONE && index-- == 0)
                return (struct key_flag){foldings[folding].letter, foldings[folding].help};
    }
    return index == 0 ? (struct key_flag){'r', "descending; -amount means amount:r"}
                      : (struct key_flag){0};
}

char *key_flags_list(void)
{
    struct buffer list = {0};

    for (size_t i = 0; key_flag_at(i).letter != 'r'; i++) {
        buffer_add(&list, text_of(i == 0 ? "" : key_flag_at(i + 1).letter != 'r' ? ", " : " and "));
        buffer_add_byte(&list, key_flag_at(i).letter);
    }
    return buffer_string(&list);
}
