/* --by-value, --by-hash and --by-width: which piece a key goes to, and what that is called. */
#include "common/timeline.h"
#include "csvsplit/bounds.h"
#include "csvsplit/scatter.h"
#include "key/fold.h"

#include <xxhash.h>

enum { LONGEST_NAME = 120, HASH_DIGITS = 32, WIDTH_DIGITS = 18 };

/* Capitals are encoded too, so that names differ where the file system ignores case. */
static void percent_encode(struct buffer *out, struct text value)
{
    if (value.size == 0)
        buffer_format(out, "%%empty");
    for (size_t at = 0; at < min_size(value.size, LONGEST_NAME + 1); at++) {
        char c = value.data[at];
        if ((c >= 'a' && c <= 'z') || is_digit(c) || c == '_' || (at && (c == '.' || c == '-')))
            buffer_add_byte(out, c);
        else
            buffer_format(out, "%%%02X", (unsigned char)c);
    }
}

/* The one spelling of all the values that are the same key. False if some of it was lost. */
static bool add_canonical(struct buffer *out, const struct key_part *part,
                          const struct value_rules *rules, struct text value)
{
    struct decimal number;
    struct stamp stamp;
    unsigned clues;

    out->size = 0;
    if (part->folded) {
        fold_case(out, value);
    } else if (part->type < KEY_NUMBER) {
        buffer_add(out, value);
    } else if (value_is_missing(rules, value)) {
        return true;
    } else if (part->type == KEY_TIME && !stamp_parse(&stamp, &clues, rules, value) &&
               stamp.kind != STAMP_NUMBER) {
        stamp_print(out, (struct stamp){stamp.ticks, STAMP_UTC}, NULL);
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

static void name_by_value(struct split *split, struct text key, struct buffer *out)
{
    static struct splitter splitter;
    static struct buffer canonical;
    const struct layout *layout = &split->table.layout;
    struct fields fields = fields_split(&splitter, &split->feed.cursor.batch->block.dialect,
                                        cursor_record(&split->feed.cursor));
    size_t start = out->size;
    bool whole = true;

    for (size_t i = 0; i < layout->keys.count; i++) {
        const struct key_part *part = &layout->keys.parts[i];
        whole &=
            add_canonical(&canonical, part, &layout->rules, field_value(&fields, part->column));
        if (i)
            buffer_add_byte(out, ',');
        percent_encode(out, buffer_text(&canonical));
    }
    if (!whole || out->size - start > LONGEST_NAME) {
        XXH128_hash_t hash = XXH3_128bits(key.data, key.size);
        out->size = min_size(out->size, start + LONGEST_NAME - HASH_DIGITS - 1);
        buffer_format(out, "=%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    }
}

/* Only ranges and widths depend on the direction of a key. */
static void ignore_direction(struct split *split)
{
    for (size_t i = 0; i < split->table.layout.keys.count; i++)
        split->table.layout.keys.parts[i].descending = false;
}

void split_by_value(struct split *split)
{
    static struct scatter scatter;

    scatter = (struct scatter){.split = split, .name = name_by_value};
    ignore_direction(split);
    scatter_start(&scatter, false);
    while (cursor_next(&split->feed.cursor))
        scatter_record(&scatter, cursor_key(&split->feed.cursor));
    scatter_finish(&scatter);
}

/* The other modes number their pieces in the parsing threads. A number is a padded key. */
static struct text number_key(const uint64_t *number)
{
    return (struct text){(const char *)number, sizeof *number};
}

static void name_by_number(struct split *split, struct text key, struct buffer *out)
{
    (void)split;
    buffer_format(out, "%0*" PRIu64, NUMBER_DIGITS, load_word(key.data) + 1);
}

/* The first count pieces are made even if they stay empty. */
static void scatter_numbered(struct scatter *scatter, uint64_t count)
{
    struct split *split = scatter->split;
    uint64_t number[PADDING / sizeof(uint64_t)] = {0};

    split->table.layout.extra_size = sizeof(uint64_t);
    scatter_start(scatter, count > 0);
    for (; *number < count; ++*number)
        scatter_piece(scatter, number_key(number));
    while (cursor_next(&split->feed.cursor))
        scatter_record(scatter, number_key(cursor_extra(&split->feed.cursor)));
    scatter_finish(scatter);
}

static bool hash_piece(const void *count, struct parser *parser, const struct fields *fields,
                       void *piece)
{
    struct text key = parser_key(parser);

    (void)fields;
    *(uint64_t *)piece = XXH3_64bits(key.data, key.size) % *(const uint64_t *)count;
    return true;
}

void split_by_hash(struct split *split)
{
    static struct scatter scatter = {.name = name_by_number};

    scatter.split = split;
    ignore_direction(split);
    split->table.layout.extract = hash_piece;
    split->table.layout.context = &split->request->by_hash;
    scatter_numbered(&scatter, split->request->by_hash);
}

static bool range_piece(const void *bounds, struct parser *parser, const struct fields *fields,
                        void *piece)
{
    (void)fields;
    *(uint64_t *)piece = bounds_find(bounds, parser_key(parser));
    return true;
}

void split_by_range(struct split *split)
{
    static struct scatter scatter = {.name = name_by_number};
    static struct bounds bounds;

    bounds_make(&bounds, split);
    scatter.split = split;
    split->table.layout.extract = range_piece;
    split->table.layout.context = &bounds;
    scatter_numbered(&scatter, bounds.keys.count + 1);
}

/* Under --by-width, a piece's number is its multiple of the width, counted from the least. */
#define ZERO_PIECE ((uint64_t)powers_of_ten[WIDTH_DIGITS])
#define EMPTY_PIECE UINT64_MAX

static struct decimal width;

static bool width_piece(const void *context, struct parser *parser, const struct fields *fields,
                        void *piece)
{
    const struct key_part *part = context;
    struct text value = field_value(fields, part->column);
    struct decimal number;
    unsigned clues;
    wide multiple;

    *(uint64_t *)piece = EMPTY_PIECE;
    if (value_is_missing(&parser->layout->rules, value))
        return true;
    enum fault fault = decimal_parse(&number, &clues, &parser->layout->rules, value);
    if (fault)
        return parser_fault(parser, fields, part->column, fault);
    parser_note_clues(parser, fields, part->column, clues);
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
