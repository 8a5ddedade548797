/*
 * Bounds from a sample. The input is read through once, since one cannot seek in CSV. It is divided
 * into strata of equal bytes, and each gives the record at a pseudo-random place in it, so a key
 * weighs as much as its records do. The same input always gives the same bounds.
 */
#include "csvsplit/sample.h"

#include "cli/budget.h"
#include "table/compose.h"
#include "table/settle.h"

#include <stdlib.h>
#include <xxhash.h>

enum { SAMPLES_PER_RANGE = 2048 };

/* What the sample may take. It does not follow -S, because the bounds must not depend on that. */
#define SAMPLE_MEMORY(ranges) clamp_size((ranges)*24 * KIB, 6 * MIB, 128 * MIB)

/*
 * A long value is cut to this size, since its start makes as good a bound. The sample then has room
 * for about eight values for each range.
 */
#define LONGEST_VALUE(ranges) (SAMPLE_MEMORY(ranges) / (ranges) / 8)

struct drawn {
    uint64_t weight;      /* how many strata gave this key */
    size_t row, row_size; /* its values as CSV, in the sample's rows */
};

struct sample {
    struct keymap keys; /* of struct drawn */
    struct buffer rows, key;
    struct splitter splitter;
    struct key_encoder encoder;
    uint64_t stratum; /* in bytes */
    size_t longest_value;
};

static struct drawn *drawn_at(const struct sample *sample, size_t number)
{
    return keymap_value(&sample->keys, number);
}

static struct text sampled_value(const struct sample *sample, const struct key_spec *keys,
                                 const struct fields *fields, size_t part)
{
    struct text value = field_value(fields, keys->parts[part].column);
    size_t size = min_size(value.size, max_size(sample->longest_value / keys->count, 64));

    while (size && size < value.size && (value.data[size] & 0xc0) == 0x80)
        size--; /* not in the middle of a UTF-8 character */
    return (struct text){value.data, size};
}

static void add_row(struct sample *sample, const struct key_spec *keys, const struct fields *fields)
{
    struct buffer *rows = &sample->rows;

    for (size_t i = 0; i < keys->count; i++) {
        struct text value = sampled_value(sample, keys, fields, i);
        /* Bare, these could pass for a blank line or for another delimiter. */
        if (text_trim(value).size == 0 || text_has_between(value, '\t', '\t') ||
            text_has_between(value, ';', ';') || text_has_between(value, '|', '|'))
            field_quote(rows, value);
        else
            field_encode(rows, &bounds_dialect, value);
        buffer_add_byte(rows, i + 1 < keys->count ? ',' : '\n');
    }
}

static bool add_key_part(struct sample *sample, struct table *table, const struct key_part *part,
                         struct text value)
{
    struct key_encoder *encoder = &sample->encoder;

    do {
        encoder->rules = layout_rules(&table->layout, part->column);
        if (key_append(encoder, &sample->key, part, value))
            return true;
    } while (is_doubt(encoder->fault) && settle_column(table, part->column, encoder->fault) &&
             layout_rules(&table->layout, part->column) != encoder->rules);
    return false;
}

/* A bad key is passed over here, and reported when the input is split. */
static void draw(struct sample *sample, struct table *table, const struct cursor *cursor,
                 uint64_t weight)
{
    const struct key_spec *keys = &table->layout.keys;
    struct fields fields = cursor_fields(cursor, &sample->splitter);

    sample->key.size = 0;
    for (size_t i = 0; i < keys->count; i++) {
        struct text value = sampled_value(sample, keys, &fields, i);
        if (!add_key_part(sample, table, &keys->parts[i], value))
            return;
    }
    struct drawn *drawn = drawn_at(sample, keymap_add(&sample->keys, buffer_text(&sample->key)));
    if (drawn->weight == 0) {
        drawn->row = sample->rows.size;
        add_row(sample, keys, &fields);
        drawn->row_size = sample->rows.size - drawn->row;
    }
    drawn->weight += weight;
}

/*
 * Halves the sample by doubling the size of a stratum. Each key's weight is halved, and an odd one
 * is rounded up or down pseudo-randomly, so half of the keys of weight 1 go.
 */
