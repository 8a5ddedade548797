#include "csvsplit/by_width.h"

#include "csvsplit/by_period.h"
#include "csvsplit/scatter.h"
#include "key/extract.h"

enum { WIDTH_DIGITS = 18 };

/* A piece's number is floor(value / width) plus ZERO_PIECE, so that it is never negative. */
#define ZERO_PIECE ((uint64_t)powers_of_ten[WIDTH_DIGITS])
#define EMPTY_PIECE UINT64_MAX

struct scale {
    const struct key_part *part;
    struct decimal width;
};

static bool width_piece(const void *context, struct parser *parser, const struct fields *fields,
                        void *piece)
{
    const struct scale *scale = context;
    const struct key_part *part = scale->part;
    struct text value = field_value(fields, part->column);
    struct decimal number;
    wide multiple;

    *(uint64_t *)piece = EMPTY_PIECE;
    if (value_is_missing(&parser->layout->rules, value))
        return true;
    if (!decimal_extract(&number, parser, fields, part->column, value))
        return false;
    if (!decimal_at_scale(&number, scale->width.scale, &multiple) ||
        (multiple = floor_divide_wide(multiple, scale->width.digits)) >= ZERO_PIECE ||
        multiple < -(wide)ZERO_PIECE)
        return parser_fault(parser, fields, part->column, FAULT_OUT_OF_RANGE);
    *(uint64_t *)piece = (uint64_t)(multiple + ZERO_PIECE);
    return true;
}

/* Digits that sort in key order, then the range's lower edge for people to read. */
static void name_by_width(void *context, struct text key, struct buffer *out)
{
    const struct scale *scale = context;
    uint64_t number = load_word(key.data);
    struct decimal edge = {(wide)number - ZERO_PIECE, 0, false};

    if (number == EMPTY_PIECE) {
        buffer_format(out, "empty");
        return;
    }
    buffer_format(out, "%0*" PRIu64 "_", WIDTH_DIGITS + 1,
                  scale->part->descending ? 2 * ZERO_PIECE - 1 - number : number);
    if (decimal_multiply(&edge, &scale->width))
        decimal_print(out, &edge, '.');
}

void split_by_width(struct split *split)
{
    struct layout *layout = &split->table.layout;
    struct scale scale = {layout->keys.parts};
    struct scatter scatter = {split, name_by_width, &scale};
    const char *width = split->request->by_width;
    struct duration period;
    bool numeric = decimal_from_string(&scale.width, text_of(width));

    if (numeric ? scale.width.digits <= 0 || scale.width.rounded
                : read_duration(&period, width) || (!period.ticks && !period.months))
        die("--by-width needs a number above zero, or a duration such as 1d, not %s",
            QUOTED(text_of(width)));
    if (layout->keys.count != 1 ||
        (layout->keys.parts->type != KEY_AUTO && !key_type_of(layout->keys.parts)->computable))
        die("--by-width needs one key column, of numbers or times");
    if (!numeric) {
        split_by_period(split, &period);
        return;
    }
    layout->keys.count = 0; /* the number is all that is needed */
    layout->extract = width_piece;
    layout->context = &scale;
    scatter_numbered(&scatter, 0);
}
