/* --by-width: a piece for each multiple of a width. */
#include "csvsplit/scatter.h"
#include "key/extract.h"

enum { WIDTH_DIGITS = 18 };

/* A piece's number is its multiple of the width, counted from the least. */
#define ZERO_PIECE ((uint64_t)powers_of_ten[WIDTH_DIGITS])
#define EMPTY_PIECE UINT64_MAX

static struct decimal width;

static bool width_piece(const void *context, struct parser *parser, const struct fields *fields,
                        void *piece)
{
    const struct key_part *part = context;
    struct text value = field_value(fields, part->column);
    struct decimal number;
    wide multiple;

    *(uint64_t *)piece = EMPTY_PIECE;
    if (value_is_missing(&parser->layout->rules, value))
        return true;
    if (!decimal_extract(&number, parser, fields, part->column, value))
        return false;
    if (!decimal_at_scale(&number, width.scale, &multiple) ||
        (multiple = floor_divide_wide(multiple, width.digits)) >= ZERO_PIECE ||
        multiple < -(wide)ZERO_PIECE)
        return parser_fault(parser, fields, part->column, FAULT_OUT_OF_RANGE);
    *(uint64_t *)piece = (uint64_t)(multiple + ZERO_PIECE);
    return true;
}

/* Digits that sort in key order, then the range's lower edge for people to read. */
static void name_by_width(struct split *split, struct text key, struct buffer *out)
{
    uint64_t number = load_word(key.data);
    struct decimal edge = {(wide)number - ZERO_PIECE, 0, false};

    if (number == EMPTY_PIECE) {
        buffer_format(out, "empty");
        return;
    }
    buffer_format(out, "%0*" PRIu64 "_", WIDTH_DIGITS + 1,
                  split->table.layout.keys.parts->descending ? 2 * ZERO_PIECE - 1 - number
                                                             : number);
    if (decimal_multiply(&edge, &width))
        decimal_print(out, &edge, '.');
}

void split_by_width(struct split *split)
{
    static struct scatter scatter = {.name = name_by_width};
    struct layout *layout = &split->table.layout;

    if (!decimal_from_string(&width, text_of(split->request->by_width)) || width.digits <= 0 ||
        width.rounded)
        die("--by-width needs a number above zero, not %s",
            QUOTED(text_of(split->request->by_width)));
    if (layout->keys.count != 1 || layout->keys.parts->type == KEY_BYTES ||
        layout->keys.parts->type == KEY_NATURAL)
        die("--by-width needs one key column, of numbers");
    scatter.split = split;
    layout->keys.count = 0; /* the number is all that is needed */
    layout->extract = width_piece;
    layout->context = layout->keys.parts;
    scatter_numbered(&scatter, 0);
}