static void thin_out(struct sample *sample)
{
    struct sample kept = {.keys.value_size = sizeof(struct drawn)};

    sample->stratum *= 2;
    for (size_t number = 0; number < sample->keys.count; number++) {
        struct drawn drawn = *drawn_at(sample, number);
        drawn.weight =
            (drawn.weight + (XXH3_64bits_withSeed(&number, sizeof number, sample->stratum) & 1)) /
            2;
        if (drawn.weight == 0)
            continue;
        *drawn_at(&kept, keymap_add(&kept.keys, keymap_key(&sample->keys, number))) =
            (struct drawn){drawn.weight, kept.rows.size, drawn.row_size};
        buffer_add(&kept.rows, (struct text){sample->rows.data + drawn.row, drawn.row_size});
    }
    keymap_free(&sample->keys);
    buffer_free(&sample->rows);
    sample->keys = kept.keys;
    sample->rows = kept.rows;
}

static void take_sample(struct sample *sample, struct split *split)
{
    struct settings settings = *split->settings;
    struct table table = {.settings = &settings, .keys = &settings.keys, .told_of_repeats = true};
    uint64_t ranges = split->request->by_range, read = 0, start = 0, target = 0;

    settings.ragged = true; /* a row of a wrong width is reported when the input is split */
    struct feed feed = {.stream = {&table, &settings.inputs}};
    feed_open(&feed);
    key_spec_free(&table.layout.keys);
    sample->longest_value = LONGEST_VALUE(ranges);
    sample->stratum = feed.stream.size / (ranges * SAMPLES_PER_RANGE) + 1;
    while (cursor_next(&feed.cursor)) {
        uint64_t weight = 0;
        for (read += feed.cursor.row->size + 1; target < read; weight++) {
            start += sample->stratum;
            target = start + XXH3_64bits(&start, sizeof start) % sample->stratum;
        }
        if (!weight)
            continue;
        draw(sample, &split->table, &feed.cursor, weight);
        size_t memory = keymap_memory(&sample->keys) + sample->rows.size;
        if (memory > SAMPLE_MEMORY(ranges) && sample->keys.count > 2 * ranges)
            thin_out(sample);
        else if (memory > budget_share(settings.memory, SHARE_SPLIT_SAMPLE))
            die("the sample for %" PRIu64
                " ranges does not fit in -S; give a larger one, or fewer ranges",
                ranges);
    }
    feed_close(&feed);
    table_free(&table);
}

/*
 * Puts the keys, in order, into ranges that weigh at most most, unless they have only one key.
 * Returns how many ranges that takes. If bounds is not NULL, it gets their first keys.
 */
static size_t fill_ranges(const struct sample *sample, const size_t *order, uint64_t most,
                          struct bounds *bounds)
{
    size_t ranges = 1;
    uint64_t weight = 0;

    for (size_t i = 0; i < sample->keys.count; i++) {
        const struct drawn *drawn = drawn_at(sample, order[i]);
        if (weight && weight + drawn->weight > most) {
            ranges++;
            weight = 0;
            if (bounds) {
                keymap_add(&bounds->keys, keymap_key(&sample->keys, order[i]));
                buffer_add(&bounds->rows,
                           (struct text){sample->rows.data + drawn->row, drawn->row_size});
            }
        }
        weight += drawn->weight;
    }
    return ranges;
}

void bounds_sample(struct bounds *bounds, struct split *split)
{
    struct sample sample = {.keys.value_size = sizeof(struct drawn)};
    uint64_t too_light = 0, enough = UINT64_MAX / 2;

    take_sample(&sample, split);
    size_t *order = allocate(sample.keys.count, sizeof *order);
    for (size_t i = 0; i < sample.keys.count; i++)
        order[i] = i;
    keymap_sort(&sample.keys, order, sample.keys.count);
    /* Bisect for the least weight with which the ranges are few enough. */
    while (enough - too_light > 1) {
        uint64_t middle = too_light + (enough - too_light) / 2;
        *(fill_ranges(&sample, order, middle, NULL) <= split->request->by_range ? &enough
                                                                                : &too_light) =
            middle;
    }
    fill_ranges(&sample, order, enough, bounds);
    free(order);
    keymap_free(&sample.keys);
    buffer_free(&sample.rows);
    buffer_free(&sample.key);
    key_encoder_free(&sample.encoder);
    splitter_free(&sample.splitter);
}
