#include "csvsplit/partitions.h"

#include "csvsplit/bounds.h"
#include "csvsplit/prefix.h"
#include "csvsplit/scatter.h"

#include <xxhash.h>

static void name_by_number(void *context, struct text key, struct buffer *out)
{
    (void)context;
    buffer_format(out, "%0*" PRIu64, NUMBER_DIGITS, load_word(key.data) + 1);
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
    struct scatter scatter = {split, name_by_number};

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
    struct scatter scatter = {split, name_by_number};
    struct bounds bounds = {0};

    bounds_make(&bounds, split);
    split->table.layout.extract = range_piece;
    split->table.layout.context = &bounds;
    scatter_numbered(&scatter, bounds.keys.count + 1);
    keymap_free(&bounds.keys);
    buffer_free(&bounds.rows);
}
